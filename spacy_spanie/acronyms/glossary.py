"""Pairing each long form with its short form."""

import re
from bisect import bisect_left
from collections.abc import Container
from typing import NamedTuple

from spacy.tokens import Doc

from ..annotations import Mention, mentions, text_of
from ..errors import SpanieError
from ..text import fold
from .rule import first_word

MAX_DISTANCE = 200  # characters between the two forms
_ONLY_PUNCTUATION = re.compile(r"[^\w.。]*")


class Definition(NamedTuple):
    """Both forms as written, on one line, with their character ranges."""

    short: str
    long: str
    short_range: tuple[int, int]
    long_range: tuple[int, int]


def glossary(doc: Doc, short: str = "short", long: str = "long") -> list[Definition]:
    """The distinct definitions in a document whose fields `short` and `long` are filled."""
    require_fields(doc.spans, short, long)
    return definitions(text_of(doc), mentions(doc, [short]), mentions(doc, [long]))


def require_fields(keys: Container[str], *wanted: str) -> None:
    if missing := [key for key in wanted if key not in keys]:
        raise SpanieError(f"A glossary needs the field {missing[0]!r}. Use an acronym model.")


def definitions(text: str, shorts: list[Mention], longs: list[Mention]) -> list[Definition]:
    """The first definition of each spelling."""
    found: dict[tuple[str, str], Definition] = {}
    for pair in pair_forms(text, shorts, longs):
        abbreviation, meaning = (" ".join(text[m.start : m.end].split()) for m in pair)
        definition = Definition(abbreviation, meaning, pair[0][:2], pair[1][:2])
        found.setdefault((fold(abbreviation), fold(meaning).casefold()), definition)
    return list(found.values())


def pair_forms(
    text: str, shorts: list[Mention], longs: list[Mention]
) -> list[tuple[Mention, Mention]]:
    """Two forms pair if the long spells the short, or only punctuation parts them.

    Each is used once. Pairs with both reasons come first, then spelled ones, then the nearest.
    """
    starts = [short.start for short in shorts]
    options = []
    for long in longs:
        first, stop = (
            bisect_left(starts, n) for n in (long.start - MAX_DISTANCE, long.end + MAX_DISTANCE)
        )
        meaning = [fold(text[long.start : long.end])]
        for short in shorts[first:stop]:
            between = text[min(short.end, long.end) : max(short.start, long.start)]
            abbreviation = fold(text[short.start : short.end]).removesuffix("s")
            is_spelled = first_word(abbreviation, meaning) is not None
            is_adjacent = bool(_ONLY_PUNCTUATION.fullmatch(between))
            if is_spelled or is_adjacent:
                is_across_list = not {",", "、", ";"}.isdisjoint(between)
                options.append(
                    (not is_spelled, not is_adjacent, is_across_list, len(between), long, short)
                )
    pairs, used = [], set()
    for *_, long, short in sorted(options):
        if short not in used and long not in used:
            pairs.append((short, long))
            used |= {short, long}
    return sorted(pairs, key=lambda pair: pair[1])
