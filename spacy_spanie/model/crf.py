"""The likelihood of a linear-chain CRF."""

import torch
from torch import Tensor

from ..decoding.tags import OUTSIDE

IMPOSSIBLE = -1e4  # finite, so that gradients stay defined
TINY = 1e-300


def log_partition(emissions: Tensor, transitions: Tensor) -> Tensor:
    """The log of the summed score of all paths between two O, for each layer.

    `emissions` is (n_words, n_layers, n_tags). Neighbouring steps are multiplied in pairs,
    which takes log(n_words) rounds where the forward algorithm takes n_words.
    """
    steps = (transitions + emissions[:, :, None, :]).double()
    while len(steps) > 1:
        paired = len(steps) // 2 * 2
        steps = torch.cat([_log_product(steps[0:paired:2], steps[1:paired:2]), steps[paired:]])
    return (steps[0, :, OUTSIDE] + transitions[:, OUTSIDE]).logsumexp(dim=1).to(emissions)


def _log_product(left: Tensor, right: Tensor) -> Tensor:
    """The product of matrices that are given, and returned, as logarithms."""
    rows, columns = left.detach().amax(-1, keepdim=True), right.detach().amax(-2, keepdim=True)
    return ((left - rows).exp() @ (right - columns).exp() + TINY).log() + rows + columns


def crf_loss(emissions: Tensor, transitions: Tensor, right: Tensor) -> Tensor:
    """The negative log-probability of the paths that use only the tags marked `right`."""
    gold = emissions.masked_fill(~right, IMPOSSIBLE)
    return (log_partition(emissions, transitions) - log_partition(gold, transitions)).sum()
