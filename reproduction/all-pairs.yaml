# Over configs/paper.yaml: substrings of subwords, with every training pair in every epoch.
surface:
  models: [bert-base-uncased, bert-base-cased, t5-base]
  units: [subword]
  tasks: [substring]
  run_folds: 1
