"""Finding a text value in a document, though the sheet and the document spell it differently."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import islice, pairwise

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein

from ..text import UNSPACED, fold, is_numeral
from .names import bare_name, has_form, owns_full_stop, starts_with_form, variants

Range = tuple[int, int]
SHORT = 3  # letters; in a value this short, case and signs tell values apart: A, a, A+
LETTERS_A_SLIP = 7
MAX_SLIPS = 16
TRIES = 100  # places at which a value is aligned; more are only in text that repeats itself
MIN_START = 10  # letters of a value that is cut short, and at least half of it
WRAP_REACH = 300  # letters between the two lines of a value in a form's box
LOOKALIKES = {frozenset(pair) for pair in ("0o", "0d", "1l", "1i", "2z", "5s", "6g", "8b")}
BRACKETS = dict(zip("([“「（", ")]”」）", strict=True))
_NO_WORD_EDGES = re.compile(f"[{UNSPACED}\u0e00-\u0eff\uac00-\ud7af]")


@cache
def _letters(character: str) -> str:
    """A character without case, width and accents. Punctuation and spaces give nothing."""
    parts = unicodedata.normalize("NFKD", character).casefold().replace("&", "and")
    kept = (c for c in parts if unicodedata.category(c)[0] in "LNM")
    return "".join(c for c in kept if not "\u0300" <= c <= "\u036f")


class Letters:
    """A text's letters and digits, which know where they came from."""

    def __init__(self, text: str):
        self.text = text
        table = {ord(character): _letters(character) for character in set(text)}
        self.letters = text.translate(table)
        sizes = text.translate({code: len(letters) for code, letters in table.items()})
        self.origins = np.repeat(
            np.arange(len(text), dtype=np.int32), np.frombuffer(sizes.encode(), np.uint8)
        )

    def origin(self, start: int, end: int) -> Range:
        return int(self.origins[start]), int(self.origins[end - 1]) + 1

    def occurrences(self, letters: str) -> Iterator[int]:
        start = self.letters.find(letters)
        while start >= 0:
            yield start
            start = self.letters.find(letters, start + 1)

    def gap(self, i: int) -> str:
        """The spaces and punctuation before letter i."""
        return self.text[self.origins[i - 1] + 1 : self.origins[i]]

    def is_edge(self, i: int) -> bool:
        """Whether a word or a number may start at letter i."""
        if not 0 < i < len(self.letters):
            return i in (0, len(self.letters))
        before, after = self.text[self.origins[i - 1]], self.text[self.origins[i]]
        if self.origins[i - 1] == self.origins[i] or self.letters[i] in "\u3099\u309a":
            return False
        if before.isdigit() and after.isdigit():
            return fold(self.gap(i)) not in ("", ".", ",")
        pair = fold(before + after)
        return bool(self.gap(i) or "&" in pair or _NO_WORD_EDGES.search(pair))

    def is_clean_edge(self, i: int) -> bool:
        """An edge that is not within 950658-1, nor within a run of katakana."""
        if not 0 < i < len(self.letters):
            return True
        around = fold(self.text[self.origins[i - 1] : self.origins[i] + 1])
        return not re.fullmatch(r"\d[-/:]\d|[ァ-ヺー\u3099]{2}", around)

    def digit_breaks(self, start: int, end: int) -> dict[int, str]:
        """What stands between the digits of a range, by its offset in the range."""
        inner = (i for i in range(start + 1, end) if self.letters[i - 1 : i + 1].isdigit())
        return {i - start: fold(gap) for i in inner if (gap := self.gap(i))}


