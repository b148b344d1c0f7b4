"""What spelling says about a sentence's acronyms, as one category a word for each clue."""

import re
from collections.abc import Callable, Sequence
from itertools import takewhile
from typing import NamedTuple

from ..decoding.tags import Scheme
from .rule import first_word, letters_of, match_acronyms, window_for

Words = Sequence[str]
NEIGHBOURS = ("the", "a", "called", "mean", "of", "or", "and", "(", ")", "-", ",", ":", '"')
MINOR_WORDS = frozenset(
    ("a", "an", "and", "by", "for", "from", "in", "of", "on", "the", "to", "with")
)
MAX_OFFSET = 4
_PASSED = "[-/'&A-Z]{0,3}"  # in `_initial`'s alphabet


class Clue(NamedTuple):
    n_categories: int
    categorise: Callable[[Words], list[int]]


def _each(n_categories: int, categorise: Callable[[str], int]) -> Clue:
    return Clue(n_categories, lambda words: [categorise(word) for word in words])


def _case(word: str) -> int:
    return [word.isupper(), word.islower(), word.istitle(), True].index(True)


def _kind(word: str) -> int:
    """Punctuation, non-English, English letters, or a mixture."""
    return [not letters_of(word), not word.isascii(), word.isalpha(), True].index(True)


def _rule_tags(words: Words) -> list[int]:
    return Scheme(2, shared=True).encode(match_acronyms(words), len(words))[:, 0].tolist()


def _neighbours(words: Words) -> list[int]:
    return [NEIGHBOURS.index(w) + 1 if w in NEIGHBOURS else 0 for w in map(str.lower, words)]


def _is_shortened(word: str) -> bool:
    return word.isalnum() and sum(map(str.isupper, word)) >= 2


def _shortened_letters(words: Words) -> list[int]:
    """Is the word a short form, or its first letter in one?"""
    letters = set("".join(filter(_is_shortened, words)).lower())
    return [2 if _is_shortened(word) else word[0].lower() in letters for word in words]


def _shortened_places(words: Words) -> list[int]:
    """Is the word a short form, or does its first letter begin one, continue one, or both?"""
    shorts = [word.lower() for word in words if _is_shortened(word)]
    first, later = {s[0] for s in shorts}, {letter for s in shorts for letter in s[1:]}
    return [
        4 if _is_shortened(word) else (word[0].lower() in first) + 2 * (word[0].lower() in later)
        for word in words
    ]


# The acronym paper's feature families, less part of speech. The last one has two clues.
PAPER_CLUES = (
    _each(16, lambda word: min(len(word), 16) - 1),
    _each(4, _case),
    _each(4, _kind),
    _each(2, lambda word: bool(re.fullmatch(r"\d.*[A-Za-z]", word))),
    Clue(5, _rule_tags),
    Clue(len(NEIGHBOURS) + 1, lambda words: [0, *_neighbours(words)][:-1]),
    Clue(len(NEIGHBOURS) + 1, lambda words: [*_neighbours(words), 0][1:]),
    Clue(3, _shortened_letters),
    Clue(5, _shortened_places),
)


def _capitals(word: str) -> str:
    """The letters that a long form's words should start with: ResNets gives rn."""
    return "".join(filter(str.isupper, word)).lower() or letters_of(word)


def _is_major(word: str) -> bool:
    return any(map(str.isalnum, word)) and word.lower() not in MINOR_WORDS


def _mark(tags: list[int], start: int, stop: int) -> None:
    """1 begins a run of words, 2 continues it and 3 ends it."""
    tags[start:stop] = [1, *[2] * (stop - start - 2), 3][: stop - start]


def _initial(word: str) -> str:
    """Lower case for a major word, a capital for a minor one, and a space for a break."""
    if _is_major(word):
        return letters_of(word)[0]
    return word[0].upper() if word.isalpha() or word[0] in "-/'&" else " "


def _spelled_out(words: Words) -> list[int]:
    """Runs of words, anywhere, whose initials spell a short form; 4 for that short form."""
    tags, initials = [0] * len(words), "".join(map(_initial, words))
    spelled = set()
    for short in dict.fromkeys(filter(_is_shortened, words)):
        if (letters := _capitals(short)).isascii() and len(letters) <= 12:
            # Minor words and hyphens may be passed over. Atomic groups keep the search linear.
            later = (f"(?>{_PASSED}{c}|{_PASSED}?{c.upper()})" for c in letters[1:])
            pattern = f"[{letters[0]}{letters[0].upper()}]" + "".join(later)
            for match in re.finditer(pattern, initials):
                if short not in words[match.start() : match.end()]:
                    _mark(tags, *match.span())
                    spelled.add(short)
    return [4 if word in spelled else tag for word, tag in zip(words, tags, strict=True)]


def _bracketed(words: Words) -> list[tuple[str, list[int]]]:
    """Each word that may be a short form after "(", with the positions before it, nearest first."""

    def before(i: int, short: str) -> list[int]:
        window = range(i - 1, max(-1, i - 3 - window_for(short)), -1)
        return list(takewhile(lambda j: words[j] != ")", window))

    return [
        (word, before(i, word))
        for i, word in enumerate(words[1:])
        if words[i] == "(" and len(word) <= 15 and any(map(str.isalpha, word))
        if not word.islower() or words[i + 2 : i + 3] == [")"]
    ]


def _offset_from_start(words: Words) -> list[int]:
    """How far a word lies from where the long form would start, given one word a capital."""
    tags = [0] * len(words)
    for short, before in _bracketed(words):
        offset = -len(_capitals(short))
        for i in before:
            offset += _is_major(words[i])
            tags[i] = 1 + MAX_OFFSET + max(-MAX_OFFSET, min(MAX_OFFSET, offset))
    return tags


def _letters_follow(words: Words) -> list[int]:
    """Before a bracket: 1 starts with a letter of the short form, 2 with its first; 3 spells it."""
    tags = [0] * len(words)
    for short, before in _bracketed(words):
        short = short.removesuffix("s") or short
        letters = letters_of(short)
        for i in before:
            initial = words[i][0].lower()
            tags[i] = (initial in letters) + (initial == letters[:1])
            if tags[i] == 2:
                tags[i] += first_word(short, [" ".join(words[i : before[0] + 1])]) is not None
    return tags


def _repeats(words: Words) -> list[int]:
    """Is this short form alone, or the first or a later one of its spelling?"""
    places: dict[str, list[int]] = {}
    for i, word in enumerate(words):
        places.setdefault(word, []).append(i)
    return [
        1 + (len(places[word]) > 1) + (places[word][0] < i) if _is_shortened(word) else 0
        for i, word in enumerate(words)
    ]


ALIGNMENT_CLUES = (
    Clue(5, _spelled_out),
    Clue(2 * MAX_OFFSET + 2, _offset_from_start),
    Clue(4, _letters_follow),
    Clue(4, _repeats),
)
