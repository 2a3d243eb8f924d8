"""The content of run.json."""

import math
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from embedscope import store


def complete(planned: Mapping[str, Any], fetched: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    """Add what only the run could tell: each model's revision, and the time that rules took."""
    record = {key: value for key, value in planned.items() if key != "steps"}
    record["models"] = {
        name: definition | {"revision": found.get("revision")}
        for (name, definition), found in zip(planned["models"], fetched, strict=True)
    }
    return strict(record | {"seconds": seconds_by_rule(planned["steps"])})


def seconds_by_rule(steps: Iterable[tuple[str, str]]) -> dict[str, float]:
    seconds: dict[str, float] = {}
    for rule, folder in steps:
        # A rule with fixed outputs keeps its record one folder up. A step nobody needed has none.
        files = (place / "step.json" for place in (Path(folder), Path(folder).parent))
        if file := next(filter(Path.exists, files), None):
            seconds[rule] = round(seconds.get(rule, 0) + store.load_json(file)["seconds"], 2)
    return seconds


def strict(value: Any) -> Any:
    """JSON has no infinity.

    >>> strict({"ground": [math.inf, 2.0]})
    {'ground': ['inf', 2.0]}
    """
    if isinstance(value, dict):
        return {key: strict(entry) for key, entry in value.items()}
    if isinstance(value, list | tuple):
        return [strict(entry) for entry in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value
