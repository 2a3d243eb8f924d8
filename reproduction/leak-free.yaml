# Over configs/paper.yaml: what is left without leaks, and what an untrained network gives away.
models:
  untrained-twin: {source: bert-base-uncased, weights: random}

surface:
  models: [bert-base-uncased, untrained-twin]
  tasks: [length, substring, character]
  probes: [shared]
  random_folds: false
  run_folds: 1
