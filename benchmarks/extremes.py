"""Texts of one length and very different shapes."""

from collections.abc import Callable
from itertools import cycle
from random import Random

ORDINARY = "ordinary"


def extreme_texts(ordinary: list[str], lang: str, length: int) -> dict[str, str]:
    """The first is the `ordinary` documents end to end. Dates and digits do not repeat."""
    rng, documents = Random(0), cycle(ordinary)
    form = "{}年{}月{}日 " if lang == "ja" else "{1}/{2}/{0} "

    def date() -> str:
        return form.format(rng.randint(1990, 2030), rng.randint(1, 12), rng.randint(1, 28))

    def filled(draw: Callable[[], str]) -> str:
        parts, count = [], 0
        while count < length:
            parts.append(part := draw())
            count += len(part)
        return "".join(parts)[:length]

    return {
        ORDINARY: filled(lambda: next(documents)),
        "no whitespace": filled(lambda: "".join(next(documents).split())),
        "dates": filled(date),
        "digits": filled(lambda: str(rng.getrandbits(64))),
        "one kana": "あ" * length,
        "one mark": "(" * length,
        "newlines": "\n" * (length - 1) + "a",
    }
