"""Choosing among the recogniser's guesses by the language that a document is in."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import cache
from typing import Any

import numpy as np
from babel.core import get_global

from .document import Document

POSSIBLE = 0.002  # a guess that is less likely is no twin, so a foreign name stays
CLOSE = 0.1  # the probability from which a runner-up is weighed against a dictionary
_KANJI, _KANA, _KATAKANA = "[\u4e00-\u9fff]", "[ぁ-ヺー]", "[ァ-ヺー]"
# Shapes that only their neighbours tell apart.
_JAPANESE_TWINS = [
    ("[·•]", "・"),
    (r"(?<=\d)[一ー](?=\d)", "-"),
    ("ヘ(?=[のはと、])", "へ"),
    (f"(?<={_KATAKANA})/(?={_KATAKANA})", "ノ"),
    (f"(?<!{_KATAKANA})ニ(?={_KANJI})|(?<={_KANJI})ニ(?!{_KATAKANA})", "二"),
    (f"(?<={_KANJI})ロ(?!{_KATAKANA})", "口"),
    (rf"(?<!{_KANA})(?<![\dA-Za-z\n])ー(?={_KANJI})", "一"),
    (r"(?<![A-Za-z])[TFテ干亍](?= ?\d{3}[-－−]\d{4}(?![\d-]))", "〒"),
]


def in_language(document: Document, lang: str | None) -> Document:
    """Each recognised character becomes its likeliest guess that the language has, if any."""
    if document.guesses is None or lang is None:
        return document
    script = get_global("likely_subtags").get(lang, "__").split("_")[1]
    characters, guesses = list(document.text), document.guesses.copy()
    for index in np.flatnonzero(guesses[:, 0, 0]).tolist():
        if is_written(characters[index], script):
            continue
        codes, chances = guesses[index]
        for rank, character in enumerate(map(chr, codes.astype(int))):
            if chances[rank] > POSSIBLE and character.strip() and is_written(character, script):
                # It takes the probability of the foreign twins that came before it.
                characters[index] = character
                codes[0], chances[0] = ord(character), chances[: rank + 1].sum()
                break
    for find_mends in [_letters, _dictionary_words, _twins] if script == "Jpan" else [_letters]:
        for index, character in find_mends("".join(characters), guesses):
            characters[index], guesses[index, 0, 0] = character, ord(character)
    return replace(document, text="".join(characters), guesses=guesses)


def _letters(text: str, guesses: np.ndarray) -> Iterator[tuple[int, str]]:
    """A lone 1 or 0 in a word is its runner-up, if that is a letter: Tel for Te1."""
    for match in re.finditer(r"(?<=[A-Za-z]{2})[01](?!\d|[.,/-]\d)", text):
        code, chance = guesses[match.start(), :, 1]
        if chance > POSSIBLE and chr(int(code)) in "lIoO":
            yield match.start(), chr(int(code))


def _twins(text: str, guesses: np.ndarray) -> Iterator[tuple[int, str]]:
    for pattern, twin in _JAPANESE_TWINS:
        yield from (
            (m.start(), twin) for m in re.finditer(pattern, text) if guesses[m.start(), 0, 0]
        )


def _dictionary_words(text: str, guesses: np.ndarray) -> Iterator[tuple[int, str]]:
    """A close runner-up wins if it makes fewer words, or known ones: 購入 for 購人."""
    tokenizer = _dictionary().create()

    def count_words(phrase: str) -> int:
        return sum(1 + word.is_oov() for word in tokenizer.tokenize(phrase))

    for index in np.flatnonzero(guesses[:, 1, 1] > CLOSE).tolist():
        other = chr(int(guesses[index, 0, 1]))
        if re.fullmatch(f"({_KANJI}|{_KANA}){{2}}", text[index] + other):
            before, after = text[max(0, index - 6) : index], text[index + 1 : index + 7]
            ours, theirs = (count_words(before + x + after) for x in (text[index], other))
            if theirs < ours and is_written(other, "Jpan"):
                yield index, other


@cache
def _dictionary() -> Any:
    from sudachipy import Dictionary

    return Dictionary()


@cache
def is_written(character: str, script: str) -> bool:
    name = unicodedata.name(character, "")
    if script == "Jpan":
        return not name.startswith("CJK") or bool(character.encode("cp932", "ignore"))
    if script == "Latn":
        is_wide = unicodedata.east_asian_width(character) in "WF"
        return not is_wide and (name.startswith("LATIN") or not character.isalpha())
    return True
