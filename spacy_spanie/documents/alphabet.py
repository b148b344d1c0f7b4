"""Choosing among the recogniser's guesses by the language that a document is in."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

import numpy as np
from babel.core import get_global

from .document import Document

_KANJI, _KATAKANA = "[\u4e00-\u9fff]", "[ァ-ヺー]"
# Shapes that only their neighbours tell apart.
_JAPANESE_TWINS = [
    ("[·•]", "・"),
    (f"(?<={_KATAKANA})/(?={_KATAKANA})", "ノ"),
    (f"(?<!{_KATAKANA})ニ(?={_KANJI})|(?<={_KANJI})ニ(?!{_KATAKANA})", "二"),
]


def in_language(document: Document, lang: str | None) -> Document:
    """Each recognised character becomes its likeliest guess that the language has, if any."""
    if document.guesses is None or lang is None:
        return document
    script = get_global("likely_subtags").get(lang, "__").split("_")[1]
    rows = np.flatnonzero(document.guesses[:, 0, 0])
    guesses = document.guesses.copy()
    codes = guesses[rows, 0].astype(int).tolist()
    is_known = np.array([[_is_written(chr(code), script) for code in row] for row in codes])
    order = np.argsort(~is_known, axis=1, kind="stable")
    guesses[rows] = np.take_along_axis(guesses[rows], order[:, None], axis=2)
    # A foreign twin's probability goes to the guess that replaces it.
    guesses[rows, 1, 0] += (document.guesses[rows, 1] * ~is_known.cumsum(axis=1).astype(bool)).sum(
        axis=1
    ) * is_known.any(axis=1)
    characters = list(document.text)
    for row, code in zip(rows, guesses[rows, 0, 0].astype(int), strict=True):
        characters[row] = chr(code)
    for pattern, twin in _JAPANESE_TWINS if script == "Jpan" else ():
        for match in re.finditer(pattern, "".join(characters)):
            if guesses[match.start(), 0, 0]:
                characters[match.start()] = twin
    return replace(document, text="".join(characters), guesses=guesses)


@cache
def _is_written(character: str, script: str) -> bool:
    if character.isspace():  # a space has no place, so it takes that of no other character
        return character == " "
    name = unicodedata.name(character, "")
    if script == "Jpan":
        return not name.startswith("CJK") or bool(character.encode("cp932", "ignore"))
    if script == "Latn":
        is_wide = unicodedata.east_asian_width(character) in "WF"
        return not is_wide and (name.startswith("LATIN") or not character.isalpha())
    return True
