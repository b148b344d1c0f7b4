"""Running a frozen encoder once for each training passage."""

from collections.abc import Callable
from typing import Any

from thinc.api import Model

from ..excerpt import Excerpt

MAX_BYTES = 2**31  # later passages are encoded each time


class VectorCache:
    """An encoder's forward pass, without gradients. Only training fills the cache."""

    def __init__(self, forward: Callable):
        self.forward = forward
        self.vectors: dict[tuple, Any] = {}
        self.n_bytes = 0

    def __call__(
        self, encoder: Model, excerpts: list[Excerpt], is_train: bool
    ) -> tuple[list, Callable]:
        if not (is_train or self.vectors):
            return self.forward(encoder, excerpts, False)
        keys = [(tuple(excerpt.words), excerpt.gaps.tobytes()) for excerpt in excerpts]
        missing = {k: e for k, e in zip(keys, excerpts, strict=True) if k not in self.vectors}
        encoded, _ = self.forward(encoder, list(missing.values()), False)
        fresh: dict[tuple, Any] = dict(
            zip(missing, map(encoder.ops.to_numpy, encoded), strict=True)
        )
        if is_train and self.n_bytes < MAX_BYTES:
            self.vectors |= fresh
            self.n_bytes += sum(vectors.nbytes for vectors in fresh.values())
        found = (fresh[key] if key in fresh else self.vectors[key] for key in keys)
        return [encoder.ops.asarray(vectors) for vectors in found], lambda _: excerpts
