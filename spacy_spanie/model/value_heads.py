"""Heads that learn values: any place that spells the right value is right.

A place has a mass, the exponential of its score. A value's mass is the sum over its places, and
"absent" has the mass 1. `decoding.masses` turns masses into probabilities in the same way.
"""

from collections.abc import Callable, Sequence

import numpy as np
import torch
from spacy.util import registry
from torch import Tensor, nn
from torch.nn.functional import logsigmoid

from ..decoding.masses import SKIP_COST
from .head import Gold, Head, Tensors, Wanted

TINY = 1e-300


@registry.misc("spacy_spanie.Places.v1")
def configure_places() -> Callable[[int, int], Places]:
    return Places


class Places(Head):
    """A span's score is its start's and its end's, less a cost for each word inside."""

    per_word = "places"

    def __init__(self, width: int, n_fields: int):
        super().__init__()
        self.n_fields = n_fields
        self.dense = nn.Linear(width, 3 * n_fields)
        with torch.no_grad():
            self.dense.bias.copy_(torch.tensor([-3.0, -3.0, 1.0]).repeat(n_fields))

    def forward(self, vectors: Tensor) -> dict[str, Tensor]:
        """Start, end and inside scores (n_words, n_fields, 3). The last is never positive."""
        logits = self.dense(vectors).reshape(-1, self.n_fields, 3)
        return {"places": torch.cat([logits[:, :, :2], logsigmoid(logits[:, :, 2:])], dim=2)}

    def loss(self, scores: Tensors, gold: Gold) -> Tensor:
        wanted = gold.quoted
        starts, ends, inside = scores["places"].double().unbind(dim=2)
        skips = inside.new_zeros(len(inside), 1)
        skips[list(gold.skips)] = SKIP_COST
        costs = (inside - skips).cumsum(dim=0)
        opening, closing = starts + inside - costs, ends + costs

        def masses(groups: list[tuple[int, np.ndarray]]) -> Tensor:
            """The summed mass of each (field, places)."""
            sizes = [len(places) for _, places in groups]
            table = np.vstack([np.zeros((0, 2), np.int64), *(places for _, places in groups)])
            owners = np.repeat([(i, field) for i, (field, _) in enumerate(groups)], sizes, axis=0)
            index = np.hstack([table, owners.reshape(-1, 2).astype(np.int64)])
            first, stop, group, field = torch.from_numpy(index).to(inside.device).unbind(dim=1)
            each = (opening[first, field] + closing[stop - 1, field]).exp()
            return inside.new_zeros(len(groups)).index_add(0, group, each)

        typed = [(f, w.candidates) for f, w in wanted.items() if w.candidates is not None]
        totals = (opening.logcumsumexp(dim=0) + closing).exp().sum(dim=0)
        totals = totals.index_put((_indices([f for f, _ in typed], totals),), masses(typed))
        right = masses([(f, places) for f, w in wanted.items() for places in w.values])
        return value_loss(totals[list(wanted)], right, list(wanted.values())) / self.n_fields


class Choices(Head):
    """Any word may speak for any choice, so a choice's mass is a sum over the document."""

    per_word = "choices"

    def __init__(self, width: int, n_choices: Sequence[int]):
        """`n_choices` has a count for each field, which is 0 unless it is a `choice`."""
        super().__init__()
        self.n_choices = list(n_choices)
        self.dense = nn.Linear(width, sum(n_choices))
        nn.init.constant_(self.dense.bias, -6.0)

    def forward(self, vectors: Tensor) -> dict[str, Tensor]:
        """Scores (n_words, all fields' choices in order)."""
        return {"choices": self.dense(vectors)}

    def loss(self, scores: Tensors, gold: Gold) -> Tensor:
        """Where a field has unsure ranges, they tell its choice, and each word learns that too."""
        by_field = scores["choices"].double().exp().split(self.n_choices, dim=1)
        wanted, by_word = gold.chosen, []
        totals = torch.stack([masses.sum() for masses in by_field])[list(wanted)]
        right = [by_field[f].sum(0)[index] for f, w in wanted.items() for index in w.values]
        for field, own in wanted.items():
            rows = {row for a, b, f in gold.unsure if f == field for row in range(a, b)}
            if rows and own.values:
                told = by_field[field][sorted(rows)][:, np.concatenate(own.values)].sum(dim=1)
                by_word.append(by_field[field].sum(dim=1).log1p().sum() - (told + TINY).log().sum())
        loss = value_loss(totals, torch.cat([totals[:0], *right]), list(wanted.values()))
        return (loss + sum(by_word)).float() / len(self.n_choices)

    def average(self, members: list[Tensors]) -> dict[str, Tensor]:
        """Members may heed different words, so their scores stay side by side."""
        return {"choices": torch.cat([own["choices"] for own in members], dim=1)}


def value_loss(totals: Tensor, right: Tensor, wanted: list[Wanted]) -> Tensor:
    """The negative log-probability of the right values, or of "absent".

    `totals` is each field's whole mass, and `right` the mass of each value of each field in turn.
    Where a field has many values, each competes with the wrong places but not with the others,
    and the wrong places compete with "absent" too.
    """
    owner = _indices([i for i, own in enumerate(wanted) for _ in own.values], totals)
    wrong = (totals - torch.zeros_like(totals).index_add(0, owner, right)).clamp(min=0)
    wrong = wrong * totals.new_tensor([own.is_complete for own in wanted])
    needs_none = totals.new_tensor([own.many or not own.values for own in wanted])
    each = (right + wrong[owner]).log1p() - (right + TINY).log()
    return (each.sum() + (needs_none * wrong.log1p()).sum()).float()


def _indices(numbers: list[int], like: Tensor) -> Tensor:
    return torch.tensor(numbers, dtype=torch.int64, device=like.device)
