"""Phone numbers, as the digits that are dialled. Patterns expect simplified text."""

import re
from collections.abc import Iterator

from ..schema import Schema
from .reading import FLAGS, Doubt, Reading

_EXTENSION = re.compile(
    r"(?:内線?|(?<![a-z])(?:extension|extn?|x))[\s.:)番号]*+\d+(?:[,、・]\d+)*", FLAGS
)
_GROUPS = re.compile(
    r"(?:\+\s?\d{1,3}[\s)-]{1,5}|\+)?(?:\d{2,5}\s?/\s?(?=\d\d))?\d+(?:[\s.()ー-]{1,4}\d+)*", FLAGS
)
_OTHER_ENDING = re.compile(r"\s?(?:[/,、・]|又は|or)\s?(\d{4})(?![\dー-])", FLAGS)
_ELEVEN_DIGITS = re.compile("0[256789]0|1")  # Japan's mobile and IP numbers; America's, with 1
_DATE = re.compile(r"(?:19|20)\d\d([./-])[01]\d\1[0-3]\d|[0-3]\d([./-])[0-3]\d\2(?:19|20)\d\d")
_DIGITS = re.compile("[0-9]+")
MOST_GROUPS = 32


def read_phones(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    text = _EXTENSION.sub(lambda match: "_" * len(match[0]), text)
    text = re.sub(r"(?<=\d)\s?\(0\)", lambda match: " " * len(match[0]), text)  # +81 (0)3
    for run in _GROUPS.finditer(text):
        groups, first = list(_DIGITS.finditer(text, *run.span())), 0
        while first < len(groups):
            rest = groups[first : first + MOST_GROUPS]
            if first == 0 and run[0][0] == "+":
                start, (count, number) = run.start(), _international(text, rest)
            else:
                start, count = rest[0].start(), _count_first_number(text, rest)
                number = "".join(group[0] for group in rest[:count])
            first, end = first + count, rest[count - 1].end()
            start -= text[start - 1 : start] == "(" and ")" in text[start:end]
            if not number:
                yield Doubt(start, end, "is no possible number in its country")
            elif 6 <= len(number) <= 16 and not _DATE.fullmatch(text, start, end):
                yield Reading(start, end, number)
                while other := _OTHER_ENDING.match(text, end):  # 03-1234-5678/5679
                    yield Reading(*other.span(1), number[:-4] + other[1])
                    end = other.end()


def _international(text: str, groups: list[re.Match]) -> tuple[int, str]:
    """How many groups make the number after a +, and that number. It is "" if none can."""
    import phonenumbers

    for count in range(min(len(groups), 16), 0, -1):
        if count < len(groups) and not _is_spaced(text, groups[count - 1].end()):
            continue
        try:
            number = phonenumbers.parse("+" + "".join(group[0] for group in groups[:count]))
        except phonenumbers.NumberParseException:
            continue
        is_all = count == len(groups) <= _count_first_number(text, groups)
        length = phonenumbers.is_possible_number_with_reason(number)
        is_possible = length == phonenumbers.ValidationResult.IS_POSSIBLE
        if phonenumbers.is_valid_number(number) or (is_all and is_possible):
            return count, phonenumbers.format_number(number, phonenumbers.PhoneNumberFormat.E164)
    return len(groups), ""


def _count_first_number(text: str, groups: list[re.Match]) -> int:
    """A complete number ends at a space, if another follows or its own groups have no spaces."""
    digits = "".join(group[0] for group in groups)
    complete = 11 if _ELEVEN_DIGITS.match(digits) else 10
    length, is_tight = 0, True
    for count, group in enumerate(groups, start=1):
        length += len(group[0])
        after = text[group.end() : group.end() + 4]
        is_apart = is_tight or len(digits) - length >= 9 or "(" in after or "\n" in after
        if length >= complete and _is_spaced(text, group.end()) and is_apart:
            return count
        is_tight = not re.match(r" +\d", after)
    return len(groups)


def _is_spaced(text: str, position: int) -> bool:
    return bool(re.match(r"[.)]?[\s(]", text[position : position + 2]))
