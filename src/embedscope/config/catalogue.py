"""The models, word lists and pair sets that need no definition in the config."""

from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

_PAPER_RECIPE = {"source": "wikipedia.xml.bz2"}

# The values are those of a `models:` entry.
MODELS: dict[str, dict[str, Any]] = {
    "word2vec": _PAPER_RECIPE | {"train": {"algorithm": "word2vec"}},
    "fasttext": _PAPER_RECIPE | {"train": {"algorithm": "fasttext"}},
    "glove": {"source": "gensim:glove-wiki-gigaword-300"},
    "bert-base-cased": {"source": "google-bert/bert-base-cased"},
    "bert-base-uncased": {"source": "google-bert/bert-base-uncased"},
    "t5-base": {"source": "google-t5/t5-base"},
    "llama2-7b": {"source": "meta-llama/Llama-2-7b-hf"},
    "llama2-7b-chat": {"source": "meta-llama/Llama-2-7b-chat-hf"},
    "canine": {"source": "google/canine-c", "units": ["word"]},
    "gpt2": {"source": "openai-community/gpt2"},
    "smollm2": {"source": "HuggingFaceTB/SmolLM2-135M-Instruct"},
    "bert-base-multilingual-cased": {"source": "google-bert/bert-base-multilingual-cased"},
    "minilm": {"source": "sentence-transformers/all-MiniLM-L6-v2"},
    "all-mpnet-base-v2": {"source": "sentence-transformers/all-mpnet-base-v2"},
    "paraphrase-multilingual-MiniLM-L12-v2": {
        "source": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
    },
}


class Shape(NamedTuple):
    """What planning needs to know of a transformer. `depth` is the number of its last layer."""

    width: int
    depth: int
    vocabulary: int = 120_000
    generates: bool = True
    # A later module of a sentence-transformers model may give sentences another width.
    dense: bool = False


# By hub id, so that these need no download before the jobs can be planned.
SHAPES = {
    MODELS[name]["source"]: shape
    for name, shape in {
        "bert-base-cased": Shape(768, 12, 28_996),
        "bert-base-uncased": Shape(768, 12, 30_522),
        "t5-base": Shape(768, 12, 32_128),
        "llama2-7b": Shape(4096, 32, 32_000),
        "llama2-7b-chat": Shape(4096, 32, 32_000),
        "canine": Shape(768, 16, generates=False),
        "gpt2": Shape(768, 12, 50_257),
        "smollm2": Shape(576, 30, 49_152),
        "bert-base-multilingual-cased": Shape(768, 12, 119_547),
        "minilm": Shape(384, 6, 30_522, generates=False),
        "all-mpnet-base-v2": Shape(768, 12, 30_527, generates=False),
        "paraphrase-multilingual-MiniLM-L12-v2": Shape(384, 12, 250_037, generates=False),
    }.items()
}


class Download(NamedTuple):
    """A public file, and how many words or pairs it holds."""

    url: str
    sha256: str
    size: int


GUTENBERG = Download(
    "https://raw.githubusercontent.com/tgjohnst/WordLock_Solver/"
    "a32347f9b7a320c2d46e9d3663442df7af9560ec/wiki-100k.txt",
    "ea72ba0fcb4eb40a10c7ac86e9a8df1d7b3609ffd3982e11954136b8ae0705a8",
    83_404,
)
WORDFREQ_WORDS = 50_000

_STSB_URL = (
    "https://raw.githubusercontent.com/PhilipMay/stsb-multi-mt/"
    "30de0dec4ee199b7f42351d3f1a0b19592955385/data/stsb-{language}-{split}.csv"
)
_STSB_PAIRS = {"train": 5749, "dev": 1500, "test": 1379}
_STSB_SHA256 = {
    ("en", "train"): "e1e84fec60bbb598735552f54a35f4949904a484750fd2cb11e2720e49f63da6",
    ("en", "dev"): "d29586e96558c4eb52cf5ea5d14e9c24d3bf0e44f111b017caba43a5adc33226",
    ("en", "test"): "11523b625219e94e9ca05d2816b5f02cac1614c5894fe657376fa0806378d053",
    ("ja", "train"): "5c25383359fcc2482414fd665f642aa4eaedc27ea1ab0a7e6c4075de8f61346f",
    ("ja", "dev"): "ae4a1da6a8df882ad1bf7a822456730188327c21e4ed0a3aec428e05cbaeb2f2",
    ("ja", "test"): "5ab39526aa6fb3c275f46310d807956dd5c0721fcd0a2687545287bba739b589",
}
DOWNLOADED_PAIRS = {
    name: {
        split: Download(
            _STSB_URL.format(language=language, split=split), _STSB_SHA256[language, split], count
        )
        for split, count in _STSB_PAIRS.items()
    }
    for name, language in {"stsb": "en", "stsb-ja": "ja"}.items()
}
# These come with the installed packages. The values are their numbers of pairs.
SHIPPED_PAIRS = {"paper-five": 5, "simlex999": 999, "lee": 1225}

CREDITS = {
    "gutenberg": "Wiktionary's frequency list of Project Gutenberg (CC BY-SA), compiled by h3xx",
    "wordfreq": "wordfreq, by Robyn Speer (data CC BY-SA 4.0)",
    "stsb": "the STS Benchmark (Cer et al. 2017)",
    "stsb-ja": "the STS Benchmark (Cer et al. 2017), machine-translated by Philip May",
    "paper-five": "five pairs of the STS Benchmark (Cer et al. 2017), as in Satoh's Table 1",
    "simlex999": "SimLex-999 (Hill, Reichart and Korhonen 2015)",
    "lee": "the document pairs of Lee, Pincombe and Welsh (2005)",
}


def wordfreq_lists() -> list[str]:
    """The names of wordfreq's lists, found without importing it."""
    spec = find_spec("wordfreq")
    files = Path(spec.origin).parent.glob("data/small_*") if spec and spec.origin else ()
    return sorted(f"wordfreq-{file.name.removeprefix('small_').split('.')[0]}" for file in files)
