"""Shrinking a pretrained encoder's feed-forward blocks, which are two thirds of its work."""

import torch
from torch import nn

from ..errors import SpanieError


def narrow(transformer: nn.Module, width: int) -> None:
    """Keep each block's `width` strongest neurons. Training makes up for the others."""
    blocks = [
        m for m in transformer.modules() if hasattr(m, "intermediate") and hasattr(m, "output")
    ]
    if not blocks:
        raise SpanieError("Only a BERT-like encoder can be narrowed. Set `inner_width` to 0.")
    for block in blocks:
        widen, shrink = (
            block.get_submodule("intermediate.dense"),
            block.get_submodule("output.dense"),
        )
        assert isinstance(widen, nn.Linear) and isinstance(shrink, nn.Linear)
        with torch.no_grad():
            strength = widen.weight.norm(dim=1) * shrink.weight.norm(dim=0)
            kept = strength.argsort(descending=True, stable=True)[:width]
            widen.weight = nn.Parameter(widen.weight[kept])
            widen.bias = nn.Parameter(widen.bias[kept])
            shrink.weight = nn.Parameter(shrink.weight[:, kept].contiguous())
        widen.out_features = shrink.in_features = len(kept)
    setattr(transformer.config, "intermediate_size", len(kept))  # noqa: B010
