"""The papers' losses and their combination. Each is a sum over words and a mean over fields."""

from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from ..decoding.tags import OUTSIDE, Scheme
from .crf import IMPOSSIBLE, crf_loss
from .head import Gold, Tensors


@dataclass(frozen=True)
class BoundaryWeights:
    positive: float = 1.0  # of a word that is a boundary, against one that is not
    loss: float = 1.0  # of the span head's loss, against the other heads'


def tagger_loss(scores: Tensors, gold: Gold, scheme: Scheme) -> Tensor:
    """Cross-entropy of the tags. A CRF adds its own, which keeps the tags probabilities."""
    tags = scores["tags"]
    best = scheme.encode(gold.pieces, len(tags))
    is_free = np.zeros(best.shape, dtype=bool)  # where any tag is right
    for start, stop, field in gold.unsure:
        layer = scheme.layer(field)
        is_free[start:stop, layer] = best[start:stop, layer] == OUTSIDE
    index, free = (torch.from_numpy(array[:, :, None]).to(tags.device) for array in (best, is_free))
    loss = -tags.gather(2, index).masked_fill(free, 0).sum()
    if "transitions" in scores:
        right = free | (index == torch.arange(scheme.n_tags, device=tags.device))
        forbidden = torch.from_numpy(~scheme.allowed).to(tags.device)
        loss = loss + crf_loss(
            tags, scores["transitions"].masked_fill(forbidden, IMPOSSIBLE), right
        )
    return loss / scheme.n_fields


def pointer_loss(scores: Tensors, gold: Gold) -> Tensor:
    """Cross-entropy of each field's first start and end, or of its no-answer slot."""
    slots = torch.cat([scores["no_answer"][None], scores["pointer"]]).log_softmax(dim=0)
    is_right = np.zeros(slots.shape, dtype=bool)
    is_right[0] = True
    for start, stop, field in sorted(gold.pieces, reverse=True):
        is_right[:, field] = False
        is_right[start + 1, field, 0] = is_right[stop, field, 1] = True
    for start, stop, field in gold.unsure:
        is_right[start + 1 : stop + 1, field] = True
    wrong = torch.from_numpy(~is_right).to(slots.device)
    return -slots.masked_fill(wrong, IMPOSSIBLE).logsumexp(dim=0).mean()


def boundary_loss(scores: Tensors, gold: Gold, weights: BoundaryWeights) -> Tensor:
    """Weighted binary cross-entropy of every start and end."""
    logits = scores["boundaries"]
    is_boundary, weight = np.zeros(logits.shape, np.float32), np.ones(logits.shape, np.float32)
    for start, stop, field in gold.unsure:
        weight[start:stop, field] = 0
    for start, stop, field in gold.pieces:
        is_boundary[start, field, 0] = is_boundary[stop - 1, field, 1] = 1
    weight[is_boundary == 1] = weights.positive
    targets = (torch.from_numpy(array).to(logits.device) for array in (is_boundary, weight))
    loss = binary_cross_entropy_with_logits(logits, next(targets), next(targets), reduction="sum")
    return weights.loss * loss / logits.shape[1]


def joint_loss(losses: Tensors, alpha: Tensor | None = None) -> Tensor:
    """Eq. 6, the sum of the heads' losses; or Eq. 7, where the model learns α."""
    weights = {} if alpha is None else {"pointer": alpha[0], "tagger": 1 - alpha[0]}
    return torch.stack([weights.get(head, 1) * loss for head, loss in losses.items()]).sum()
