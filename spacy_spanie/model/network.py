"""Everything above the encoder, as one PyTorch module with a Thinc shim."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
import safetensors.torch
import srsly
import torch
from thinc.api import PyTorchShim, get_torch_default_device
from torch import Tensor, nn

from ..decoding.tags import Scheme
from ..excerpt import Excerpt
from .clues import Clues
from .context import Lengths
from .dropout import Dropout
from .features import Features
from .head import Gold, Head, Tensors
from .lexical import Cues, Keywords
from .losses import joint_loss
from .value_heads import Choices

ALPHA_MARGIN = 0.05  # left free, α runs to the end that drops the larger loss


@dataclass(frozen=True, kw_only=True)
class Parts:
    """What a config chose. Modules are built once the widths and fields are known."""

    projection: int
    features: Features | None
    clues: Clues | None
    context: Callable[[int], Any] | None
    heads: Mapping[str, Callable[[int, int], Head]]  # each takes a width and a number of fields
    learn_alpha: bool
    members: int
    folds: bool
    fold_size: int
    keywords: int
    cues: int

    def inputs(self, passage: Excerpt) -> dict[str, np.ndarray]:
        """What `Network.forward` takes beside the encoder's vectors."""
        nothing = np.zeros(len(passage), np.int64)
        return {
            "feature_ids": self.features.extract(passage) if self.features else nothing,
            "sentences": passage.sentences(),
            "clues": nothing if passage.clues is None else passage.clues,
        }


class Member(nn.Module):
    """Features, context and heads."""

    def __init__(self, parts: Parts, width: int, n_fields: int, n_choices: Sequence[int]):
        super().__init__()
        self.projection = nn.Linear(width, parts.projection) if parts.projection else None
        width = parts.projection or width
        self.features = parts.features.build() if parts.features else None
        self.clues = parts.clues.build() if parts.clues else None
        width += sum(part.width for part in (self.features, self.clues) if part)
        self.context = parts.context(width) if parts.context else None
        width = self.context.width if self.context else width
        self.heads = {name: build(width, n_fields) for name, build in parts.heads.items()}
        if any(n_choices):
            self.heads["choices"] = Choices(width, n_choices)
        has_keywords = parts.keywords and any(n_choices)
        self.keywords = Keywords(parts.keywords, sum(n_choices)) if has_keywords else None
        for name, head in self.heads.items():
            self.add_module(name, head)
        self.alpha = nn.Parameter(torch.zeros(1)) if parts.learn_alpha else None
        self.dropout = Dropout()
        self.cues = Cues(parts.cues, n_fields, self.dropout) if parts.cues else None

    def forward(
        self,
        vectors: Tensor,
        feature_ids: Tensor,
        sentences: Tensor,
        clues: Tensor,
        lengths: Lengths = None,
    ) -> dict[str, Tensors]:
        """Each head's scores, from `vectors` (n_words, width)."""
        if self.projection:
            vectors = self.projection(self.dropout(vectors))
        if self.features:
            vectors = torch.cat([vectors, self.features(feature_ids)], dim=1)
        if self.clues:
            vectors = torch.cat([vectors, self.clues(clues)], dim=1)
        if self.context:
            vectors = self.context(self.dropout(vectors), sentences, lengths)
        vectors = self.dropout(vectors)
        scores = {name: head(vectors) for name, head in self.heads.items()}
        for name, lexical in (("choices", self.keywords), ("places", self.cues)):
            if lexical:
                scores[name] = {name: scores[name][name] + lexical(feature_ids)}
        return scores

    def loss(self, scores: Mapping[str, Tensors], gold: Gold, rows: slice) -> Tensor:
        """The loss of the passage that has these `rows` of the scores."""
        losses = {
            name: head.loss(
                {**scores[name], head.per_word: scores[name][head.per_word][rows]}, gold
            )
            for name, head in self.heads.items()
        }
        if self.alpha is None:
            return joint_loss(losses)
        return joint_loss(losses, ALPHA_MARGIN + (1 - 2 * ALPHA_MARGIN) * self.alpha.sigmoid())


class Network(nn.Module):
    """An ensemble over one encoder. Each member has its own loss, and they predict as one.

    Each one memorises the labels' inconsistencies in its own way, and the average does not.
    """

    def __init__(self, parts: Parts, width: int, n_fields: int, n_choices: Sequence[int] = ()):
        super().__init__()
        members = [Member(parts, width, n_fields, n_choices) for _ in range(parts.members)]
        self.members: Any = nn.ModuleList(members)
        self.heads = members[0].heads
        self.scheme: Scheme = getattr(self.heads.get("tagger"), "scheme", Scheme(n_fields))

    def forward(
        self,
        vectors: Tensor,
        feature_ids: Tensor,
        sentences: Tensor,
        clues: Tensor,
        member: int | None = None,
    ) -> dict[str, Tensor]:
        """One passage's scores: the members' average, or those of one `member`."""
        members = self.members if member is None else [self.members[member]]
        each = [one(vectors, feature_ids, sentences, clues) for one in members]
        averages = (head.average([own[name] for own in each]) for name, head in self.heads.items())
        return {name: tensor for average in averages for name, tensor in average.items()}


class NetworkShim(PyTorchShim):
    """Builds the network when its sizes are known, and stores it without pickle."""

    def __init__(self, parts: Parts):
        super().__init__(None)
        self.parts = parts

    @property
    def network(self) -> Network | None:
        return self._model

    def build(self, *, width: int, n_fields: int, n_choices: Sequence[int] = ()) -> None:
        self.cfg = {"width": width, "n_fields": n_fields, "n_choices": list(n_choices)}
        self._model = Network(self.parts, **self.cfg).to(get_torch_default_device())

    def to_bytes(self) -> bytes:
        state = safetensors.torch.save(self._model.state_dict()) if self.cfg else b""
        return srsly.msgpack_dumps({"config": self.cfg, "state": state})

    def from_bytes(self, bytes_data: bytes) -> Self:
        message: Any = srsly.msgpack_loads(bytes_data)
        if message["config"]:
            self.build(**message["config"])
            self._model.load_state_dict(safetensors.torch.load(message["state"]))
        return self
