# Over configs/japanese.yaml.
surface:
  run_folds: 1
  substring_pairs: 250000
