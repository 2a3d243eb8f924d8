# Over configs/paper.yaml: substrings of one model's subwords, with every training pair in every epoch.
surface:
  models: [bert-base-uncased]
  units: [subword]
  tasks: [substring]
  run_folds: 1
