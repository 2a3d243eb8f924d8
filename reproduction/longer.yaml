# Over configs/paper.yaml: whether the gaps in length come from the number of epochs.
surface:
  models: [t5-base, canine]
  tasks: [length]
  epochs: 40
  run_folds: 1
