"""Help with a misspelt name."""

from collections.abc import Collection
from difflib import get_close_matches


def unknown(value: object, choices: Collection[object]) -> str:
    """Say that a name is not among the choices, and offer the nearest.

    >>> unknown("lenght", ["length", "substring"])
    "'lenght' is unknown; did you mean 'length'?"
    """
    names = [str(choice) for choice in choices]
    nearest = get_close_matches(str(value), names, n=1, cutoff=0.7)
    remedy = f"did you mean {nearest[0]!r}?" if nearest else f"choose from {', '.join(names)}"
    return f"{value!r} is unknown; {remedy}"
