"""The steps of the cross-check, which recomputes delay distances with other libraries."""

import json
import random
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import yaml

from embedscope.config.plan import Plan
from embedscope.config.steps import Cost, Step

CELLS = 5
PAIRS = 20
# Above it, the costs of short bars vanish in POT's sums even after rescaling.
HIGHEST_ORDER = 4


@dataclass(frozen=True)
class Crosscheck:
    """`refusal` says why this config cannot be checked. It must not stop any other target."""

    step: Step
    python: str
    refusal: str | None


def plan_crosscheck(plan: Plan, environment: Path, conda: bool) -> Crosscheck:
    """Add to a finished plan, so that the report neither records these steps nor reruns."""
    steps, pins = plan.steps, read_pins(environment)
    venv = [] if conda else [steps.add("build_reference", ["venv"], {"pins": pins})]
    python = "python" if conda else str(steps.folder(venv[0]) / "venv" / "bin" / "python")
    needs, labels, refusal = [], [], None
    for where, scored in _correlated(plan.similarity):
        seed = json.loads(scored.settings)["seed"]
        for cell in _sample_cells(scored, seed):
            options = _options(cell)
            options |= {"pairs": PAIRS, "seed": seed, "pins": pins}
            refusal = refusal or _refusal(options)
            setting = json.loads(cell.settings)["labels"]["setting"]
            data = [need for need in scored.needs if not need.rule.startswith("compare_")]
            cost = Cost(500, PAIRS * 30 * len(options["homology"]))
            name = [*where.values(), setting]
            needs += [cell, steps.add("recompute_distances", name, options, data + venv, cost)]
            labels.append(where | {"setting": setting})
    if not labels:
        refusal = "there is nothing to check; it needs similarity.models and the method `delay`"
    settings = {"labels": labels, "table": str(steps.work.parent / "crosscheck.csv")}
    return Crosscheck(steps.add("crosscheck", ["table"], settings, needs), python, refusal)


def read_pins(environment: Path) -> list[str]:
    """The pip section of a conda environment file."""
    return yaml.safe_load(environment.read_text("utf-8"))["dependencies"][-1]["pip"]


def _correlated(similarity: Step) -> list[tuple[dict[str, str], Step]]:
    """Each model and pair set, with the step that reads all of its distances."""
    labelled = zip(json.loads(similarity.settings)["labels"], similarity.needs, strict=True)
    return [(where, step) for (_, where), step in labelled if step.rule == "correlate"]


def _sample_cells(scored: Step, seed: int) -> list[Step]:
    """The grid's first and last cell, and some between."""
    cells = [step for step in scored.needs if step.rule == "compare_diagrams"]
    if len(cells) <= CELLS:
        return cells
    between = sorted(random.Random(seed).sample(range(1, len(cells) - 1), CELLS - 2))
    return [cells[at] for at in (0, *between, -1)]


def _options(cell: Step) -> dict[str, Any]:
    """The settings that the cell's diagrams and distances were made with."""
    diagrams = [json.loads(step.settings) for step in cell.needs if step.rule == "compute_diagrams"]
    homology = sorted({settings["homology"] for settings in diagrams})
    return diagrams[0] | {"homology": homology} | json.loads(cell.settings)["metric"]


def _refusal(options: dict[str, Any]) -> str | None:
    for key, known in (("filtration", "alpha"), ("distance", "wasserstein")):
        if options[key] != known:
            return f"similarity.{key}: only {known} can be checked, not {options[key]}"
    if options["order"] > HIGHEST_ORDER:
        return f"similarity.order: POT is not accurate enough above order {HIGHEST_ORDER}"
    return None
