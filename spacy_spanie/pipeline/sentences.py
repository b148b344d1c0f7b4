"""Cutting prose into sentences, and parting each from the number and heading before it."""

import re
from collections.abc import Iterator
from typing import NamedTuple

MAX_CHARS = 2000  # a longer run, such as a table, is cut at a space
MAX_HEADING_CHARS = 120

_ABBREVIATIONS = ("Inc", "Ltd", "Co", "Corp", "No", "Mr", "Mrs", "Ms", "Dr", "St", r"\w\.[^\W\d]")
_STOP = "".join(rf"(?<!\b{word}\.)" for word in _ABBREVIATIONS)
_BREAK = re.compile(rf"([.?!]{_STOP}[\"”’)]?(?=\s)|。|\n[^\S\n]*+\n)\s*+", re.IGNORECASE)
_PIECE = re.compile(rf"\S.{{0,{MAX_CHARS}}}(?<=\S)(?!\S)|\S{{1,{MAX_CHARS}}}", re.DOTALL)
_NUMBER = r"(?:\d++(?:\.\d++)++\.?|\d++[.)]|\(?(?:\w|[ivx]++|\d\d)\)|[A-Za-z]\.(?=\s)|[-·•])"
_ITEM = re.compile(_NUMBER)
_NUMBERS = re.compile(rf"(?:{_NUMBER}\s*+)*+")
# Capitalised words, with short ones between them, up to a number, a colon, a dash or a wide gap.
_WORD = r"(?:[^\sa-z]\S*?|[a-z]{1,4})"
_HEADING = re.compile(
    rf"[^\sa-z]\S*?(?:\s{{1,2}}{_WORD})*?(?::\s++|\s{{3,}}+|\s++(?={_NUMBER}))(?:{_NUMBER}\s*+)*+(?=[A-Z\"])"
)


class Sentence(NamedTuple):
    """Offsets in characters."""

    lead: int  # where its number or heading starts
    start: int
    end: int


def sentences_of(text: str) -> Iterator[Sentence]:
    for first, stop in _stretches(text):
        for piece in _PIECE.finditer(text, first, stop):
            lead, end = piece.span()
            yield Sentence(lead, _after_lead(text, lead, end), end)


def _stretches(text: str) -> Iterator[tuple[int, int]]:
    """A sentence runs on over a full stop or an empty line if a small letter follows."""
    start = 0
    for match in _BREAK.finditer(text):
        if not text[match.end() : match.end() + 1].islower() or _ITEM.match(text, match.end()):
            yield start, match.end(1)
            start = match.end()
    yield start, len(text)


def _after_lead(text: str, start: int, end: int) -> int:
    limit = min(end, start + MAX_HEADING_CHARS)
    numbers = _NUMBERS.match(text, start, limit)
    after = numbers.end() if numbers else start
    if heading := _HEADING.match(text, after, limit):
        after = heading.end()
    return after if after < limit else start