class TextFinder:
    """The places of text values in one document. Only the closest kind of match counts."""

    def __init__(self, text: str):
        self.text = text
        self._document = Letters(text)

    def find(self, value: str) -> list[Range]:
        """The value in full; else with slips; else without its legal form; else its first part."""
        if places := self.in_full(value):
            return places
        near = next(filter(None, map(self._with_slips, dict.fromkeys(variants(value)))), [])
        places = near or self._without_form(value) or self._cut_short(value)
        if has_form(value):  # Nike GmbH is not Nike Inc.
            return [(a, b) for a, b in places if not starts_with_form(self.text[b : b + 40])]
        return places

    def is_slip_of(self, value: str) -> bool:
        """Whether the whole text is the value, but for slips."""
        found = (Letters(self.text[start:end]).letters for start, end in self._with_slips(value))
        return self._document.letters in found

    def in_full(self, value: str) -> list[Range]:
        """Whatever its case, width, spacing, punctuation and abbreviations."""
        wanted, document = Letters(value), self._document
        if not wanted.letters:  # a mark, such as ○
            return [match.span() for match in re.finditer(re.escape(value), self.text)]
        names = {name.letters: name for name in map(Letters, variants(value))}
        found = [
            (start, end)
            for letters, name in names.items()
            for start in document.occurrences(letters)
            if document.is_edge(start) and document.is_edge(end := start + len(letters))
            if self._parts_digits_alike(name, 0, start, len(letters))
        ]
        found = [place for place in found if all(map(document.is_clean_edge, place))] or found
        places = self._spelt(value, sorted(found, key=lambda place: place[0] - place[1]))
        if len(wanted.letters) <= SHORT:
            return [p for p in places if fold(self.text[slice(*p)]) == fold(value)] or places
        return places

    def _parts_digits_alike(self, wanted: Letters, first: int, start: int, size: int) -> bool:
        """03-1234-5678 is 0312345678, but 1.5 is not 15, and 12-3 is not 1-23."""
        ours = wanted.digit_breaks(first, first + size)
        fewer, more = sorted((ours, self._document.digit_breaks(start, start + size)), key=len)
        if fewer.keys() == more.keys():
            return True
        added = "".join(more[n] for n in more.keys() - fewer.keys())
        is_grouping = not set(added) & set("/:") and added != "."
        is_long = sum(map(str.isdigit, wanted.letters)) > 4 or added == ","
        return fewer.keys() < more.keys() and is_grouping and is_long

    def _with_slips(self, value: str) -> list[Range]:
        wanted = Letters(value)
        size = len(wanted.letters)
        is_code = 3 * sum(map(is_numeral, wanted.letters)) >= size > 4
        limit = min(MAX_SLIPS, max(size // LETTERS_A_SLIP, is_code))
        if not limit:
            return []
        # One of limit + 1 pieces has no slip, and tells roughly where the value starts.
        cuts = [size * n // (limit + 1) for n in range(limit + 2)]
        starts = Counter(
            found - cut
            for cut, stop in pairwise(cuts)
            for found in islice(self._document.occurrences(wanted.letters[cut:stop]), 10 * TRIES)
        )
        likeliest = (start for start, _ in starts.most_common(TRIES))
        aligned = filter(None, (self._align(wanted.letters, start, limit) for start in likeliest))
        found = sorted(
            (slips, (start, end))
            for slips, start, end in set(aligned)
            if self._are_slips(wanted, start, end, is_code)
        )
        return self._spelt(value, [place for slips, place in found if slips <= found[0][0] + 1])

    def _align(self, letters: str, near: int, limit: int) -> tuple[int, int, int] | None:
        """The slips, start and end of the whole words near here that are most like the letters."""
        document = self._document

        def slips(start: int, end: int, cutoff: int = 3 * limit) -> int:
            return OSA.distance(letters, document.letters[max(0, start) : end], score_cutoff=cutoff)

        def edges(around: int) -> list[int]:
            return list(filter(document.is_edge, range(around - limit, around + limit + 1)))

        stop = near + len(letters)
        if slips(near, stop, 2 * limit) > 2 * limit:
            return None
        options = (
            (slips(start, end, limit), start, end) for start in edges(near) for end in edges(stop)
        )
        best = min(options, key=lambda o: (o[0], abs(o[2] - o[1] - len(letters))), default=None)
        return best if best and best[0] <= limit else None

    def _are_slips(self, wanted: Letters, start: int, end: int, is_code: bool) -> bool:
        """False if the differences make another number, another code or another word."""
        ours, theirs = wanted.letters, self._document.letters[start:end]
        edits, lost = Levenshtein.editops(ours, theirs), {}
        for edit in edits:
            kind, i, j = edit.tag, edit.src_pos, edit.dest_pos
            pair = ours[i : i + (kind != "insert")] + theirs[j : j + (kind != "delete")]
            if frozenset(pair) in LOOKALIKES:
                continue
            is_in_word = kind == "replace" and ours[i : i + 4].isalpha() and pair[1].isdigit()
            if is_code or (any(map(is_numeral, pair)) and not is_in_word):
                return False
            if kind != "insert" and not _NO_WORD_EDGES.match(ours[i]):
                lost[i] = kind
        if sorted(ours) != sorted(theirs):  # two letters may have changed places
            for first, stop in pairwise(filter(wanted.is_edge, range(len(ours) + 1))):
                kinds = [lost[i] for i in range(first, stop) if i in lost]
                if "replace" in kinds and len(kinds) > (stop - first + 1) // 3:
                    return False  # Class A and Class B; June and July
        spelling = self.text[slice(*self._document.origin(start, end))]
        romans = [re.findall(r"\b[IVX]{1,4}\b", text) for text in (wanted.text, spelling)]
        is_same_roman = romans[0] == romans[1] or not all(romans)
        return is_same_roman and all(
            self._parts_digits_alike(wanted, same.a, start + same.b, same.size)
            for same in edits.as_matching_blocks()
        )

    def _without_form(self, value: str) -> list[Range]:
        """Nike for Nike Inc., but not the word target for Target Corp."""
        name = bare_name(value)
        if name == fold(value) or len(Letters(name).letters) < 2:
            return []
        return [place for place in self.in_full(name) if not self.text[slice(*place)].islower()]

    def _cut_short(self, value: str) -> list[Range]:
        """The start of a value that a form's box cuts off, or wraps among other columns."""
        wanted, document = Letters(value), self._document
        letters = wanted.letters
        least = max(MIN_START, len(letters) // 2)
        found = []
        for start in islice(filter(document.is_edge, document.occurrences(letters[:least])), TRIES):
            size = least
            while size < len(letters) and document.letters.startswith(letters[size], start + size):
                size += 1
            size = next((n for n in range(size, least - 1, -1) if document.is_edge(start + n)), 0)
            if not 0 < size < len(letters) or letters[size - 1 : size + 1].isdigit():
                continue
            end, rest = start + size, letters[size:]
            gap = document.gap(end) if end < len(document.letters) else "\n"
            is_cut = re.search(r"[\n\t…]|\.\.", gap) or not wanted.is_edge(size)
            is_wrapped = len(rest) > SHORT and rest in document.letters[end : end + WRAP_REACH]
            if is_wrapped or (is_cut and not any(map(is_numeral, rest))):
                found.append((start, end))
        longest = max((end - start for start, end in found), default=0)
        return self._spelt(value, [(start, end) for start, end in found if end - start == longest])

    def _spelt(self, value: str, found: list[Range]) -> list[Range]:
        """Ranges of letters as ranges of the text. Of two that overlap, the first stays."""
        taken: set[int] = set()
        places = []
        for start, end in found:
            if taken.isdisjoint(range(start, end)):
                taken.update(range(start, end))
                places.append(self._with_marks(value, *self._document.origin(start, end)))
        return sorted(places)

    def _with_marks(self, value: str, start: int, end: int) -> Range:
        """Widen a range to the value's own punctuation, its brackets and an abbreviation's stop."""
        text, wanted = self.text, Letters(value)
        first, last = wanted.origin(0, len(wanted.letters))
        for mark in reversed(value[:first].strip()):
            start -= fold(text[start - 1 : start]) == fold(mark)
        end += "\u0300" <= text[end : end + 1] <= "\u036f"  # an accent on the last letter
        if text[end : end + 1] == "." and owns_full_stop(text[start:end]):
            end += 1
        elif owns_full_stop(value[:last]):  # Corp. does not claim the stop after Corporation
            last += 1
        for mark in value[last:].strip():
            end += fold(text[end : end + 1]) == fold(mark)
        for opening, closing in BRACKETS.items():
            unclosed = text.count(opening, start, end) - text.count(closing, start, end)
            end += unclosed > 0 and text[end : end + 1] == closing
            start -= unclosed < 0 and text[start - 1 : start] == opening
        return start, end
