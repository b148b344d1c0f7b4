"""Augmentation for any schema: the same answers in other layouts, and other answers in place."""

import re
from collections.abc import Mapping
from itertools import accumulate
from random import Random

from ..annotations import Answer, Mention, is_everywhere
from ..text import UNSPACED
from .labelled import Labelled

# A character's replacement, by offset. An empty one deletes it.
Edits = dict[int, str]

_SPREAD = re.compile(f"[{UNSPACED}](?=[{UNSPACED}0-9])|[0-9](?=[{UNSPACED}])")
# What OCR often makes of a character.
_MISREAD = dict(zip("0〇1l二ー口力・", "OOlIニ一ロカ·", strict=True)) | dict.fromkeys("〒○※ 　", "")
_UNBROKEN = re.compile(r"\d\d|[A-Za-z]{2}")


def augment(record: Labelled, values: Mapping[str, list[str]], rng: Random) -> Labelled:
    """A random variant. `values` holds each field's answers in other documents."""
    if rng.random() < 0.5:
        record = apply_edits(record, _swap_values(record, values, rng))
    if rng.random() < 0.5:
        record = apply_edits(record, _drop_lines(record, rng))
    if rng.random() < 0.4:
        record = wrap_lines(record, rng.randint(32, 46))
    edits = _shuffle_digits(record.text, rng)
    if rng.random() < 0.15:
        edits |= _space_out(record.text, rng)
    if rng.random() < 0.15:
        edits |= {match.start(): " " for match in re.finditer("\n", record.text)}
    if rng.random() < 0.1:
        edits |= misread(record, rng)
    return apply_edits(record, edits)


def apply_edits(record: Labelled, edits: Edits) -> Labelled:
    """The edited text, with each answer moved along and trimmed."""
    parts = list(record.text)
    for offset, replacement in edits.items():
        parts[offset] = replacement
    text = "".join(parts)
    offsets = [0, *accumulate(map(len, parts))]

    def move(old: list[Mention]) -> list[Mention]:
        moved = []
        for start, end, key in old:
            inner = text[offsets[start] : offsets[end]]
            first = offsets[end] - len(inner.lstrip())
            if inner.strip():
                moved.append(Mention(first, first + len(inner.strip()), key))
        return moved

    def move_answer(answer: Answer) -> Answer:
        places = [(start, end) for start, end, _ in move([Mention(*p, "") for p in answer.places])]
        return Answer(text[slice(*places[0])] if places else answer.value, places)

    answers = record.answers and {k: [*map(move_answer, own)] for k, own in record.answers.items()}
    found, unsure = move(record.mentions), move(record.unsure)
    return Labelled(record.source, text, found, unsure, answers=answers, cats=record.cats)


def wrap_lines(record: Labelled, width: int) -> Labelled:
    """Break long lines as a page does, even within an answer, but not in a number or Latin word."""
    text = record.text
    edits = {
        offset: text[offset] + "\n"
        for line in re.finditer(".+", text)
        for offset in range(line.start() + width, line.end() - 1, width)
        if not _UNBROKEN.match(text, offset)
    }
    return apply_edits(record, edits)


def _swap_values(record: Labelled, values: Mapping[str, list[str]], rng: Random) -> Edits:
    """Swap the only answer of a field, if no other answer partly overlaps it."""
    edits: Edits = {}
    others = record.mentions + [m for m in record.unsure if not is_everywhere(m, record.text)]
    for start, end, key in record.mentions:
        is_only = sum(other.key == key for other in others) == 1
        is_alone = sum(other.start < end and start < other.end for other in others) == 1
        if is_only and is_alone and values.get(key) and rng.random() < 0.5:
            edits |= dict.fromkeys(range(start, end), "") | {start: rng.choice(values[key])}
    return edits


def _drop_lines(record: Labelled, rng: Random) -> Edits:
    """Drop some lines that neither hold an answer nor stand just above one."""
    edits: Edits = {}
    for line in re.finditer(r".*\n", record.text):
        start, end = line.span()
        if rng.random() < 0.15 and not any(
            mention.start < end + 60 and start < mention.end for mention in record.mentions
        ):
            edits |= dict.fromkeys(range(start, end), "")
    return edits


def _shuffle_digits(text: str, rng: Random) -> Edits:
    """Relabel the digits 1 to 9, so that a document cannot be known by its numbers."""
    digits = dict(zip(range(1, 10), rng.sample("123456789", 9), strict=True))
    return {match.start(): digits[int(match[0])] for match in re.finditer("[1-9１-９]", text)}


def misread(record: Labelled, rng: Random) -> Edits:
    """OCR's slips in the text around the answers."""
    answers = {offset for start, end, _ in record.mentions for offset in range(start, end)}
    return {
        offset: _MISREAD[character]
        for offset, character in enumerate(record.text)
        if character in _MISREAD and offset not in answers and rng.random() < 0.2
    }


def _space_out(text: str, rng: Random) -> Edits:
    """Justify some lines as PDFs do: 納 入 期 間."""
    edits: Edits = {}
    for line in re.finditer(r".+", text):
        if rng.random() < 0.3:
            for match in _SPREAD.finditer(text, *line.span()):
                if rng.random() < 0.7:
                    edits[match.start()] = match[0] + " "
    return edits
