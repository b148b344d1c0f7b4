"""What a whole document tells of each word: where it stands, how often, and what it spells."""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from zlib import crc32

import numpy as np
from spacy.util import registry
from torch import Tensor, nn

from ..excerpt import Excerpt, Gap, Ints
from ..values.reading import Reading

Readings = Mapping[str, list[Reading]]  # by type: every place that spells a value of it

# Types whose readings share columns, because a schema seldom has two of them.
FAMILIES = (("date", "datetime"), ("number", "money", "percent"), ("duration", "year", "phone"))
N_CATEGORIES = 32  # a column
N_HASHED, N_HASH_ROWS = 2, 1024
N_COLUMNS = 9 + 3 * len(FAMILIES)
N_ROWS = N_CATEGORIES * N_COLUMNS + N_HASHED * N_HASH_ROWS


@registry.misc("spacy_spanie.Clues.v1")
@dataclass(frozen=True)
class Clues:
    width: int = 48
    pairs: bool = False  # also tell how firmly a word goes with its neighbours

    def extract(self, whole: Excerpt, readings: Readings) -> Ints:
        """Rows of the embedding table, for an excerpt that has all of the document's words."""
        words = [word.casefold() for word in whole.words]
        columns = [*_positions(whole), *_recurrence(whole.words, words)]
        for family in FAMILIES:
            columns += _readings(whole, [readings.get(kind, []) for kind in family])
        plain = np.stack(columns, axis=1) + N_CATEGORIES * np.arange(N_COLUMNS)
        ids = [plain, _line_heads(whole, words) + N_CATEGORIES * N_COLUMNS]
        return np.hstack([*ids, _pairs(words) + N_ROWS] if self.pairs else ids)

    def build(self) -> ClueEmbedding:
        return ClueEmbedding(N_ROWS + 2 * N_CATEGORIES * self.pairs, self.width)


class ClueEmbedding(nn.Module):
    def __init__(self, n_rows: int, width: int):
        super().__init__()
        self.width = width
        self.table = nn.Embedding(n_rows, width)
        nn.init.normal_(self.table.weight, std=0.05)

    def forward(self, ids: Tensor) -> Tensor:
        """(n_words, n_columns) to (n_words, width)."""
        return self.table(ids).sum(dim=1)


def _scale(counts: np.ndarray, most: int) -> Ints:
    """0, 1, 2 to 3, 4 to 7 and so on."""
    return np.minimum(np.frexp(counts)[1], most).astype(np.int64)


def _lines(whole: Excerpt) -> tuple[Ints, Ints]:
    """Each word's line, and each line's first row, with the number of words at the end."""
    is_first = whole.gaps >= Gap.LINE
    return np.cumsum(is_first[:-1]) - 1, np.flatnonzero(is_first)


def _positions(whole: Excerpt) -> list[Ints]:
    rows, (line, firsts) = np.arange(len(whole)), _lines(whole)
    return [
        _scale(line, 8),
        _scale(line[-1] - line, 8),
        _scale(rows // 8, 10),
        10 * rows // len(rows),
        _scale(rows - firsts[line], 5),
        _scale(firsts[line + 1] - 1 - rows, 5),
    ]


def _recurrence(spelt: list[str], words: list[str]) -> list[Ints]:
    """How often the word occurs, how often it has so far, and whether ever in lower case."""
    counts, so_far, lower = Counter(words), Counter[str](), set(spelt)
    nth = []
    for word in words:
        nth.append(so_far[word])
        so_far[word] += 1
    return [
        _scale(np.array([counts[word] for word in words]), 7),
        _scale(np.array(nth), 3),
        np.array([word in lower for word in words], dtype=np.int64),
    ]


def _pairs(words: list[str]) -> Ints:
    """Before and after each word: how often that pair occurs, and whether its words mostly do so.

    A name's words recur together, which tells where it ends when another stands beside it.
    """
    ids = np.unique(list(map(hash, words)), return_inverse=True)[1]
    _, pair, n_pairs = np.unique(
        ids[:-1] * len(ids) + ids[1:], return_inverse=True, return_counts=True
    )
    together, alone = n_pairs[pair], np.bincount(ids)[ids]
    bonds = 4 * _scale(together, 3) + 2 * (2 * together > alone[:-1]) + (2 * together > alone[1:])
    return np.stack([np.append(0, bonds), np.append(bonds, 0) + N_CATEGORIES], axis=1)


def _readings(whole: Excerpt, kinds: list[list[Reading]]) -> list[Ints]:
    """A word's place in a reading, its value's rank by size, and how its value recurs."""
    edges, ranks, repeats = np.zeros((3, len(whole)), dtype=np.int64)
    for index, readings in enumerate(kinds):
        counts, seen = Counter(reading.value for reading in readings), Counter[object]()
        rows, _ = whole.locate(np.array([reading[:2] for reading in readings], dtype=np.int64))
        keys = [_size(reading.value) for reading in readings]
        # Whole numbers are mostly codes and counts, so they are ranked apart from the others.
        shapes = [bool(re.search(r"[.,]\d\d?\D*$", "".join(whole.words[a:b]))) for a, b in rows]
        rank = _ranks(list(zip(shapes, keys, strict=True)))
        for (first, stop), reading, own in zip(rows.tolist(), readings, rank, strict=True):
            if first < stop:
                seen[reading.value] += 1
                count, nth = counts[reading.value], seen[reading.value]
                edges[first:stop] = 1 + 4 * index
                edges[first] += 1
                edges[stop - 1] += 2
                ranks[first:stop] = own
                repeats[first:stop] = 4 * min(count, 6) + 2 * (nth == 1) + (nth == count)
    return [edges, ranks, repeats]


def _size(value: object) -> tuple[float, str]:
    number = re.fullmatch(r"(-?\d+(?:\.\d+)?)(?: [A-Z]{3})?", str(value))
    return (float(number[1]), "") if number else (0.0, str(value))


def _ranks(keys: list[tuple[bool, tuple[float, str]]]) -> list[int]:
    """Among the sizes of the same shape: the largest few, and the smallest two."""
    ranks = {}
    for shape in (False, True):
        sizes = sorted({size for own, size in keys if own == shape})
        for i, size in enumerate(sizes):
            ranks[shape, size] = 1 + 15 * shape + 3 * min(len(sizes) - 1 - i, 4) + min(i, 2)
    return [ranks[key] for key in keys]


def _line_heads(whole: Excerpt, words: list[str]) -> Ints:
    """Hashes of the first word of the word's line, and of the line above: often their labels."""
    line, firsts = _lines(whole)
    heads = [crc32(re.sub(r"\d", "0", words[row]).encode()) % N_HASH_ROWS for row in firsts[:-1]]
    return np.stack([np.array(heads)[line], np.array([0, *heads])[line] + N_HASH_ROWS], axis=1)
