"""Every job of a run, from the config alone: no network, and nothing is written."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from embedscope.config import catalogue, fingerprints
from embedscope.config.model_steps import PlannedModel, plan_model
from embedscope.config.section import validate
from embedscope.config.settings import Settings
from embedscope.config.similarity_steps import SimilarityPlan
from embedscope.config.steps import Step, Steps
from embedscope.config.surface_steps import SurfacePlan

# Of the files in results/ outside work/.
FORMAT_VERSION = 1


@dataclass(frozen=True)
class Plan:
    """`waiting` says why the surface study cannot be planned before its models are fetched."""

    steps: Steps
    surface: Step
    similarity: Step
    report: Step
    waiting: list[str]


def make_plan(config: Mapping[str, Any], scripts: Path) -> Plan:
    settings = validate(Settings, dict(config))
    steps = Steps(scripts, Path(settings.pathvars.get("results", "results"), "work"))
    names = dict.fromkeys([*settings.surface.models, *settings.similarity.models])
    models = {name: plan_model(steps, settings, name) for name in names}

    surface, similarity = SurfacePlan(steps, settings), SimilarityPlan(steps, settings)
    for model in _twins_together([models[name] for name in settings.surface.models]):
        surface.add_model(model)
    for model in _twins_together([models[name] for name in settings.similarity.models]):
        similarity.add_model(model)

    tables = [
        steps.add(
            f"tabulate_{study}",
            [study],
            {"labels": [[step.digest, labels] for step, labels in scored]},
            [step for step, _ in scored],
        )
        for study, scored in (("surface", surface.scored), ("similarity", similarity.scored))
    ]
    record = _record(settings) | {"skipped": list(dict.fromkeys(surface.skipped))}
    record["models"] = [[name, model.definition.model_dump()] for name, model in models.items()]
    record["inputs"] = steps.files
    record["steps"] = [[step.rule, str(steps.folder(step))] for step in steps.by_name.values()]
    needs = [*tables, *similarity.examples, *(model.step for model in models.values())]
    report = steps.add("render_report", ["report"], record, needs)
    return Plan(steps, tables[0], tables[1], report, surface.waiting)


def _twins_together(models: list[PlannedModel]) -> list[PlannedModel]:
    sources = [model.definition.source for model in models]
    return sorted(models, key=lambda model: sources.index(model.definition.source))


def _record(settings: Settings) -> dict[str, Any]:
    """What results/run.json says of the run, as far as it is known beforehand."""
    surface, similarity = settings.surface, settings.similarity
    used = [*surface.words * bool(surface.models), *similarity.pairs * bool(similarity.models)]
    own = {*settings.word_lists, *settings.pair_sets}
    credited = {name: name.split("-")[0] if "wordfreq" in name else name for name in used}
    libraries = ["embedscope", "snakemake", *fingerprints.LIBRARIES.values()]
    return {
        "format_version": FORMAT_VERSION,
        "config": settings.model_dump(),
        "versions": {name: fingerprints.version(name) for name in libraries},
        "credits": {n: catalogue.CREDITS[key] for n, key in credited.items() if n not in own},
    }
