"""Features of a word's spelling and place on the page, embedded beside the encoder's vector."""

import re
from dataclasses import dataclass
from functools import lru_cache
from zlib import crc32

import numpy as np
from spacy.lang.lex_attrs import word_shape
from spacy.util import registry
from torch import Tensor, nn

from ..excerpt import Excerpt, Gap, Ints

N_SPELLINGS = 4
N_COLUMNS = N_SPELLINGS + 2


@registry.misc("spacy_spanie.WordFeatures.v1")
def configure_word_features(rows: int = 8192, width: int = 32) -> "WordFeatures":
    return WordFeatures(rows, width)


@dataclass(frozen=True)
class WordFeatures:
    """Hashes of the word, its first and last character and its shape; the gap on each side."""

    rows: int
    width: int

    def extract(self, excerpt: Excerpt) -> Ints:
        """Rows of the embedding table, (n_words, N_COLUMNS)."""
        ids = np.empty((len(excerpt), N_COLUMNS), dtype=np.int64)
        hashes = np.array([_spellings(word) for word in excerpt.words])
        ids[:, :N_SPELLINGS] = hashes.reshape(-1, N_SPELLINGS) % self.rows
        ids[:, -2] = self.rows + excerpt.gaps[:-1]
        ids[:, -1] = self.rows + len(Gap) + excerpt.gaps[1:]
        return ids

    def build(self) -> "FeatureEmbedding":
        return FeatureEmbedding(self.rows + 2 * len(Gap), self.width)


class FeatureEmbedding(nn.Module):
    def __init__(self, rows: int, width: int):
        super().__init__()
        self.table = nn.Embedding(rows, width)
        nn.init.normal_(self.table.weight, std=0.1)  # an unseen word adds little
        self.width = width * N_COLUMNS

    def forward(self, ids: Tensor) -> Tensor:
        """(n_words, N_COLUMNS) to (n_words, width)."""
        return self.table(ids).flatten(1)


@lru_cache(maxsize=2**15)
def _spellings(word: str) -> tuple[int, ...]:
    plain = re.sub(r"\d", "0", word.casefold())
    shape = re.sub("[一-鿿]+", "漢", re.sub("[ァ-ー]+", "ア", re.sub("[ぁ-ゖ]+", "あ", word)))
    spellings = (plain, plain[:1], plain[-1:], word_shape(word) if word.isascii() else shape)
    return tuple(crc32(text.encode(), column) for column, text in enumerate(spellings))
