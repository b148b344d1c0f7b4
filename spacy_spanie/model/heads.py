"""The pointer, the tagger and the span head. Equation numbers are those of the SpanIE paper."""

from collections.abc import Callable
from functools import partial

import torch
from spacy.util import registry
from torch import Tensor, nn

from ..decoding.tags import OUTSIDE, Scheme
from .head import Gold, Head, Tensors
from .losses import BoundaryWeights, boundary_loss, pointer_loss, tagger_loss


@registry.misc("spacy_spanie.Pointer.v1")
def configure_pointer(query_width: int = 16) -> Callable[[int, int], Pointer]:
    return partial(Pointer, query_width=query_width)


@registry.misc("spacy_spanie.Tagger.v1")
def configure_tagger(
    shared: bool = False, crf: bool = False, crf_lr_scale: float = 10.0
) -> Callable[[int, int], Tagger]:
    return partial(Tagger, shared=shared, crf=crf, crf_lr_scale=crf_lr_scale)


@registry.misc("spacy_spanie.Boundaries.v1")
def configure_boundaries(
    positive_weight: float = 1.0, loss_weight: float = 1.0
) -> Callable[[int, int], Boundaries]:
    return partial(Boundaries, weights=BoundaryWeights(positive_weight, loss_weight))


class Boundaries(Head):
    """The acronym paper's span head: for each field, does a span start or end at this word?"""

    per_word = "boundaries"

    def __init__(self, width: int, n_fields: int, *, weights: BoundaryWeights):
        super().__init__()
        self.weights = weights
        self.n_fields = n_fields
        self.dense = nn.Linear(width, 2 * n_fields)
        nn.init.constant_(self.dense.bias, -5.0)  # nearly no word is a boundary

    def forward(self, vectors: Tensor) -> dict[str, Tensor]:
        """Logits (n_words, n_fields, 2)."""
        return {"boundaries": self.dense(vectors).reshape(-1, self.n_fields, 2)}

    def loss(self, scores: Tensors, gold: Gold) -> Tensor:
        return boundary_loss(scores, gold, self.weights)


class Pointer(Head):
    """A learned query for each field, with its own start and end attention."""

    per_word = "pointer"

    def __init__(self, width: int, n_fields: int, *, query_width: int):
        super().__init__()
        self.queries = nn.Parameter(torch.randn(n_fields, query_width) / query_width**0.5)
        self.attention = nn.Parameter(torch.randn(n_fields, 2, query_width, width) / width**0.5)
        self.no_answer = nn.Parameter(torch.zeros(n_fields, 2))

    def forward(self, vectors: Tensor) -> dict[str, Tensor]:
        """Eq. 2 and 3 before the softmax: vᵀWh, (n_words, n_fields, 2)."""
        keys = (self.queries[:, None, :, None] * self.attention).sum(dim=2)
        logits = (vectors @ keys.flatten(0, 1).T).reshape(-1, len(self.queries), 2)
        return {"pointer": logits, "no_answer": self.no_answer * 1}

    def loss(self, scores: Tensors, gold: Gold) -> Tensor:
        return pointer_loss(scores, gold)


class Tagger(Head):
    """A softmax over each layer's tags, and optionally the transitions of a CRF."""

    per_word = "tags"

    def __init__(self, width: int, n_fields: int, *, shared: bool, crf: bool, crf_lr_scale: float):
        super().__init__()
        self.scheme = Scheme(n_fields, shared)
        n_tags = self.scheme.n_tags
        self.dense = nn.Linear(width, self.scheme.n_layers * n_tags)
        with torch.no_grad():
            self.dense.bias[OUTSIDE::n_tags] = 5.0  # nearly every word is outside
        self.transitions = nn.Parameter(torch.zeros(n_tags, n_tags)) if crf else None
        self.crf_lr_scale = crf_lr_scale

    def forward(self, vectors: Tensor) -> dict[str, Tensor]:
        """Eq. 5, normalised over tags: log-probabilities (n_words, n_layers, n_tags)."""
        logits = self.dense(vectors).reshape(-1, self.scheme.n_layers, self.scheme.n_tags)
        if self.training:  # PyTorch is slow to normalise over a short last axis
            scores = {"tags": logits.permute(2, 0, 1).log_softmax(dim=0).permute(1, 2, 0)}
        else:
            scores = {"tags": logits.log_softmax(dim=2)}
        if self.transitions is not None:
            # Adam moves each weight about as far, so a factor here is a factor on the rate.
            scores["transitions"] = self.transitions * self.crf_lr_scale
        return scores

    def loss(self, scores: Tensors, gold: Gold) -> Tensor:
        return tagger_loss(scores, gold, self.scheme)

    def average(self, members: list[Tensors]) -> dict[str, Tensor]:
        """Tags are averaged as probabilities."""
        chances = super().average([{**own, "tags": own["tags"].exp()} for own in members])
        return chances | {"tags": (chances["tags"] + 1e-12).log()}
