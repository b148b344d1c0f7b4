"""What the readers of typed values take and give."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

from ..text import fold

Value = str | int | float
Range = tuple[int, int]
FLAGS = re.IGNORECASE | re.ASCII  # ASCII, so that a word may touch Japanese text
_ALIKE = (
    dict.fromkeys("‐‑‒–—―−﹣", "-")
    | dict.fromkeys("’‘ʼ´`", "'")
    | dict.fromkeys("\u200b\u200e\u200f\u061c\u202a\u202b\u202c\u2066\u2067\u2069", "\v")
    | {"〜": "~", "⁄": "/", "٫": ".", "٬": ",", "،": ",", "٪": "%"}
)


class Reading(NamedTuple):
    """A value and the characters that spell it."""

    start: int
    end: int
    value: Value


class Doubt(NamedTuple):
    """Characters that give no value, and why."""

    start: int
    end: int
    why: str


@lru_cache(maxsize=4)  # a record types one text many times
def simplify(text: str) -> str:
    """The text that patterns expect: one spelling of each digit, dash and apostrophe.

    Offsets hold. A mark without width becomes \\v, which patterns take for a space.
    """
    if text.isascii():
        return text
    return text.translate({ord(character): _simplest(character) for character in set(text)})


def zones(cue: re.Pattern, text: str, reach: int) -> Iterator[Range]:
    """The stretches within `reach` of a cue, so that slow patterns can skip the rest."""
    start = end = 0
    for match in cue.finditer(text):
        if match.start() - reach > end:
            if end:
                yield start, end
            start = match.start() - reach
        end = match.end() + reach
    if end:
        yield start, min(end, len(text))


@cache
def _simplest(character: str) -> str:
    if character.isdecimal():
        return str(int(character))
    folded = fold(character)
    if len(folded) > 1 or unicodedata.category(character) == "No":  # ² and ① are no digits
        folded = character
    return _ALIKE.get(folded, folded)
