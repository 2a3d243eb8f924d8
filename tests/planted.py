"""Made-up words, and vectors that hold known facts about them."""

import unicodedata

import numpy as np
import pandas as pd

import embedscope as es

ALPHABET = "abcdefgh"
# Unequal, so that the best constant answer beats a random guess.
SHARES = np.array([6, 4, 3, 2, 2, 1, 1, 1]) / 20


def words(count, seed=0):
    rng = np.random.default_rng(seed)
    found = {}
    while len(found) < count:
        found["".join(rng.choice(list(ALPHABET), rng.integers(3, 9), p=SHARES))] = None
    return list(found)


def any_texts(count, seed=0):
    """Distinct trimmed NFC texts from all of Unicode, with separators and quotes inside."""
    rng = np.random.default_rng(seed)
    points = np.r_[
        [*map(ord, "\t\"',; \x85\u2028")] * 20, 0x21:0x300, rng.integers(0xE000, 0x110000, 400)
    ]
    texts = ("x" + "".join(map(chr, rng.choice(points, 6))) + "x" for _ in range(count))
    return list(dict.fromkeys(unicodedata.normalize("NFC", text) for text in texts))


def one_hot(letter):
    return [letter == other for other in ALPHABET]


def vectors(strings, seed=0):
    """Length, first letter, last letter and the set of letters, mixed up and blurred."""
    rng = np.random.default_rng(seed)
    facts = np.array(
        [
            [len(s), *one_hot(s[0]), *one_hot(s[-1]), *(letter in s for letter in ALPHABET)]
            for s in strings
        ],
        float,
    )
    padded = np.hstack([facts, np.zeros((len(strings), 7))])
    rotation = np.linalg.qr(np.random.default_rng(1).normal(size=(32, 32)))[0]
    return (padded + 0.03 * rng.normal(size=padded.shape)) @ rotation


def noise(strings, seed=0):
    return np.random.default_rng(seed).normal(size=(len(strings), 32))


def letters():
    return es.Vocabulary(list(ALPHABET), vectors(ALPHABET, seed=2))


def scored_pairs(count, width=48, seed=0):
    """Vectors, their texts, and pairs whose score falls as their second vector is pushed away."""
    rng = np.random.default_rng(seed)
    first, gaps = rng.normal(size=(count, width)), rng.uniform(0, 1, count)
    second = first + gaps[:, None] ** 2 * rng.normal(size=first.shape)
    texts = [f"text {index}" for index in range(2 * count)]
    pairs = pd.DataFrame({"text1": texts[:count], "text2": texts[count:], "score": 5 - 5 * gaps})
    return np.vstack([first, second]).astype(np.float32), texts, pairs
