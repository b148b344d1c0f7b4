"""The generators' notation: phrases with choices and slots, and answers marked in the text."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from random import Random

import yaml

from ...annotations import Mention
from ..labelled import Labelled

Slot = str | Callable[[], str]

_MARK = re.compile(r"⟦([^|]*)\||⟧")
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<(\w+)>")
_PHRASE = re.compile(r"(?:(\d+)× ?)?(.*)")


def mark(text: str, *keys: str) -> str:
    """Mark `text` as an answer to these fields. A key that starts with ? is unsure."""
    return f"⟦{','.join(keys)}|{text}⟧" if keys and text else text


def unmarked(marked: str) -> str:
    return _MARK.sub("", marked)


def parse(source: str, marked: str) -> Labelled:
    """The plain text and its answers. Marks may nest."""
    record = Labelled(source, "", [])
    opened: list[tuple[int, list[str]]] = []
    position = 0
    for match in _MARK.finditer(marked):
        record.text += marked[position : match.start()]
        position = match.end()
        if match[1] is not None:
            opened.append((len(record.text), match[1].split(",")))
            continue
        start, keys = opened.pop()
        for key in filter(None, keys):
            target = record.unsure if key.startswith("?") else record.mentions
            target.append(Mention(start, len(record.text), key.lstrip("?")))
    record.text += marked[position:]
    return record


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def say(self, template: str) -> str:
        """Resolve each {a/b/c} to one of its choices, inner ones first."""
        while "{" in template:
            template = _CHOICE.sub(lambda match: self.choice(match[1].split("/")), template)
        return template

    def word(self, words: str) -> str:
        """One of the space-separated `words`, resolved."""
        return self.say(self.choice(words.split()))

    def digits(self, count: int) -> str:
        return "".join(self.choices("0123456789", k=count))


class Writer:
    """Expands templates.

    {a/b} is a or b, and ¶ a line break. <name> is one of the writer's slots, or else a line from
    that list in the `phrases` folder. A line that starts with 3× is three times as likely.
    """

    def __init__(self, dice: Dice, **slots: Slot):
        self.dice = dice
        self.slots = slots

    def __call__(self, template: str) -> str:
        return _SLOT.sub(self._expand, self.dice.say(template)).replace("¶", "\n")

    def given(self, **slots: Slot) -> Writer:
        return Writer(self.dice, **self.slots | slots)

    def _expand(self, match: re.Match) -> str:
        if (slot := self.slots.get(match[1])) is None:
            slot = self.dice.choice(phrases()[match[1]])
        return self(slot() if callable(slot) else slot)


@cache
def phrases() -> dict[str, list[str]]:
    files = sorted(Path(__file__).with_name("phrases").glob("*.yml"))
    lists = (pair for file in files for pair in yaml.safe_load(file.read_bytes()).items())
    return {
        name: [
            phrase
            for weight, phrase in (_PHRASE.findall(line)[0] for line in lines.splitlines())
            for _ in range(int(weight or 1))
        ]
        for name, lines in lists
    }
