"""Probes and vectors at the papers' full size, on made-up input, so that nothing is downloaded."""

import itertools
import tempfile
from string import ascii_lowercase as letters

import embedding
import numpy as np
import probes
import transformers as tf
from sentence_transformers import SentenceTransformer

import embedscope as es

WORDS, SENTENCES, WIDTH = 83_404, 15_000, 768
MINILM = {"hidden_size": 384, "num_hidden_layers": 6, "intermediate_size": 1536}


def made_up_words(rng, count):
    """Of eight letters on average, as in the paper's list."""
    return ["".join(rng.choice(list(letters), size)) for size in 2 + rng.poisson(6, count)]


def spelling_vectors(rng, words):
    """A random vector for each letter at each of the first and last ten places, under noise."""
    parts = rng.standard_normal((20, 128, WIDTH), np.float32)
    vectors = 16 * rng.standard_normal((len(words), WIDTH), np.float32)
    for vector, word in zip(vectors, words, strict=True):
        codes = list(word.encode())
        for first, own in ((0, codes[:10]), (10, codes[::-1][:10])):
            vector += parts[first + np.arange(len(own)), own].sum(0)
    return vectors / vectors.std()


def save_random_bert(folder, **shape):
    """Its pieces have up to three letters, so a word has about three."""
    pieces = ["".join(own) for size in (1, 2, 3) for own in itertools.product(letters, repeat=size)]
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *pieces, *(f"##{p}" for p in pieces)]
    tf.BertTokenizer(vocab=dict(zip(tokens, itertools.count()))).save_pretrained(folder)
    tf.BertModel(tf.BertConfig(vocab_size=len(tokens), **shape)).save_pretrained(folder)


def run():
    rng = np.random.default_rng(0)
    words = made_up_words(rng, WORDS)
    characters = es.Vocabulary(list(letters), rng.normal(0, 0.05, (26, WIDTH)).astype(np.float32))
    probes.compare(characters, words, spelling_vectors(rng, words))
    with tempfile.TemporaryDirectory() as folder:
        save_random_bert(folder)
        embedding.compare("BERT-base's shape", folder, "word", words)
    sizes = 2 + rng.poisson(3, SENTENCES)
    with tempfile.TemporaryDirectory() as folder:
        save_random_bert(folder, **MINILM)
        SentenceTransformer(folder, device="cpu").save(folder, create_model_card=False)
        texts = [" ".join(made_up_words(rng, size)) for size in sizes]
        embedding.compare("`minilm`'s shape", folder, "sentence", texts)
