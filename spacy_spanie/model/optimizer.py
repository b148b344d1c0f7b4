"""Stepping a network's weights. One at a time, as Thinc does it, takes a seventh of training."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from thinc.api import Optimizer, PyTorchShim
from torch.optim.adamw import adamw


def step(shim: PyTorchShim, sgd: Any, lr_scale: float, map_halves: Callable = map) -> None:
    """Thinc's usual Adam is run by PyTorch's fused kernel, on Thinc's settings and state."""
    if _is_plain_adam(sgd):
        named = [((shim.id, n), w) for n, w in shim._model.named_parameters() if w.grad is not None]
        halves = [dict(named[: len(named) // 2]), dict(named[len(named) // 2 :])]
        list(map_halves(partial(_adam, sgd, lr_scale), halves))
    else:
        scaled: Any = partial(sgd, lr_scale=lr_scale)
        shim.finish_update(scaled)


def _is_plain_adam(sgd: Any) -> bool:
    if type(sgd) is not Optimizer or sgd.use_radam or sgd.averages is not None:
        return False
    return bool(sgd.b1 and sgd.b2 and sgd.L2_is_weight_decay)


@torch.no_grad()
def _adam(sgd: Any, lr_scale: float, weights: dict[Any, Any]) -> None:
    for key, weight in weights.items():
        if key not in sgd.mom1:
            sgd.mom1[key], sgd.mom2[key] = torch.zeros_like(weight), torch.zeros_like(weight)
        if sgd.grad_clip and (norm := float(weight.grad.norm())) > sgd.grad_clip:
            weight.grad *= sgd.grad_clip / norm
    adamw(
        list(weights.values()),
        [weight.grad for weight in weights.values()],
        [sgd.mom1[key] for key in weights],
        [sgd.mom2[key] for key in weights],
        [],
        [weight.new_tensor(sgd.nr_update[key]) for key, weight in weights.items()],
        fused=True,
        amsgrad=False,
        beta1=sgd.b1,
        beta2=sgd.b2,
        lr=lr_scale * sgd.learn_rate,
        weight_decay=sgd.L2,
        eps=sgd.eps,
        maximize=False,
    )
    for key, weight in weights.items():
        sgd.nr_update[key] += 1
        weight.grad.zero_()
