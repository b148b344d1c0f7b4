"""The likelihood of a linear-chain CRF."""

import torch
from torch import Tensor

from ..decoding.tags import OUTSIDE

IMPOSSIBLE = -1e4  # finite, so that gradients stay defined


def log_partition(emissions: Tensor, transitions: Tensor) -> Tensor:
    """The log of the summed score of all paths between two O, for each layer.

    `emissions` is (n_words, n_layers, n_tags). Neighbouring steps are multiplied in pairs,
    which takes log(n_words) rounds where the forward algorithm takes n_words.
    """
    steps = transitions + emissions[:, :, None, :]
    while len(steps) > 1:
        paired = len(steps) // 2 * 2
        products = steps[0:paired:2, :, :, :, None] + steps[1:paired:2, :, None, :, :]
        steps = torch.cat([products.logsumexp(dim=3), steps[paired:]])
    return (steps[0, :, OUTSIDE] + transitions[:, OUTSIDE]).logsumexp(dim=1)


def crf_loss(emissions: Tensor, transitions: Tensor, right: Tensor) -> Tensor:
    """The negative log-probability of the paths that use only the tags marked `right`."""
    gold = emissions.masked_fill(~right, IMPOSSIBLE)
    return (log_partition(emissions, transitions) - log_partition(gold, transitions)).sum()
