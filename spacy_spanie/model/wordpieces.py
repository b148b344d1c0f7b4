"""Words to windows of wordpieces, and the windows' vectors back to words."""

import re
from collections.abc import Callable, Iterable
from itertools import chain, islice
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from tokenizers import Tokenizer

from ..excerpt import Excerpt, Floats, Gap, Ints
from ..text import UNSPACED

SpanGetter = Callable[[list[Any]], list[list[Any]]]
SKIP_MARK = "…"
POOLED_AT_ONCE = 128  # windows; a few words can be a million wordpieces

_is_unspaced = re.compile(f"[{UNSPACED}]").match


def split_words(tokenizer: Any, excerpt: Excerpt, line_mark: str) -> tuple[Ints, Ints, Ints]:
    """The wordpiece ids of an excerpt, and each word's range [first, stop) in them."""
    words = excerpt.words
    parts = [""] * (2 * len(words))  # each word, then what separates it from the next
    parts[::2] = words
    marks = {Gap.SKIPPED.value: SKIP_MARK, Gap.LINE.value: line_mark}
    rows = np.flatnonzero(excerpt.gaps[1:-1])
    for row, gap in zip(rows.tolist(), excerpt.gaps[rows + 1].tolist(), strict=True):
        if mark := marks.get(gap):
            parts[2 * row + 1] = f" {mark} "
        # Next to Japanese, whitespace is layout: 件 名 and a wrapped line read as unbroken text.
        elif not (_is_unspaced(words[row][-1:]) or _is_unspaced(words[row + 1])):
            parts[2 * row + 1] = " "
    if not (backend := _backend(tokenizer)):  # MeCab's gives no offsets
        pieces: list[list[int]] = [
            tokenizer.encode(part, add_special_tokens=False) if part else [] for part in parts
        ]
        bounds = np.cumsum([0, *map(len, pieces)])
        return np.fromiter(chain(*pieces), dtype=np.int64), bounds[:-1:2], bounds[1::2]
    # Only a batch lets other threads run meanwhile.
    (encoded,) = backend.encode_batch(["".join(parts)], add_special_tokens=False)
    offsets = np.fromiter(chain.from_iterable(encoded.offsets), dtype=np.int64)
    bounds = np.cumsum([0, *map(len, parts)])
    first = np.searchsorted(offsets[1::2], bounds[:-1:2], side="right")
    stop = np.maximum(first, np.searchsorted(offsets[::2], bounds[1::2]))
    return np.array(encoded.ids, dtype=np.int64), first, stop


def special_ids(tokenizer: Any) -> tuple[list[int], list[int]]:
    """The ids that this encoder expects before and after a window."""
    if backend := _backend(tokenizer):
        encoded = backend.encode("a")
        ids, is_special = encoded.ids, encoded.special_tokens_mask
    else:
        encoded = tokenizer("a", return_special_tokens_mask=True)
        ids, is_special = encoded["input_ids"], encoded["special_tokens_mask"]
    return ids[: is_special.index(0)], ids[len(ids) - is_special[::-1].index(0) :]


def _backend(tokenizer: Any) -> Tokenizer | None:
    """The `tokenizers` tokenizer, given bare or within transformers', set to keep any length."""
    if not isinstance(tokenizer, Tokenizer):
        return _backend(tokenizer.backend_tokenizer) if tokenizer.is_fast else None
    if tokenizer.truncation or tokenizer.padding:
        tokenizer.no_truncation()
        tokenizer.no_padding()
    return tokenizer


class Windows:
    """An excerpt as strided windows that count wordpieces, so that no word is cut off."""

    def __init__(self, tokenizer: Any, excerpt: Excerpt, get_spans: SpanGetter, line_mark: str):
        ids, first, stop = split_words(tokenizer, excerpt, line_mark)
        before, after = special_ids(tokenizer)
        # The span getter only measures and slices what it is given.
        self.ranges = [slice(span.start, span.stop) for span in get_spans([range(len(ids))])[0]]
        self.inputs: list[Ints] = [
            np.array([*before, *ids[span].tolist(), *after]) for span in self.ranges
        ]
        self._n_before = len(before)
        coverage = np.zeros(len(ids), dtype=np.float32)
        for span in self.ranges:
            coverage[span] += 1
        counts = stop - first
        row_starts = np.append(0, np.cumsum(counts))
        columns = np.arange(row_starts[-1]) + np.repeat(first - row_starts[:-1], counts)
        weights = 1 / (np.repeat(counts, counts).astype(np.float32) * coverage[columns])
        self._mean = csr_array((weights, columns, row_starts), shape=(len(excerpt), len(ids)))

    def pool(self, hidden: Iterable[Floats], width: int) -> Floats:
        """Eq. 4: average each wordpiece over its windows, then each word over its wordpieces."""
        pooled = np.zeros((self._mean.shape[0], width), dtype=np.float32)
        windows = zip(self.ranges, hidden, strict=True)
        while group := list(islice(windows, POOLED_AT_ONCE)):
            start, stop = group[0][0].start, group[-1][0].stop
            total = np.zeros((stop - start, width), dtype=np.float32)
            for span, vectors in group:
                total[span.start - start : span.stop - start] += vectors[self._inner(span)]
            is_all = len(group) == len(self.ranges)
            pooled += (self._mean if is_all else self._mean[:, start:stop]) @ total
        return pooled

    def unpool(self, d_words: Floats) -> list[Floats]:
        """The gradient of `pool` for each window."""
        d_total = self._mean.T @ d_words
        d_hidden = [np.zeros((len(ids), d_words.shape[1]), np.float32) for ids in self.inputs]
        for span, d_vectors in zip(self.ranges, d_hidden, strict=True):
            d_vectors[self._inner(span)] = d_total[span]
        return d_hidden

    def _inner(self, span: slice) -> slice:
        return slice(self._n_before, self._n_before + span.stop - span.start)
