"""Choosing among the recogniser's guesses by the language that a document is in."""

import re
import unicodedata
from dataclasses import replace
from functools import cache

import numpy as np
from babel.core import get_global

from .document import Document

_KANJI, _KANA, _KATAKANA = "[\u4e00-\u9fff]", "[ぁ-ヺー]", "[ァ-ヺー]"
# Shapes that only their neighbours tell apart.
_JAPANESE_TWINS = [
    ("[·•]", "・"),
    (f"(?<={_KATAKANA})/(?={_KATAKANA})", "ノ"),
    (f"(?<!{_KATAKANA})ニ(?={_KANJI})|(?<={_KANJI})ニ(?!{_KATAKANA})", "二"),
    (f"(?<={_KANJI})ロ(?!{_KATAKANA})", "口"),
    (rf"(?<!{_KANA})(?<![\dA-Za-z\n])ー(?={_KANJI})", "一"),
    (r"(?<![A-Za-z])[Tテ干亍](?= ?\d{3}[-－−]\d{4}(?![\d-]))", "〒"),
]


def in_language(document: Document, lang: str | None) -> Document:
    """Each recognised character becomes its likeliest guess that the language has, if any."""
    if document.guesses is None or lang is None:
        return document
    script = get_global("likely_subtags").get(lang, "__").split("_")[1]
    characters, guesses = list(document.text), document.guesses.copy()
    for index in np.flatnonzero(guesses[:, 0, 0]).tolist():
        if _is_written(characters[index], script):
            continue
        codes, chances = guesses[index]
        for rank, character in enumerate(map(chr, codes.astype(int))):
            if character.strip() and _is_written(character, script):
                # It takes the probability of the foreign twins that came before it.
                characters[index] = character
                codes[0], chances[0] = ord(character), chances[: rank + 1].sum()
                break
    for pattern, twin in _JAPANESE_TWINS if script == "Jpan" else ():
        for match in re.finditer(pattern, "".join(characters)):
            if guesses[match.start(), 0, 0]:
                characters[match.start()], guesses[match.start(), 0, 0] = twin, ord(twin)
    return replace(document, text="".join(characters), guesses=guesses)


@cache
def _is_written(character: str, script: str) -> bool:
    name = unicodedata.name(character, "")
    if script == "Jpan":
        return not name.startswith("CJK") or bool(character.encode("cp932", "ignore"))
    if script == "Latn":
        is_wide = unicodedata.east_asian_width(character) in "WF"
        return not is_wide and (name.startswith("LATIN") or not character.isalpha())
    return True
