"""Phone numbers, as the digits that are dialled. Patterns expect folded text."""

import re
from collections.abc import Iterator

from ..schema import Schema
from .reading import Reading

_EXTENSION = re.compile(
    r"(?:内線?|(?<![a-z])(?:extension|ext|x))[\s.:)番号]*\d+(?:[,、・]\d+)*", re.I
)
_GROUPS = re.compile(r"\+?(?:\d{2,5}\s?/\s?(?=\d{3}))?\d+(?:[\s.()ー-]{1,4}\d+)*", re.ASCII)
_OTHER_ENDING = re.compile(r"\s?(?:[/,、・]|又は|or)\s?(\d{4})(?![\d\-‐−―ー])", re.ASCII)
_ELEVEN_DIGITS = re.compile("0[256789]0|1")  # Japan's mobile and IP numbers; America's, with 1


def read_phones(text: str, schema: Schema) -> Iterator[Reading]:
    text = _EXTENSION.sub(lambda match: "_" * len(match[0]), text)
    text = re.sub(r"(?<=\d)\s?\(0\)", lambda match: " " * len(match[0]), text)  # +81 (0)3
    for run in _GROUPS.finditer(text):
        groups = list(re.compile(r"\+?[0-9]+").finditer(text, *run.span()))
        while groups:
            count = _count_first_number(text, groups)
            number = "".join(group[0] for group in groups[:count])
            start, end = groups[0].start(), groups[count - 1].end()
            groups = groups[count:]
            if 6 <= len(number) <= 16:
                yield Reading(start, end, number)
                while other := _OTHER_ENDING.match(text, end):  # 03-1234-5678/5679
                    yield Reading(*other.span(1), number[:-4] + other[1])
                    end = other.end()


def _count_first_number(text: str, groups: list[re.Match]) -> int:
    """A number ends at a space once it is complete and enough digits remain for another."""
    digits = "".join(group[0] for group in groups[:32])
    complete = 11 if _ELEVEN_DIGITS.match(digits) or digits[0] == "+" else 10
    length = 0
    for count, group in enumerate(groups[:32], start=1):
        length += len(group[0])
        is_spaced = re.search(r"[\s(]", text[group.end() : group.end() + 2])
        if length >= complete and is_spaced and (len(digits) - length >= 9 or digits[0] == "0"):
            return count
    return len(groups)
