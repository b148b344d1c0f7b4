"""Everything above the encoder, as one PyTorch module with a Thinc shim."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Self
from zlib import crc32

import numpy as np
import safetensors.torch
import srsly
import torch
from thinc.api import PyTorchShim, get_torch_default_device
from torch import Tensor, nn

from ..decoding.tags import Scheme
from ..excerpt import Excerpt
from .context import Lengths
from .features import Features
from .losses import Gold, joint_loss

ALPHA_MARGIN = 0.05  # left free, α runs to the end that drops the larger loss


@dataclass(frozen=True, kw_only=True)
class Parts:
    """What a config chose. Modules are built once the widths and fields are known."""

    projection: int
    features: Features | None
    context: Callable[[int], Any] | None
    pointer: Callable[[int, int], Any] | None
    tagger: Callable[[int, int], Any] | None
    boundaries: Callable[[int, int], Any] | None
    learn_alpha: bool
    members: int
    folds: bool

    def inputs(self, *passages: Excerpt) -> dict[str, np.ndarray]:
        """What `Network.forward` takes beside the encoder's vectors, passages end to end."""
        features = self.features
        ids = [features.extract(p) if features else np.zeros(len(p), np.int64) for p in passages]
        firsts = np.cumsum([0, *map(len, passages[:-1])])
        sentences = [p.sentences() + first for p, first in zip(passages, firsts, strict=True)]
        return {"feature_ids": np.concatenate(ids), "sentences": np.concatenate(sentences)}


class Member(nn.Module):
    """Features, context and heads."""

    def __init__(self, parts: Parts, width: int, n_fields: int):
        super().__init__()
        self.projection = nn.Linear(width, parts.projection) if parts.projection else None
        width = parts.projection or width
        self.features = parts.features.build() if parts.features else None
        width += self.features.width if self.features else 0
        self.context = parts.context(width) if parts.context else None
        width = self.context.width if self.context else width
        self.pointer = parts.pointer(width, n_fields) if parts.pointer else None
        self.tagger = parts.tagger(width, n_fields) if parts.tagger else None
        self.boundaries = parts.boundaries(width, n_fields) if parts.boundaries else None
        self.alpha = nn.Parameter(torch.zeros(1)) if parts.learn_alpha else None
        self.dropout = nn.Dropout(0.0)
        self.scheme: Scheme = self.tagger.scheme if self.tagger else Scheme(n_fields)

    def forward(
        self, vectors: Tensor, feature_ids: Tensor, sentences: Tensor, lengths: Lengths = None
    ) -> dict[str, Tensor]:
        """The heads' scores, from `vectors` (n_words, width)."""
        if self.projection:
            vectors = self.projection(self.dropout(vectors))
        if self.features:
            vectors = torch.cat([vectors, self.features(feature_ids)], dim=1)
        if self.context:
            vectors = self.context(self.dropout(vectors), sentences, lengths)
        vectors = self.dropout(vectors)
        scores: dict[str, Tensor] = {}
        for head in filter(None, (self.pointer, self.tagger, self.boundaries)):
            scores |= head(vectors)
        if self.alpha is not None:
            scores["alpha"] = ALPHA_MARGIN + (1 - 2 * ALPHA_MARGIN) * self.alpha.sigmoid()
        return scores


class Network(nn.Module):
    """An ensemble over one encoder. Each member has its own loss, and they predict as one.

    Each one memorises the labels' inconsistencies in its own way, and the average does not.
    """

    def __init__(self, parts: Parts, width: int, n_fields: int):
        super().__init__()
        members = [Member(parts, width, n_fields) for _ in range(parts.members)]
        self.members = nn.ModuleList(members)
        self.scheme = members[0].scheme
        self.boundary_weights = members[0].boundaries.weights if members[0].boundaries else None
        self.folds = parts.folds

    def loss(self, scores: dict[str, Tensor], gold: Gold, passage: Excerpt) -> Tensor:
        """The members' mean loss. In K-fold training, each goes without one fold's passages."""
        fold = crc32(" ".join(passage.words).encode()) % len(self.members) if self.folds else None
        each = (
            {name: tensor[..., i] for name, tensor in scores.items()}
            for i in range(len(self.members))
            if i != fold
        )
        losses = [joint_loss(own, gold, self.scheme, self.boundary_weights) for own in each]
        return torch.stack(losses).mean()

    def set_dropout(self, rate: float) -> None:
        for module in self.modules():
            if isinstance(module, nn.Dropout):
                module.p = rate

    def forward(
        self, vectors: Tensor, feature_ids: Tensor, sentences: Tensor, lengths: Lengths = None
    ) -> dict[str, Tensor]:
        """In training, every score has one more axis at its end, for the members."""
        each = [member(vectors, feature_ids, sentences, lengths) for member in self.members]
        if self.training:
            return {name: torch.stack([own[name] for own in each], dim=-1) for name in each[0]}
        return {
            name: (_mean([own[name].exp() for own in each]) + 1e-12).log()
            if name == "tags"
            else _mean([own[name] for own in each])
            for name in each[0]
        }


def _mean(scores: list[Tensor]) -> Tensor:
    """Adding is quicker in ONNX Runtime than stacking and reducing."""
    return sum(scores[1:], scores[0]) / len(scores)


class NetworkShim(PyTorchShim):
    """Builds the network when its sizes are known, and stores it without pickle."""

    def __init__(self, parts: Parts):
        super().__init__(None)
        self.parts = parts

    @property
    def network(self) -> Network | None:
        return self._model

    def build(self, *, width: int, n_fields: int) -> None:
        self.cfg = {"width": width, "n_fields": n_fields}
        self._model = Network(self.parts, width, n_fields).to(get_torch_default_device())

    def to_bytes(self) -> bytes:
        state = safetensors.torch.save(self._model.state_dict()) if self.cfg else b""
        return srsly.msgpack_dumps({"config": self.cfg, "state": state})

    def from_bytes(self, bytes_data: bytes) -> Self:
        message: Any = srsly.msgpack_loads(bytes_data)
        if message["config"]:
            self.build(**message["config"])
            self._model.load_state_dict(safetensors.torch.load(message["state"]))
        return self
