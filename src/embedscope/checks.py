"""Checks of what callers pass in. Each raises a ValueError that names the argument."""

from collections.abc import Collection, Iterable
from numbers import Integral
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from embedscope.config.defaults import LONGEST_TEXT
from embedscope.names import unknown

Array = NDArray[Any]


def as_array(values: Any, name: str, ndim: int, dtype: DTypeLike = np.float64) -> Array:
    """A finite, writable, C-ordered array from a list, an array or a torch tensor."""
    if hasattr(values, "detach"):
        values = values.detach().cpu().double()
    try:
        array = np.asarray(values)
        if array.dtype.kind not in "biufO":
            raise TypeError(array.dtype)
        array = np.require(array, dtype, ["C", "W"])
    except (TypeError, ValueError, RuntimeError) as error:
        raise ValueError(f"{name} must be real numbers in rows of equal length") from error
    if array.ndim != ndim:
        raise ValueError(f"{name} must have {ndim} axes, but its shape is {array.shape}")
    if not np.isfinite(array).all():
        row = np.argwhere(~np.isfinite(array))[0, 0]
        raise ValueError(f"{name} holds NaN or infinity, first in row {row}")
    return array


def as_vectors(
    values: Any, name: str = "vectors", dtype: DTypeLike = np.float64, rows: int | None = None
) -> Array:
    """A matrix that is not empty, with one row for each of `rows` strings."""
    vectors = as_array(values, name, 2, dtype)
    if vectors.size == 0:
        raise ValueError(f"{name} is empty")
    if rows not in (None, len(vectors)):
        raise ValueError(f"{name} has {len(vectors)} rows for {rows} strings")
    return vectors


def as_strings(values: Iterable[str], name: str) -> list[str]:
    """A list of at least one string, none of them blank."""
    if isinstance(values, str) or not isinstance(values, Iterable):
        raise ValueError(f"{name} must be a list of strings")
    strings = list(values)
    if not strings:
        raise ValueError(f"{name} is empty")
    for index, string in enumerate(strings):
        if not isinstance(string, str) or not string.strip():
            raise ValueError(f"{name}[{index}] must be a text, not {string!r}")
        if len(string) > LONGEST_TEXT:
            raise ValueError(f"{name}[{index}] has more than {LONGEST_TEXT:,} characters")
    return [str(string) for string in strings]


def check_count(value: object, name: str, least: int = 1) -> None:
    if not isinstance(value, Integral) or int(value) < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


def check_choice(value: object, name: str, choices: Collection[object]) -> None:
    if value not in choices:
        raise ValueError(f"{name}: {unknown(value, choices)}")
