"""Adversarial training: a second pass, with the embeddings pushed the way that hurts most."""

from collections.abc import Callable
from contextlib import ExitStack
from typing import Any

from torch import Tensor, nn
from torch.nn.functional import normalize


def with_adversary(step: Callable[[], float], tables: list[nn.Module], size: float) -> float:
    """Run `step`, a forward and backward pass, twice. Returns the first, clean loss.

    The second time, each vector that `tables` look up moves along its gradient by `size` times
    its own length. The weights never change, and the gradients of both passes add up.
    """
    looked_up: list[Tensor] = []

    def watch(table: Any, ids: Any, vectors: Tensor) -> None:
        vectors.requires_grad_().retain_grad()
        looked_up.append(vectors)

    def perturb(table: Any, ids: Any, vectors: Tensor) -> Tensor:
        gradient = looked_up.pop(0).grad
        if gradient is None:
            return vectors
        direction = normalize(gradient.nan_to_num(0, 0, 0), dim=-1)  # mixed precision overflows
        return vectors + size * vectors.detach().norm(dim=-1, keepdim=True) * direction

    losses = []
    for hook in (watch, perturb):
        with ExitStack() as hooks:
            for table in tables:
                hooks.enter_context(table.register_forward_hook(hook))
            losses.append(step())
    return losses[0]
