"""How a sheet spells the values of a text field, where the documents spell them otherwise."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Self

from rapidfuzz import process
from rapidfuzz.distance import OSA, Levenshtein
from spacy.tokens import Doc

from ..annotations import answers_of, text_of
from ..schema import Schema
from ..text import UNSPACED, fold, letters_and_digits, squeeze
from ..values.matching import SHORT, TextFinder

HABIT_SHARE = 0.75  # of a word's cases: if the sheet rewrites it so often, it always does
SLIPPERY_SHARE = 0.05  # of a field's values: with so many slips, its documents are misread
DISTINCTIVE = 15  # letters: a near match to a value this long is no chance
_UNSPACED = re.compile(f"[{UNSPACED}]")


def spelling_key(text: str) -> str:
    """Alike for spellings of one value. 1.5 is not 15, and A+ is not A."""
    key = letters_and_digits(re.sub(r"(?<=\d)[-./:](?=\d)", "x", fold(text)))
    return key if len(key) > SHORT else squeeze(text).casefold().strip(".,;:")


@dataclass(frozen=True)
class Spellings:
    """Values are known by their `spelling_key`, and words by their letters and digits."""

    values: dict[str, str] = field(default_factory=dict)  # as in the sheet or in a document
    words: dict[str, str] = field(default_factory=dict)  # its habits: Inc. for Incorporated
    mendable: list[str] = field(default_factory=list)  # values that a slip is mended towards

    @classmethod
    def learn(cls, pairs: list[tuple[str, list[str]]]) -> Self:
        """From each value in the sheet, with its spellings in its document."""
        counts = Counter(spelling_key(value) for value, _ in pairs)
        values: dict[str, Counter] = defaultdict(Counter)
        for value, spelt in pairs:
            recurs = counts[spelling_key(value)] > 1
            for key in sorted({*map(spelling_key, [value, *spelt * recurs])} - {""}):
                values[key][value] += 1
        # In a script without spaces, one other character makes another name.
        pairs = [(value, spelt) for value, spelt in pairs if not _UNSPACED.search(fold(value))]
        counts = Counter(spelling_key(value) for value, _ in pairs)
        habits = cls(words=_habits({(v, text) for v, spelt in pairs for text in spelt[:1]}))
        n_slips = sum(
            letters_and_digits(value) != letters_and_digits(habits.of(spelt[0]))
            and TextFinder(spelt[0]).is_slip_of(value)
            for value, spelt in pairs
            if spelt
        )
        is_slippery = n_slips >= max(2, SLIPPERY_SHARE * len(pairs))
        return cls(
            {key: own.most_common(1)[0][0] for key, own in values.items()},
            habits.words,
            [
                k
                for k, n in counts.items()
                if is_slippery and k and (n > 1 or len(k) >= DISTINCTIVE)
            ],
        )

    def over(self, earlier: Self) -> Self:
        """These spellings, and the earlier ones that they do not contradict."""
        mendable = sorted({*earlier.mendable, *self.mendable})
        return type(self)(earlier.values | self.values, earlier.words | self.words, mendable)

    def of(self, text: str) -> str:
        """The sheet's spelling of a text from a document."""
        if known := self.values.get(spelling_key(text)):
            return known
        if self.words:
            text = re.sub(r"\S+", lambda m: self.words.get(letters_and_digits(m[0]), m[0]), text)
        key = spelling_key(text)
        if key in self.values:
            return self.values[key]
        near = process.extract(
            key, self.mendable, scorer=OSA.normalized_similarity, score_cutoff=0.8
        )
        known_values = (self.values[other] for other, _, _ in near)
        return next(filter(TextFinder(text).is_slip_of, known_values), text) if near else text


def learn_spellings(docs: list[Doc], schema: Schema) -> dict[str, Spellings]:
    """By key, for the text fields of documents that come from a sheet."""
    keys = {own.key for own in schema.fields if own.type == "text"}
    pairs: dict[str, list[tuple[str, list[str]]]] = defaultdict(list)
    for doc in docs:
        if answers := answers_of(doc):
            text = text_of(doc)
            for key in sorted(keys & answers.keys()):
                pairs[key] += [(str(v), [text[a:b] for a, b in at]) for v, at in answers[key]]
    return {key: Spellings.learn(own) for key, own in pairs.items()}


def _habits(pairs: set[tuple[str, str]]) -> dict[str, str]:
    """The words that the sheet shortens or spells out, in several values and nearly always."""
    written: dict[str, Counter] = defaultdict(Counter)
    for value, text in sorted(pairs):
        ours, theirs = value.split(), text.split()
        keys = [list(map(letters_and_digits, words)) for words in (theirs, ours)]
        for tag, start, stop, first, end in Levenshtein.opcodes(*keys).as_list():
            if tag == "equal" or (tag == "replace" and stop - start == 1):
                for key, word in zip(keys[0][start:stop], ours[first:end], strict=True):
                    written[key][word if tag == "replace" else ""] += 1
    usual = {key: (*own.most_common(1)[0], own.total()) for key, own in written.items()}
    return {
        key: word
        for key, (word, count, total) in usual.items()
        if key.isalpha() and key[0] == word[:1].casefold() and count >= max(2, HABIT_SHARE * total)
    }
