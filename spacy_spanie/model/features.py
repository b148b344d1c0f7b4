"""Features of a word's spelling and place on the page, embedded beside the encoder's vector."""

import re
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, Protocol
from zlib import crc32

import numpy as np
import torch
from spacy.lang.lex_attrs import word_shape
from spacy.util import registry
from torch import Tensor, nn

from ..excerpt import Excerpt, Gap, Ints

N_SPELLINGS = 4


class Features(Protocol):
    @property
    def n_columns(self) -> int: ...

    def extract(self, excerpt: Excerpt) -> np.ndarray:
        """(n_words, n_columns)"""

    def build(self) -> Any:
        """A module that turns those columns into (n_words, module.width)."""


@registry.misc("spacy_spanie.WordFeatures.v1")
def configure_word_features(rows: int = 8192, width: int = 32, layout: bool = True) -> WordFeatures:
    return WordFeatures(rows, width, layout)


@registry.misc("spacy_spanie.JoinedFeatures.v1")
def join_features(*parts: Any) -> JoinedFeatures:
    return JoinedFeatures(tuple(part for part in parts if part and part.n_columns))


@dataclass(frozen=True)
class WordFeatures:
    """Hashes of the word, its first and last character and its shape; the gap on each side."""

    rows: int
    width: int
    layout: bool  # False leaves the gaps out

    @property
    def n_columns(self) -> int:
        return N_SPELLINGS + 2 * self.layout

    def extract(self, excerpt: Excerpt) -> Ints:
        """Rows of the embedding table."""
        ids = np.empty((len(excerpt), N_SPELLINGS + 2), dtype=np.int64)
        hashes = np.array([_spellings(word) for word in excerpt.words])
        ids[:, :N_SPELLINGS] = hashes.reshape(-1, N_SPELLINGS) % self.rows
        ids[:, -2] = self.rows + excerpt.gaps[:-1]
        ids[:, -1] = self.rows + len(Gap) + excerpt.gaps[1:]
        return ids[:, : self.n_columns]

    def build(self) -> FeatureEmbedding:
        return FeatureEmbedding(self.rows + 2 * len(Gap), self.width, self.n_columns)


@dataclass(frozen=True)
class JoinedFeatures:
    """Several kinds of feature, side by side."""

    parts: tuple[Features, ...]

    @property
    def n_columns(self) -> int:
        return sum(part.n_columns for part in self.parts)

    def extract(self, excerpt: Excerpt) -> np.ndarray:
        return np.hstack([part.extract(excerpt) for part in self.parts], dtype=np.float32)

    def build(self) -> JoinedEmbedding:
        return JoinedEmbedding(self.parts)


class JoinedEmbedding(nn.Module):
    def __init__(self, parts: tuple[Features, ...]):
        super().__init__()
        modules = [part.build() for part in parts]
        self.parts = nn.ModuleList(modules)
        self.sizes = [part.n_columns for part in parts]
        self.width = sum(module.width for module in modules)

    def forward(self, columns: Tensor) -> Tensor:
        pairs = zip(self.parts, columns.split(self.sizes, dim=1), strict=True)
        return torch.cat([part(own) for part, own in pairs], dim=1)


class FeatureEmbedding(nn.Module):
    def __init__(self, rows: int, width: int, n_columns: int):
        super().__init__()
        self.table = nn.Embedding(rows, width)
        nn.init.normal_(self.table.weight, std=0.1)  # an unseen word adds little
        self.width = width * n_columns

    def forward(self, ids: Tensor) -> Tensor:
        """(n_words, n_columns) to (n_words, width)."""
        return self.table(ids.long()).flatten(1)


@lru_cache(maxsize=2**15)
def _spellings(word: str) -> tuple[int, ...]:
    plain = re.sub(r"\d", "0", word.casefold())
    shape = re.sub("[一-鿿]+", "漢", re.sub("[ァ-ー]+", "ア", re.sub("[ぁ-ゖ]+", "あ", word)))
    spellings = (plain, plain[:1], plain[-1:], word_shape(word) if word.isascii() else shape)
    return tuple(crc32(text.encode(), column) for column, text in enumerate(spellings))
