# Over configs/paper.yaml: substrings on random folds, with as few pairs as leak-free.yaml has.
surface:
  models: [bert-base-uncased]
  tasks: [substring]
  probes: [shared]
  run_folds: 3
  substring_pairs: 250000
