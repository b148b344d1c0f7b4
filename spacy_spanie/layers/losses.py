"""The heads' losses and their combination. Each is a sum over words and a mean over fields."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor

from ..decoding.tags import Piece, Scheme
from .crf import IMPOSSIBLE, crf_loss


@dataclass(frozen=True)
class Gold:
    """The answers in a passage. `unsure` pieces count neither for nor against their field."""

    pieces: list[Piece]
    unsure: list[Piece]


def tagger_loss(scores: Mapping[str, Tensor], gold: Gold, scheme: Scheme) -> Tensor:
    """Cross-entropy of the tags. A CRF adds its own, which keeps the tags probabilities."""
    tags = scores["tags"]
    best = scheme.encode(gold.pieces, len(tags))
    is_right = np.eye(scheme.n_tags, dtype=bool)[best]
    for start, stop, field in gold.unsure:
        layer = scheme.layer(field)
        is_right[start:stop, layer] |= best[start:stop, layer, None] == 0
    right = torch.from_numpy(is_right).to(tags.device)
    loss = -tags.masked_fill(~right, IMPOSSIBLE).logsumexp(dim=2).sum()
    if "transitions" in scores:
        forbidden = torch.from_numpy(~scheme.allowed).to(tags.device)
        loss = loss + crf_loss(
            tags, scores["transitions"].masked_fill(forbidden, IMPOSSIBLE), right
        )
    return loss / scheme.n_fields


def pointer_loss(scores: Mapping[str, Tensor], gold: Gold) -> Tensor:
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


def joint_loss(scores: Mapping[str, Tensor], gold: Gold, scheme: Scheme) -> Tensor:
    """Eq. 6, the sum of the heads' losses; or Eq. 7, where the model learns α."""
    pointer = pointer_loss(scores, gold) if "pointer" in scores else torch.zeros(())
    tagger = tagger_loss(scores, gold, scheme) if "tags" in scores else torch.zeros(())
    if "alpha" in scores:
        return scores["alpha"] * pointer + (1 - scores["alpha"]) * tagger
    return pointer + tagger
