"""The steps of an ordered scale that a text names, such as the grades in `B or above`."""

import re
from collections.abc import Sequence

from ..text import fold

_BETWEEN = re.compile(r"[^、,]*?(?:[~〜–-]|から|\bto\b|\bthrough\b)[^、,]*")
_OR_BETTER = re.compile(r"以上|\b(?:or|and) (?:above|higher|better|up)\b")
_OR_WORSE = re.compile(r"以下|\b(?:or|and) (?:below|lower|worse|under)\b")


def read_scale(text: str, scale: Sequence[str]) -> list[str]:
    """`scale` starts with its highest step, and so does the result."""
    steps, text = [fold(step) for step in scale], fold(text)
    names = "|".join(map(re.escape, sorted(steps, key=len, reverse=True)))
    # Capitals may stand in a row, as in ABC, but not in another word or before a figure.
    runs = re.finditer(rf"(?<![A-Za-z\d])(?:{names})+(?![A-Za-z\d])", text)
    found = [own for run in runs for own in re.compile(names).finditer(text, *run.span())]
    named: set[int] = set()
    for own, following in zip(found, [*found[1:], None], strict=False):
        index, after = steps.index(own[0]), text[own.end() : following and following.start()]
        reach = index
        if _OR_BETTER.search(after):
            reach = 0
        elif _OR_WORSE.search(after):
            reach = len(steps) - 1
        elif following and _BETWEEN.fullmatch(after):
            reach = steps.index(following[0])
        named.update(range(min(index, reach), max(index, reach) + 1))
    if _OR_BETTER.search(text) and _OR_WORSE.search(text) and len(found) == 2:  # C以上B以下
        first, last = sorted(steps.index(own[0]) for own in found)
        named = set(range(first, last + 1))
    return [scale[index] for index in sorted(named)]
