# Over configs/paper.yaml: the models that need neither a licence nor Wikipedia, on one fold.
surface:
  models: [bert-base-uncased, bert-base-cased, t5-base, canine]
  run_folds: 1
