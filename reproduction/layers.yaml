# Every layer, with the linear probe, on a sample of the paper's words.
surface:
  models: [bert-base-cased, smollm2]
  units: [word]
  layers: all
  tasks: [length, character]
  probes: [linear]
  max_items: 20000
  run_folds: 1
