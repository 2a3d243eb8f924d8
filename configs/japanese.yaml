# Both studies in Japanese.
prompts:
  length-ja: {question: length, template: "「{word}」の文字数は{answer}です。"}

surface:
  models: [bert-base-multilingual-cased]
  words: [wordfreq-ja]
  tasks: [length, substring, character, contains, generation]
  prompts: [length-ja]

similarity:
  models: [paraphrase-multilingual-MiniLM-L12-v2]
  pairs: [stsb-ja]
