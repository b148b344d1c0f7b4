"""What the parsers of typed values give."""

from typing import NamedTuple

Value = str | int | float


class Reading(NamedTuple):
    """A value and the characters that spell it."""

    start: int
    end: int
    value: Value
