"""Users' names, made fit to show."""

import re
from collections.abc import Iterable
from textwrap import shorten

Rows = list[tuple[str, str]]

# Controls steer a terminal and are illegal in XML; the bidirectional ones reorder the text that follows a name.
_NOT_TEXT = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def plain(text: str) -> str:
    """One line of visible characters."""
    return _NOT_TEXT.sub(" ", text)


def some(numbers: Iterable[int]) -> str:
    """As many of the numbers as fit on a line."""
    words = list(map(str, numbers))
    return shorten(", ".join(words), 90, placeholder=f" … ({len(words)} in all)")


def figure(value: float, digits: int = 4) -> str:
    """Rounded, with no exponent at everyday sizes: 200000 rather than 2e+05."""
    return f"{float(f'{value:.{digits}g}') + 0.0:.{max(digits, 7)}g}"


def aligned(rows: Rows) -> str:
    return "\n".join(f"{label:<14}{text}" for label, text in rows)
