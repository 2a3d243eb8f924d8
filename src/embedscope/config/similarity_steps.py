"""The steps of the similarity study."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from embedscope.config import catalogue, defaults
from embedscope.config.comparison import Variant
from embedscope.config.model_steps import PlannedModel, shard_count
from embedscope.config.settings import Settings
from embedscope.config.steps import Cost, Step, Steps

BYTES_PER_PAIR = 100
TOKENS_PER_TEXT = 64


@dataclass(frozen=True)
class Embedded:
    """One pair set in one model's vectors."""

    where: list[str]
    pairs: Step
    shards: list[Step]
    joined: Step
    texts: float
    width: int

    def cost(self, seconds_per_text: float, bytes_per_component: float = 24) -> Cost:
        memory = bytes_per_component * self.texts * self.width / 2**20
        return Cost(memory, seconds_per_text * self.texts)


@dataclass
class SimilarityPlan:
    """`scored` pairs each step that makes table rows with the labels of those rows."""

    steps: Steps
    settings: Settings
    scored: list[tuple[Step, dict[str, Any]]] = field(default_factory=list)
    examples: list[Step] = field(default_factory=list)

    def add_model(self, model: PlannedModel) -> None:
        similarity, seed = self.settings.similarity, self.settings.seed
        if model.shape and not model.shape.dense:
            similarity.check_width(model.shape.width, "similarity.")
        for name in similarity.pairs:
            data = self._embed(model, name)
            measured = [self._measure(data, variant) for variant in similarity.variants(seed)]
            needs, cost = [data.pairs, data.joined], data.cost(len(measured) / 2000)
            labels = {"model": model.name, "pairs": name}
            step = self.steps.add("correlate", data.where, {"seed": seed}, needs + measured, cost)
            self.scored.append((step, labels))

            cells = [step for step in measured if step.rule == "compare_diagrams"]
            if cells:
                shown = {"options": similarity.topology(), "labels": labels}
                step = self.steps.add("explain_examples", data.where, shown, needs + cells, cost)
                self.examples.append(step)
            for permutation in range(similarity.permutations if cells else 0):
                options = {"options": similarity.topology(), "permutation": permutation}
                step = self.steps.add(
                    "permute_components",
                    [*data.where, f"permutation={permutation}"],
                    options | {"seed": seed},
                    needs + cells,
                    data.cost(self._seconds(data, min(similarity.strides)), 100),
                )
                self.scored.append((step, labels))

    def _pair_set(self, name: str) -> tuple[Step, float]:
        """The step that reads the set, and about how many pairs it has."""
        chosen = self.settings.similarity.splits
        needs: list[Step] = []
        options: dict[str, Any]
        count: float
        if own := self.settings.pair_sets.get(name):
            given = own.pick(*chosen or defaults.SPLITS) | {"all": own.path}
            paths = {split: path for split, path in given.items() if path}
            if not paths:
                raise ValueError(f"similarity.splits: {name} has none of {', '.join(chosen)}")
            files = self.steps.identify(f"pair_sets.{name}", paths.values())
            options = {"paths": paths, "columns": own.columns, "files": files}
            count = sum(Path(path).stat().st_size for path in paths.values()) / BYTES_PER_PAIR
        elif name in catalogue.SHIPPED_PAIRS:
            options, count = {"shipped": name}, catalogue.SHIPPED_PAIRS[name]
        else:
            splits = [split for split in defaults.SPLITS if split in (chosen or ("dev", "test"))]
            downloads = catalogue.DOWNLOADED_PAIRS[name]
            needs = [self.steps.download([name, split], downloads[split]) for split in splits]
            options, count = {"splits": splits}, sum(downloads[split].size for split in splits)
        options["seed"] = self.settings.seed
        return self.steps.add("read_pairs", [name], options, needs, Cost(count / 200)), count

    def _embed(self, model: PlannedModel, name: str) -> Embedded:
        pairs, count = self._pair_set(name)
        # A file of vectors would have to be read again for every shard.
        shards = 1 if model.static else shard_count(2 * count, self.settings)
        options = self.settings.similarity.pick("normalize", *["layer"] * (not model.static))
        options |= {"loading": model.loading("device"), "pooling": model.pooling}
        steps = [
            self.steps.add(
                "look_up_sentences" if model.static else "embed_sentences",
                [model.name, name, f"shard={shard}"],
                options | {"shard": [shard, shards]},
                [model.step, pairs],
                model.cost(2 * count / shards * TOKENS_PER_TEXT),
            )
            for shard in range(shards)
        ]
        where = [model.name, name]
        joined = self.steps.add("join_shards", where, {}, steps)
        return Embedded(where, pairs, steps, joined, 2 * count, model.width)

    def _seconds(self, data: Embedded, stride: int) -> float:
        """For one text's diagram or one pair's distance."""
        similarity = self.settings.similarity
        fast = (similarity.dimension, similarity.filtration) == (3, "alpha")
        return (data.width / stride / 100) ** 2 * (0.0005 if fast else 0.1)

    def _measure(self, data: Embedded, variant: Variant) -> Step:
        where = [*data.where, variant.method, variant.labels["setting"]]
        labels, options = {"labels": variant.labels}, variant.options
        seconds = 0.03 * len(options["seeds"]) if variant.method == "tsne" else 0.001
        if variant.method == "sampled":
            seconds = options["count"] * options["size"] * (1e-4 if options["homology"] else 1e-6)
        elif "stride" in options:
            seconds = self._seconds(data, options["stride"])
        if variant.method != "delay":
            rule = "compare_clouds" if variant.on_clouds else "compare_vectors"
            needs = [data.pairs, data.joined]
            cost = data.cost(seconds * (10 if variant.method == "transport" else 1))
            return self.steps.add(rule, where, labels | {"options": options}, needs, cost)
        cell = {key: options[key] for key in ("delay", "stride")} | options["persistence"]
        share = 1 / len(data.shards)
        diagrams = [
            self.steps.add(
                "compute_diagrams",
                [*data.where, variant.labels["setting"], f"H{homology},shard={index}"],
                cell | {"homology": homology},
                [shard],
                data.cost(seconds * share, 100 * share),
            )
            for homology in options["homology"]
            for index, shard in enumerate(data.shards)
        ]
        settings = labels | {"metric": options["metric"], "shards": len(data.shards)}
        needs, cost = [data.pairs, *diagrams], data.cost(seconds, 50)
        return self.steps.add("compare_diagrams", where, settings, needs, cost)
