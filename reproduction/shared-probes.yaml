# Over configs/paper.yaml: the same models with the default probe, on three folds.
surface:
  models: [bert-base-uncased, bert-base-cased, t5-base, canine]
  tasks: [length, substring, character]
  probes: [shared]
  run_folds: 3
