"""Numbers and lists as they are read."""

import math
from collections.abc import Callable, Iterable, Sequence

UNDEFINED = "undefined"


def signed(value: float, digits: int = 3) -> str:
    """A correlation, or a difference of two.

    >>> signed(-0.25), signed(math.nan)
    ('−0.250', 'undefined')
    """
    return UNDEFINED if math.isnan(value) else f"{value:+z.{digits}f}".replace("-", "−")


def amount(value: float) -> str:
    if math.isnan(value):
        return UNDEFINED
    return f"{value:,.2f}" if 0.1 <= value < 1e6 or not value else f"{value:.3g}"


def percent(value: float) -> str:
    return UNDEFINED if math.isnan(value) else f"{100 * value:.2f}"


def count(value: float) -> str:
    return "" if math.isnan(value) else f"{value:,.0f}"


def span(values: Iterable[float]) -> str:
    """The range of some counts.

    >>> span([2000, 1998]), span([5, 5])
    ('1,998 to 2,000', '5')
    """
    ordered = sorted(values)
    return " to ".join(dict.fromkeys(map(count, (ordered[0], ordered[-1]))))


def interval(low: float, high: float, show: Callable[[float], str] = signed) -> str:
    return "no interval" if math.isnan(low + high) else f"[{show(low)}, {show(high)}]"


def listing(names: Sequence[str], most: int = 10) -> str:
    """At most so many names.

    >>> listing("abc"), listing("abcde", 2)
    ('a, b and c', 'a, b and 3 more')
    """
    shown = [*names[:most], *[f"{len(names) - most} more"] * (len(names) > most)]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def visible(text: str) -> str:
    r"""Spell out the characters that a page would drop or obey.

    >>> print(visible("a\x00\n語"))
    a\x00\n語
    """
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in text)
