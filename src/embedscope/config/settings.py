"""The whole config. A key that is left out means full size."""

from collections.abc import Collection, Iterable
from typing import Annotated, Any, Literal, Self

from pydantic import Field, field_validator, model_validator

from embedscope.config import catalogue, defaults
from embedscope.config.comparison import Comparison
from embedscope.config.definitions import (
    Device,
    ModelDefinition,
    Name,
    PairSet,
    Prompt,
    Property,
    WordList,
)
from embedscope.config.section import Choices, Count, Grid, Section, Seed
from embedscope.names import unknown
from embedscope.surface.prompts import TEMPLATES

TASKS = (*defaults.PROBE_TASKS, "generation")
STEM = "stem"


class Surface(Section):
    models: Choices[str] = ("bert-base-cased",)
    """Built-in or defined names. `[]` turns the study off, as does leaving out the section."""
    units: Choices[defaults.Unit] = ("subword", "word")
    """`subword` is each row of the embedding table; `word` is each word of a list, encoded."""
    words: Choices[str] = ("gutenberg",)
    """`gutenberg`, `wordfreq-<language>` or defined word lists."""
    layers: Grid[int] | Literal["all"] = (-1,)
    """For words: 0 is the embedding layer, k is block k and −1 the last. `all` takes one pass."""
    tasks: Choices[str] = ("length", "substring", "character")
    """Also `contains`, `generation` and defined properties."""
    probes: Choices[defaults.Probe] = ("shared",)
    """`shared` is one trunk, `paper` is the paper's MLP for each position, `linear` is ridge."""
    folds: Annotated[int, Field(ge=2)] = defaults.FOLDS
    """Parts of the cross-validation."""
    run_folds: Count | None = None
    """Evaluate only the first so many folds. Intervals widen, as fewer items are tested."""
    max_items: Count | None = None
    """Probe a random sample of so many items. Scores fall, as fewer items are learnt from."""
    random_folds: bool = False
    """The paper's folds, which let equal items fall on both sides."""
    group_by: Choices[str] = ()
    """`stem` (English) or defined properties: items that agree in one also share a fold."""
    width: Count = defaults.WIDTH
    """Units of an MLP's first hidden layer."""
    epochs: Count = defaults.EPOCHS
    """Passes over the training items."""
    bfloat16: bool = True
    """Train with bfloat16 products where the hardware has them. `false` keeps to float32."""
    seeds: Grid[Seed] = (0,)
    """A probe is trained for each, and their predictions are pooled."""
    substring_pairs: Count | None = None
    """Training pairs in an epoch. Left out: every positive, and as many negatives."""
    prompts: Choices[str] = tuple(TEMPLATES)
    """What `generation` asks: built-in questions or defined prompts."""
    generation_words: Count = 1000
    """It asks about the first so many words of each list."""

    @field_validator("layers", mode="before")
    @classmethod
    def _one_layer(cls, layers: Any) -> Any:
        return layers if layers == "all" or isinstance(layers, list | tuple) else [layers]


class Similarity(Comparison):
    models: Choices[str] = ("minilm",)
    """Built-in or defined names. `[]` turns the study off, as does leaving out the section."""
    pairs: Annotated[Choices[str], Field(min_length=1)] = ("stsb",)
    """`stsb`, `stsb-ja`, `paper-five`, `simlex999`, `lee` or defined pair sets."""
    splits: Choices[defaults.Split] = ()
    """Of sets that have them. Empty means dev and test of STS-B, and all of your own."""
    layer: int = -1
    """Any other than the last is mean-pooled, unless the model sets `pooling`."""
    permutations: Annotated[int, Field(ge=0)] = 5
    """How often the chosen delay cell is recomputed with the components shuffled."""


class Settings(Section):
    models: dict[Name, ModelDefinition] = Field({})
    """Your models. An entry with a built-in name and no `source` adjusts that model."""
    word_lists: dict[Name, WordList] = Field({})
    """Your word lists."""
    pair_sets: dict[Name, PairSet] = Field({})
    """Your sentence pairs with their scores."""
    properties: dict[Name, Property] = Field({})
    """Your labels of words, for `surface.tasks` and `surface.group_by`."""
    prompts: dict[Name, Prompt] = Field({})
    """Your templates, for `surface.prompts`."""
    surface: Surface = Surface(models=())
    """The surface study."""
    similarity: Similarity = Similarity(models=())
    """The similarity study."""
    seed: Seed = 0
    """Of samples, folds, halves, clouds and intervals."""
    device: Device = "auto"
    """`auto` is the GPU when there is one. `cuda` also makes cluster jobs ask for one."""
    shard_size: Count = 4000
    """About how many texts a job embeds."""
    pathvars: dict[str, str] = Field({})
    """Snakemake's own key: `{results: FOLDER}` moves the results."""

    @field_validator("models", mode="before")
    @classmethod
    def _adjust_built_in(cls, models: Any) -> Any:
        if not isinstance(models, dict):
            return models
        return {
            name: catalogue.MODELS.get(name, {}) | entry
            if isinstance(entry, dict) and "source" not in entry
            else entry
            for name, entry in models.items()
        }

    @model_validator(mode="after")
    def _names_are_defined(self) -> Self:
        surface, similarity = self.surface, self.similarity
        if not surface.models and not similarity.models:
            raise ValueError("nothing to run: list models under `surface` or `similarity`")
        if taken := set(self.properties) & {*TASKS, STEM}:
            raise ValueError(f"properties: {taken.pop()!r} is a built-in name; choose another")
        models = [*catalogue.MODELS, *self.models]
        pair_sets = [*catalogue.DOWNLOADED_PAIRS, *catalogue.SHIPPED_PAIRS, *self.pair_sets]
        word_lists = ["gutenberg", *catalogue.wordfreq_lists(), *self.word_lists]
        _check("surface.models", surface.models, models, "models")
        _check("surface.words", surface.words, word_lists, "word_lists")
        _check("surface.tasks", surface.tasks, [*TASKS, *self.properties], "properties")
        _check("surface.group_by", surface.group_by, [STEM, *self.properties], "properties")
        _check("surface.prompts", surface.prompts, [*TEMPLATES, *self.prompts], "prompts")
        _check("similarity.models", similarity.models, models, "models")
        _check("similarity.pairs", similarity.pairs, pair_sets, "pair_sets")
        if surface.max_items and surface.max_items < surface.folds:
            raise ValueError(f"surface.folds: {surface.folds} is more than max_items; use fewer")
        return self

    def model(self, name: str) -> ModelDefinition:
        return self.models.get(name) or ModelDefinition(**catalogue.MODELS[name])


def _check(key: str, names: Iterable[str], known: Collection[str], mapping: str) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{key}: {unknown(name, known)}\nDefine your own under `{mapping}:`")
