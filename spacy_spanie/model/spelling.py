"""Features that tell acronyms: a word's letters, and the clues of `acronyms.clues`."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn

from ..acronyms.clues import ALIGNMENT_CLUES, PAPER_CLUES, Clue
from ..excerpt import Excerpt, Ints
from .features import FeatureEmbedding

N_LETTER_ROWS = 1024  # ASCII has rows of its own, and other characters share the rest
CAPITAL_WIDTH = 8


@registry.misc("spacy_spanie.AcronymFeatures.v1")
@dataclass(frozen=True)
class AcronymFeatures:
    """The paper's clues. `alignment` adds ours, which line words up with a short form's letters."""

    width: int = 8
    alignment: bool = False

    @property
    def clues(self) -> tuple[Clue, ...]:
        return PAPER_CLUES + ALIGNMENT_CLUES * self.alignment

    @property
    def n_columns(self) -> int:
        return len(self.clues)

    def extract(self, excerpt: Excerpt) -> Ints:
        first_rows = np.cumsum([0, *(clue.n_categories for clue in self.clues[:-1])])
        return np.array([clue.categorise(excerpt.words) for clue in self.clues]).T + first_rows

    def build(self) -> FeatureEmbedding:
        rows = sum(clue.n_categories for clue in self.clues)
        embedding = FeatureEmbedding(rows, self.width, self.n_columns)
        nn.init.normal_(embedding.table.weight)  # every row is common, so none need start small
        return embedding


@registry.misc("spacy_spanie.LetterFeatures.v1")
@dataclass(frozen=True)
class LetterFeatures:
    """The first letter without case, whether it is a capital, and a GRU over the first letters."""

    width: int = 32
    hidden_width: int = 64
    max_letters: int = 16

    @property
    def n_columns(self) -> int:
        return 2 + self.max_letters

    def extract(self, excerpt: Excerpt) -> Ints:
        return np.array([_letter_ids(word, self.max_letters) for word in excerpt.words])

    def build(self) -> LetterEmbedding:
        return LetterEmbedding(self.width, self.hidden_width)


class LetterEmbedding(nn.Module):
    def __init__(self, width: int, hidden_width: int):
        super().__init__()
        self.letters = nn.Embedding(N_LETTER_ROWS, width, padding_idx=0)
        self.capital = nn.Embedding(2, CAPITAL_WIDTH)
        self.gru = nn.GRU(width, hidden_width)
        self.width = width + CAPITAL_WIDTH + hidden_width

    def forward(self, columns: Tensor) -> Tensor:
        """(n_words, 2 + max_letters) to (n_words, width)."""
        ids = columns.long()
        spelled = self.gru(self.letters(ids[:, 2:].T))[1][0]
        return torch.cat([self.letters(ids[:, 0]), self.capital(ids[:, 1]), spelled], dim=1)


@lru_cache(maxsize=2**15)
def _letter_ids(word: str, max_letters: int) -> tuple[int, ...]:
    """Padding comes before the letters, so that the GRU ends on the last of them."""
    codes = map(ord, word[0].lower()[0] + word[:max_letters])
    first, *letters = (c if c < 128 else 128 + c % (N_LETTER_ROWS - 128) for c in codes)
    return first, word[0].isupper(), *[0] * (max_letters - len(letters)), *letters
