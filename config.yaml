# The default run: both studies in a few minutes on a laptop, with no data set to download.
# It is read only when no other config is given, so its shortcuts reach no other run.
# Every key, with its full-size default, is in docs/config.md.

# Mappings define things and run nothing. Paths start from the working directory.
models:
  # mine: {source: org/name}                  # a hub id, a folder, or a file of vectors
  # twin: {source: bert-base-cased, weights: random}   # what the tokenizer alone gives away
word_lists:
  # my-words: {path: words.txt}
pair_sets:
  # my-pairs: {path: pairs.csv}               # or train:, dev:, test:
properties:
  # syllables: {path: labels.csv}             # your own task: columns `word` and `syllables`

# Lists choose what runs.
surface:
  models: [bert-base-cased] # [] turns the study off
  units: [subword, word] # rows of the embedding table; words encoded one by one
  words: [wordfreq-en] # the paper's list is gutenberg
  layers: [-1] # of the word unit; `all` sweeps every layer in one pass
  tasks: [length, substring, character] # also: contains, generation, your properties
  probes: [shared] # also: paper (slow, as published), linear (fast, for sweeps)
  max_items: 5000 # shortcut: a sample, which lowers the scores
  folds: 5 # shortcut: the paper has 10
  run_folds: 2 # shortcut: fewer tested items, so wider intervals
  substring_pairs: 40000 # shortcut: part of the training pairs in each epoch

similarity:
  models: [minilm] # [] turns the study off
  pairs: [paper-five, simlex999] # also: stsb, stsb-ja, lee
  methods: [delay, sampled, tsne, projection, cosine] # also: pca, transport
  delays: [1, 2, 4, 8, 16] # τ, the step between a point's components
  strides: [1, 2, 4, 8, 16] # L, the step between points; 1 costs the most
  repeats: 1 # shortcut: one seed of t-SNE and of the projection
  permutations: 2 # shortcut: of the components, for the chosen cell

seed: 0
device: auto # the GPU when there is one
