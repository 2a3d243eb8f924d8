# The similarity study on all of STS-B. Settings are chosen on dev and reported on test.
similarity:
  models: [minilm]
  pairs: [stsb]
  splits: [dev, test] # add train for its 5,749 pairs
  methods: [delay, sampled, transport, tsne, pca, projection, cosine]
