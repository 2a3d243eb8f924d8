"""Strings with their vectors: what a model gives, and what a probe reads."""

from dataclasses import dataclass, field

from embedscope.checks import Array


@dataclass(frozen=True, eq=False)
class Vocabulary:
    """Row i of `vectors` belongs to `strings[i]`. A string may repeat, as `a` and `##a` do.

    `left_out` counts, by reason, the entries of the source that are not among them.
    """

    strings: list[str]
    vectors: Array
    left_out: dict[str, int] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"Vocabulary({len(self.strings):,} strings, {self.vectors.shape[1]:,} dimensions)"
