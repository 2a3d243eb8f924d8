# Over configs/japanese.yaml.
surface:
  run_folds: 1
