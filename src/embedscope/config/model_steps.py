"""The steps that bring a model to this machine, and what can be known of it beforehand."""

import json
import math
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from embedscope.config import catalogue
from embedscope.config.catalogue import Shape
from embedscope.config.definitions import ModelDefinition
from embedscope.config.settings import Settings
from embedscope.config.steps import Cost, Step, Steps
from embedscope.models.companions import companions
from embedscope.models.sources import GENSIM_PREFIX, is_static

HUB_ID = re.compile(r"\w[\w.-]*(/[\w.-]+)?")
FILE_NAME = re.compile(r".*\.(bin|bz2|gz|jsonl|kv|model|npy|parquet|txt|vec|xml)")
# Taken for the costs of a model whose shape is not known yet.
LARGE = Shape(1024, 24)
FLOPS = 1e10


@dataclass(frozen=True)
class PlannedModel:
    name: str
    definition: ModelDefinition
    step: Step
    device: str
    static: bool
    shape: Shape | None
    file_megabytes: float

    def loading(self, *keys: str) -> dict[str, Any]:
        """The keys that change how the fetched files are loaded."""
        if self.static:
            return self.definition.pick("trust_pickle")
        own = self.definition.pick("weights", "trust_remote_code", *set(keys) - {"device"})
        return own | ({"device": self.device} if "device" in keys else {})

    @property
    def pooling(self) -> str | None:
        """Of sentences. Trained vectors are those of words, whatever their file's format."""
        return self.definition.pooling or ("mean" if self.definition.train else None)

    @property
    def width(self) -> int:
        return (self.shape or LARGE).width

    @property
    def vocabulary(self) -> float:
        return max((self.shape or LARGE).vocabulary, self.static * self.file_megabytes * 1000)

    def cost(self, tokens: float) -> Cost:
        """Of loading the model and passing so many tokens through it."""
        if self.static:
            return Cost(4 * self.file_megabytes, self.file_megabytes)
        weights = 12 * self.width**2 * (self.shape or LARGE).depth
        megabytes = 1000 + 6e-6 * (weights + 100_000 * self.width)
        return Cost(megabytes, megabytes / 50 + 2 * weights * tokens / FLOPS, self.device)


def plan_model(steps: Steps, settings: Settings, name: str) -> PlannedModel:
    model, key = settings.model(name), f"models.{name}"
    places = [place for place in (model.source, model.tokenizer) if place and _is_local(place)]
    if model.train:
        # A preset can be planned before its corpus is there; a real run stops at once without it.
        places = [model.source] if Path(model.source).exists() else []
    files = steps.identify(key, [*places, *filter(None, [model.strings])])
    files |= steps.identify(key, companions(Path(model.source)) if places else [])
    megabytes = sum(Path(file).stat().st_size for file in files) / 2**20 if files else 1000
    static = bool(model.train) or is_static(model.source)
    _check_keys(key, model, static)

    shape = None
    if model.train:
        options = {"corpus": model.source, "seed": settings.seed, **model.train.model_dump()}
        buckets = 2e6 * (model.train.algorithm == "fasttext")
        memory = 12e-6 * model.train.dimensions * (buckets + min(1000 * megabytes, 3e6))
        seconds = 50 * megabytes * model.train.epochs / model.train.workers
        cost = Cost(memory, seconds, threads=model.train.workers)
        step = steps.add("train_vectors", [name], {"training": options, "files": files}, cost=cost)
        shape = Shape(model.train.dimensions, 0)
        if not places:
            steps.absent.append(f"{key}.source: there is no corpus {model.source}; put it there")
    else:
        keys = "source", "revision", "tokenizer", "weights", "trust_remote_code", "strings"
        step = steps.add("fetch_model", [name], {"model": model.pick(*keys), "files": files})
        if not static:
            shape = catalogue.SHAPES.get(model.source) or _read_shape(model, steps.folder(step))
        elif model.source.endswith(".npy"):
            shape = _matrix_shape(model.source)
    device = model.device or settings.device
    return PlannedModel(name, model, step, device, static, shape, megabytes)


def _is_local(place: str) -> bool:
    named = place.startswith(GENSIM_PREFIX) or (
        HUB_ID.fullmatch(place) and not FILE_NAME.fullmatch(place)
    )
    return Path(place).exists() or not named


def _check_keys(key: str, model: ModelDefinition, static: bool) -> None:
    """A key that would be ignored is a mistake."""
    transformer = {"revision", "tokenizer", "weights", "template", "dtype", "trust_remote_code"}
    ignored = transformer if static else {"strings", "trust_pickle"}
    if Path(model.source).is_dir():
        ignored.add("revision")
    if given := ignored.intersection(model.model_dump(exclude_defaults=True)):
        raise ValueError(f"{key}.{min(given)}: does not apply to {model.source}; remove it")


def _read_shape(model: ModelDefinition, fetched: Path) -> Shape | None:
    """From the config.json of a local folder, or of a model that has been fetched."""
    try:
        folder = model.source
        if not Path(folder).is_dir():
            folder = json.loads((fetched / "record.json").read_text("utf-8"))["model"]["source"]
        config = json.loads(Path(folder, "config.json").read_text("utf-8"))
    except FileNotFoundError:
        return None
    width, depth = (
        next((config[name] for name in names if name in config), None)
        for names in (
            ("hidden_size", "d_model", "n_embd", "dim"),
            ("encoder_layers", "num_hidden_layers", "num_layers", "n_layer", "n_layers"),
        )
    )
    if not width or not depth:
        return None
    # CANINE has a character layer before its blocks and one after, each with its own input.
    characters = config.get("model_type") == "canine"
    dense = any(Path(folder).glob("[0-9]_Dense"))
    vocabulary = config.get("vocab_size") or LARGE.vocabulary
    return Shape(width, depth + 4 * characters, vocabulary, generates=not characters, dense=dense)


def _matrix_shape(path: str) -> Shape | None:
    """None for a faulty file, which its job then explains."""
    import numpy as np

    try:
        return Shape(np.load(path, mmap_mode="r").shape[1], 0)
    except ValueError, IndexError, EOFError:
        return None


def shard_count(texts: float, settings: Settings) -> int:
    return max(math.ceil(texts / settings.shard_size), 1)
