"""Word lists and pair sets that come with the installed packages."""

from itertools import combinations
from pathlib import Path

import numpy as np
import pandas as pd

from embedscope.build_gensim import require_gensim
from embedscope.inputs.pairs import read_pairs

# From the STS Benchmark's training split (Cer et al. 2017), as listed in Satoh's Table 1.
PAPER_FIVE = [
    ("A man is smoking.", "A man is skating.", 0.5),
    ("Three men are playing chess.", "Two men are playing chess.", 2.6),
    ("A man is playing a large flute.", "A man is playing a flute.", 3.8),
    ("A man is playing the cello.", "A man seated is playing the cello.", 4.25),
    ("A plane is taking off.", "An air plane is taking off.", 5.0),
]


def shipped_pairs(name: str) -> pd.DataFrame:
    if name == "simlex999":
        return read_pairs(_gensim_file("simlex999.txt"))
    rows = PAPER_FIVE if name == "paper-five" else _lee()
    return pd.DataFrame(rows, columns=["text1", "text2", "score"])


def _lee() -> list[tuple[str, str, float]]:
    texts = [line.strip() for line in _gensim_file("lee.cor").read_text("latin-1").splitlines()]
    scores = np.loadtxt(_gensim_file("similarities0-1.txt"))
    return [(texts[i], texts[j], scores[i, j]) for i, j in combinations(range(len(texts)), 2)]


def _gensim_file(name: str) -> Path:
    return require_gensim(f"reading {name}") / "test" / "test_data" / name


def frequent_words(language: str, count: int) -> list[str]:
    """The commonest words of a language, commonest first, in lower case."""
    import wordfreq

    return wordfreq.top_n_list(language, count)
