"""The mappings of the config, which define models and data and run nothing."""

import re
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from embedscope.config import catalogue, defaults
from embedscope.config.section import Choices, Count, Section
from embedscope.surface.prompts import check_template


def _check_name(name: str) -> str:
    # A name goes into CSV files, where a leading =, +, - or @ would start a formula.
    if not re.match(r"\w", name) or not name.isprintable():
        raise ValueError(f"the name {name!r} must start with a letter or digit, and be one line")
    return name


def _check_device(device: str) -> str:
    if not re.fullmatch(r"auto|cpu|mps|cuda(:\d+)?", device):
        raise ValueError(f"{device!r} is unknown; choose from auto, cpu, cuda, cuda:N, mps")
    return device


Name = Annotated[str, AfterValidator(_check_name)]
Device = Annotated[str, AfterValidator(_check_device)]
Place = Annotated[
    str,
    Field(min_length=1),
    AfterValidator(lambda place: str(Path(place).expanduser()) if place[0] == "~" else place),
]


class Training(Section):
    algorithm: Literal["word2vec", "fasttext"]
    """`word2vec` or `fasttext`, both as skip-gram."""
    dimensions: Count = 768
    """Components of a vector."""
    window: Count = 5
    """Context words on each side."""
    min_count: Count = 10
    """Rarer words get no vector."""
    epochs: Count = 10
    """Passes over the corpus."""
    workers: Count = 1
    """Threads. Only 1 gives the same vectors every time."""


class ModelDefinition(Section):
    source: Place
    """A hub id, a built-in name, a folder, a file of vectors, `gensim:NAME`, or a corpus."""
    revision: str | None = None
    """A branch, tag or commit on the hub. Left out, the first run pins the newest."""
    tokenizer: Place | None = None
    """A hub id or folder, if the model's own is not to be used."""
    weights: defaults.Weights = "pretrained"
    """`random` is the untrained twin, which shows what the tokenizer alone gives away."""
    units: Choices[defaults.Unit] = ("subword", "word")
    """The units that the model has. A character model has only `word`."""
    pooling: defaults.Pooling | None = None
    """`first`, `last` or `mean`. Left out, it follows the model's kind."""
    template: str = "{word}"
    """The text that is encoded for a word, such as `" {word}"`."""
    dtype: defaults.Dtype = "float32"
    """`bfloat16` halves the memory and moves word vectors a little. Sentences ignore it."""
    device: Device | None = None
    """Left out, it is the top-level `device`."""
    trust_remote_code: bool = False
    """Run the Python code that comes with the model."""
    strings: Place | None = None
    """The text file that names the rows of a `.npy` source. Left out, its name with `.txt`."""
    trust_pickle: bool = False
    """Load gensim's own files, which are pickles and can run code."""
    train: Training | None = None
    """Train static vectors on `source`, a text file or a Wikipedia dump."""

    @model_validator(mode="before")
    @classmethod
    def _built_in_source(cls, given: Any) -> Any:
        source = given.get("source") if isinstance(given, dict) else None
        if isinstance(source, str) and source in catalogue.MODELS and not Path(source).exists():
            entry = catalogue.MODELS[source]
            return entry | given | {"source": entry["source"]}
        return given

    @model_validator(mode="after")
    def _holds_word(self) -> Self:
        if "{word}" not in self.template:
            raise ValueError(f"template must hold {{word}}, but is {self.template!r}")
        return self


class WordList(Section):
    path: Place
    """A word a line, or a table of words."""
    column: str | None = None
    """The words' column, if its name is not a usual one."""


class PairSet(Section):
    path: Place | None = None
    """A set without splits, which is halved by seed."""
    train: Place | None = None
    """Or a file for each split. Settings are chosen on train only if there is no dev."""
    dev: Place | None = None
    """The split on which settings are chosen."""
    test: Place | None = None
    """The split to report."""
    columns: tuple[str, str, str] | None = None
    """The first text, the second text and the score, if their names are not usual ones."""

    @model_validator(mode="after")
    def _one_form(self) -> Self:
        if bool(self.path) == bool(self.train or self.dev or self.test):
            raise ValueError("give either `path`, or files under `train`, `dev` and `test`")
        return self


class Property(Section):
    path: Place
    """A table with a header, a column of words and a column of labels."""
    column: str | None = None
    """The labels' column. Left out, it is the property's name."""
    word_column: str = "word"
    """The words' column."""
    kind: Literal["auto", "number", "class"] = "auto"
    """`class` treats numbers as names of classes."""


class Prompt(Section):
    question: Literal["length", "character", "substring"]
    """`length`, `character` or `substring`."""
    template: str | None = None
    """With `{word}`, `{answer}`, and `{position}`, `{n}` or `{part}` as the question needs."""

    @model_validator(mode="after")
    def _has_placeholders(self) -> Self:
        if self.template is not None:
            check_template(self.question, self.template)
        return self
