"""The steps of the surface study."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from typing import Any

from embedscope.config import catalogue
from embedscope.config.definitions import Prompt
from embedscope.config.model_steps import FLOPS, LARGE, PlannedModel, shard_count
from embedscope.config.settings import STEM, Settings
from embedscope.config.steps import Cost, Step, Steps
from embedscope.inputs.words import read_words

BYTES_PER_WORD = 8
# A list estimated to be shorter is read while planning, to see that it can fill the folds.
SHORT_LIST = 5000
TOKENS_PER_WORD = 6
# The work of a task, where that of `length` is 1.
PASSES = {
    "shared": {"substring": 20, "character": 5, "contains": 2},
    "paper": {"substring": 50, "character": 20, "contains": 26},
}


@dataclass(frozen=True)
class Items:
    """One set of items to probe: where its vectors are, and the columns that name it."""

    labels: dict[str, Any]
    sources: list[Step]
    layer_index: int | None
    count: float
    words: Step | None = None
    candidates: Step | None = None


@dataclass
class SurfacePlan:
    """`scored` pairs each step that makes table rows with the labels of those rows."""

    steps: Steps
    settings: Settings
    scored: list[tuple[Step, dict[str, Any]]] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)

    def add_model(self, model: PlannedModel) -> None:
        surface, before = self.settings.surface, len(self.scored) + len(self.waiting)
        units = {"subword"} if model.static else set(model.definition.units)
        tasks = [task for task in surface.tasks if task != "generation"]
        for unit in surface.units if tasks else ():
            if unit not in units:
                self.skipped.append(f"{model.name} has no {unit} unit")
                continue
            for items in self._subwords(model) if unit == "subword" else self._words(model):
                self._add_probes(model, items, tasks)
        if "generation" in surface.tasks:
            self._add_generation(model)
        if len(self.scored) + len(self.waiting) == before:
            why = "; ".join(self.skipped[-1:]) or "a list of units, words, tasks or probes is empty"
            raise ValueError(f"surface.models: {model.name} has nothing to run ({why})")

    def _vocabulary(self, model: PlannedModel) -> Step:
        options = {"loading": model.loading()}
        cost = replace(model.cost(0), device="cpu")
        return self.steps.add("read_vocabulary", [model.name], options, [model.step], cost)

    def _subwords(self, model: PlannedModel) -> list[Items]:
        labels = {"model": model.name, "unit": "subword", "words": None, "layer": None}
        return [Items(labels, [self._vocabulary(model)], None, model.vocabulary)]

    def _word_list(self, name: str, **choice: Any) -> tuple[Step, float]:
        """The step that lists the words, and about how many there are."""
        count: float
        needs: list[Step] = []
        if own := self.settings.word_lists.get(name):
            files = self.steps.identify(f"word_lists.{name}.path", [own.path])
            source = own.model_dump() | {"files": files}
            count = Path(own.path).stat().st_size / BYTES_PER_WORD
            if count < SHORT_LIST and "first" not in choice:
                self._check_folds(name, len(read_words(own.path, own.column)))
        elif name == "gutenberg":
            needs = [self.steps.download([name], catalogue.GUTENBERG)]
            source, count = {}, catalogue.GUTENBERG.size
        else:
            count = catalogue.WORDFREQ_WORDS
            source = {"language": name.removeprefix("wordfreq-"), "count": count}
        step = self.steps.add("list_words", [name], source | choice, needs, Cost(count / 500))
        return step, min(count, choice.get("sample") or choice.get("first") or count)

    def _check_folds(self, name: str, words: int) -> None:
        if (folds := self.settings.surface.folds) > words:
            raise ValueError(f"surface.folds: {folds} is more than the {words} words of {name}")

    def _words(self, model: PlannedModel) -> list[Items]:
        surface, found = self.settings.surface, []
        passes = self._passes(model)
        sample = {"sample": surface.max_items, "seed": self.settings.seed}
        for name, (asked, layers) in product(surface.words, passes):
            words, count = self._word_list(name, **sample if surface.max_items else {})
            options = model.definition.pick("pooling", "template")
            options |= {"loading": model.loading("dtype", "device")}
            shards = shard_count(count, self.settings)
            cost = model.cost(count / shards * TOKENS_PER_WORD)
            label = f"layer={asked[0] if asked else 'all'}"
            sources = [
                self.steps.add(
                    "embed_words",
                    [model.name, name, label, f"shard={shard}"],
                    options | {"layers": asked, "shard": [shard, shards]},
                    [model.step, words],
                    cost,
                )
                for shard in range(shards)
            ]
            candidates = self._candidates(model, name, words, options)
            for index, layer in enumerate(layers):
                labels = {"model": model.name, "unit": "word", "words": name, "layer": layer}
                found.append(Items(labels, sources, index, count, words, candidates))
        return found

    def _passes(self, model: PlannedModel) -> list[tuple[list[int] | None, list[int]]]:
        """For each forward pass, the layers to ask for (None for all) and those that it gives."""
        layers, depth = self.settings.surface.layers, (model.shape or LARGE).depth
        if layers != "all":
            if model.shape and (wrong := [n for n in layers if not -depth - 1 <= n <= depth]):
                raise ValueError(
                    f"surface.layers: {model.name} has no layer {wrong[0]}; its last is {depth}"
                )
            return [([layer], [layer]) for layer in layers]
        if not model.shape:
            self.waiting.append(
                f"surface.layers: the number of layers of {model.name} is not known yet; "
                "run the target `fetch` first, or list the layers"
            )
        return [(None, list(range(depth + 1)))] if model.shape else []

    def _candidates(
        self, model: PlannedModel, name: str, words: Step, options: dict[str, Any]
    ) -> Step:
        if "subword" in model.definition.units:
            return self._vocabulary(model)
        needs, cost = [model.step, words], model.cost(50_000)
        return self.steps.add("encode_candidates", [model.name, name], options, needs, cost)

    def _property(self, name: str) -> dict[str, Any]:
        own = self.settings.properties[name]
        return own.model_dump() | {"column": own.column or name}

    def _property_files(self, names: Iterable[str]) -> dict[str, str]:
        defined = self.settings.properties
        return self.steps.identify("properties", [defined[n].path for n in names if n in defined])

    def _add_probes(self, model: PlannedModel, items: Items, tasks: list[str]) -> None:
        surface, seed = self.settings.surface, self.settings.seed
        labels = items.labels
        where = [labels["model"], labels["words"] or "subword"]
        links = [self._property(name) for name in sorted(surface.group_by) if name != STEM]
        options = surface.pick("folds", "random_folds", "max_items")
        options |= {"seed": seed, "stems": STEM in surface.group_by}
        options = {"options": options, "links": links}
        options["files"] = self._property_files(surface.group_by)
        size = Cost(16e-6 * items.count * model.width)
        folds = self.steps.add(
            "assign_folds", where, options, [*items.sources, *filter(None, [items.words])], size
        )
        if labels["layer"] is not None:
            where.append(f"layer={labels['layer']}")

        for task, probe in product(tasks, surface.probes):
            if (task, probe) == ("substring", "linear"):
                self.skipped.append("a linear probe cannot do the substring task")
                continue
            own = task in self.settings.properties
            kind = "property" if own else task
            paired = task == "substring" or (task, probe) == ("character", "paper")
            needs = [folds, *items.sources, *filter(None, [items.candidates] * paired)]
            options = {"task": kind, "layer_index": items.layer_index}
            options["labels"] = self._property(task) if own else None
            options["files"] = self._property_files([task])
            recipe, cost = self._recipe(model, items, task, probe)
            runs = [
                self.steps.add(
                    "run_probe",
                    [*where, task, probe, f"fold={fold},seed={run}"],
                    options | {"fold": fold, "recipe": recipe | {"seed": run}},
                    needs,
                    cost,
                )
                for fold, run in product(range(surface.folds)[: surface.run_folds], surface.seeds)
            ]
            options = {"kind": kind, "seed": seed}
            cost = Cost(items.count * len(surface.seeds) / 15, items.count / 100)
            step = self.steps.add(
                "score_probe", [*where, task, probe], options, [folds, *runs], cost
            )
            self.scored.append((step, labels | {"probe": probe, "task": task}))

    def _recipe(
        self, model: PlannedModel, items: Items, task: str, probe: str
    ) -> tuple[dict[str, Any], Cost]:
        """A probe gets only the settings that it reads, so that the others do not rerun it."""
        surface = self.settings.surface
        recipe: dict[str, Any] = {"probe": probe}
        count = min(items.count, surface.max_items or items.count)
        megabytes = 500 + 4e-6 * model.width * (8 * count + 3 * model.vocabulary)
        if probe == "linear":
            return recipe, Cost(megabytes, 100 * count * model.width**2 / FLOPS)
        recipe |= surface.pick("width", "epochs", "bfloat16")
        recipe |= surface.pick(*["substring_pairs"] * (task == "substring"))
        recipe["device"] = self.settings.device
        passes: float = PASSES[probe].get(task, 1)
        if task == "substring" and surface.substring_pairs:
            passes = min(passes, 1 + surface.substring_pairs / count)
        work = 12 * count * surface.epochs * surface.width * (model.width + surface.width)
        return recipe, Cost(megabytes, passes * work / FLOPS, self.settings.device)

    def _add_generation(self, model: PlannedModel) -> None:
        surface, seed = self.settings.surface, self.settings.seed
        if model.static or (model.shape and not model.shape.generates):
            self.skipped.append(f"{model.name} cannot generate")
            return
        for name, asked in product(surface.words, surface.prompts):
            words, count = self._word_list(name, first=surface.generation_words)
            prompt = self.settings.prompts.get(asked) or Prompt.model_validate({"question": asked})
            options = prompt.model_dump() | {"loading": model.loading("dtype", "device")}
            where, needs = [model.name, name, "generation", asked], [model.step, words]
            cost = model.cost(200 * count)
            answers = self.steps.add("ask_model", where, options | {"seed": seed}, needs, cost)
            step = self.steps.add(
                "score_probe", where, {"kind": prompt.question, "seed": seed}, [answers]
            )
            labels = {"model": model.name, "unit": "word", "words": name, "layer": None}
            self.scored.append((step, labels | {"probe": asked, "task": "generation"}))
