# Tables 2 and 3 of Hiraoka and Okazaki (2024). This needs a GPU, access to LLaMA 2 and a dump of
# English Wikipedia. To run only the models at hand, add for example
#   --config 'surface={models: [bert-base-cased, canine]}'
models:
  word2vec: {source: wikipedia.xml.bz2, train: {algorithm: word2vec, workers: 16}}
  fasttext: {source: wikipedia.xml.bz2, train: {algorithm: fasttext, workers: 16}}

surface:
  models:
    - word2vec
    - fasttext
    - glove
    - bert-base-uncased
    - bert-base-cased
    - t5-base
    - llama2-7b
    - llama2-7b-chat
    - canine
  units: [subword, word]
  words: [gutenberg]
  tasks: [length, substring, character, generation]
  prompts: [length]
  probes: [paper]
  folds: 10
  random_folds: true # as published; the report counts the items that leak
shard_size: 14000 # so that loading a model is a small part of a job
