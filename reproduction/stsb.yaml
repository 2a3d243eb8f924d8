# Over configs/stsb.yaml: a second model, of twice the width.
similarity:
  models: [minilm, all-mpnet-base-v2]
