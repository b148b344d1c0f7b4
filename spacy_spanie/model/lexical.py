"""Linear parts, in which a word has its own say in each field.

Layers that all fields share learn a rare field slowly, and soon know few documents by heart.
Each part takes the first feature, which `WordFeatures` makes the word's hash.
"""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from .dropout import Dropout

# Adam moves each weight about as far, so a factor on it scales the rate.
KEYWORD_LR_SCALE, CUE_LR_SCALE = 20.0, 3.0
NEAR, FAR, AFTER = 8, 49, 10  # words that speak for a start, twice, and for an end


def _hashes(feature_ids: Tensor) -> Tensor:
    return feature_ids.reshape(feature_ids.shape[0], -1)[:, 0].long()


class Keywords(nn.Module):
    """Adds to the scores of `Choices`."""

    def __init__(self, rows: int, n_choices: int):
        super().__init__()
        self.table = nn.Parameter(torch.zeros(rows, n_choices))

    def forward(self, feature_ids: Tensor) -> Tensor:
        """(n_words, n_choices)"""
        return KEYWORD_LR_SCALE * self.table[_hashes(feature_ids) % len(self.table)]


class Cues(nn.Module):
    """Adds to the scores of `Places`, from the words and pairs before a start and after an end."""

    def __init__(self, rows: int, n_fields: int, dropout: Dropout):
        super().__init__()
        self.table = nn.Embedding(rows, 3 * n_fields)
        nn.init.zeros_(self.table.weight)
        self.dropout = dropout

    def forward(self, feature_ids: Tensor) -> Tensor:
        """(n_words, n_fields, 3)"""
        words, rows = _hashes(feature_ids), self.table.num_embeddings
        pairs = 31 * words + 1237 * pad(words, (1, 0))[:-1] + 7
        each = self.dropout(self.table(words % rows) + self.table(pairs % rows))
        sums = pad(each, (0, 0, FAR + 1, AFTER + 1)).cumsum(dim=0)
        near, far, after = (sums[:, i::3] for i in range(3))
        starts = _window(near, -NEAR, 0) + _window(far, -FAR, 0)
        ends = _window(after, 1, AFTER + 1)
        return CUE_LR_SCALE * torch.stack([starts, ends, torch.zeros_like(ends)], dim=2)


def _window(sums: Tensor, first: int, stop: int) -> Tensor:
    """From padded running sums: each word's sum over the words [first, stop) from it, scaled."""
    high, low = (sums[FAR + offset : offset - AFTER - 2] for offset in (stop, first))
    return (high - low) / (stop - first) ** 0.5
