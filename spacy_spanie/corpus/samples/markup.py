"""Answers marked inside generated text, and the random choices that generators share."""

import re
from random import Random

from ...annotations import Mention
from ..labelled import Labelled

_MARK = re.compile(r"⟦([^|]*)\||⟧")
_CHOICE = re.compile(r"\{([^{}]*)\}")


def mark(text: str, *keys: str) -> str:
    """Mark `text` as an answer to these fields. A key that starts with ? is unsure."""
    return f"⟦{','.join(keys)}|{text}⟧" if keys and text else text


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
        for key in keys:
            target = record.unsure if key.startswith("?") else record.mentions
            target.append(Mention(start, len(record.text), key.lstrip("?")))
    record.text += marked[position:]
    return record


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def say(self, template: str) -> str:
        """Resolve each {a/b/c} to one of its choices, inner ones first."""
        while _CHOICE.search(template):
            template = _CHOICE.sub(lambda match: self.choice(match[1].split("/")), template)
        return template

    def word(self, words: str) -> str:
        """One of the space-separated `words`, resolved."""
        return self.say(self.choice(words.split()))

    def digits(self, count: int) -> str:
        return "".join(self.choices("0123456789", k=count))
