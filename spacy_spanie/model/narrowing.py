"""Shrinking a pretrained BERT-like encoder to a smaller width, as a start for training."""

from typing import Any

import torch
from torch import Tensor

from ..errors import SpanieError

INNER_RATIO = 2  # of a feed-forward block's width to the encoder's


def narrow(transformer: Any, width: int) -> None:
    """Keep the embeddings' principal directions, the first heads and the strongest neurons."""
    config, old = transformer.config, transformer.state_dict()
    if width >= config.hidden_size:
        return
    if "encoder.layer.0.attention.self.query.weight" not in old:
        raise SpanieError("Only a BERT-like encoder can be narrowed. Set its `width` to 0.")
    head_width = config.hidden_size // config.num_attention_heads
    if width < 0 or width % head_width:
        raise SpanieError(f"This encoder's `width` must be a multiple of {head_width}.")
    table = old["embeddings.word_embeddings.weight"]
    table -= table.mean(dim=0)
    basis = torch.linalg.eigh(table.T @ table).eigenvectors[:, -width:]
    config.hidden_size, config.num_attention_heads = width, width // head_width
    config.intermediate_size = min(INNER_RATIO * width, config.intermediate_size)
    narrowed = type(transformer)(config).to(table.device)
    for name, weight in narrowed.named_parameters():
        if name.endswith("weight") and "LayerNorm" not in name and "pooler" not in name:
            weight.data.copy_(_projected(name, old, basis, config.intermediate_size))
    for name, child in narrowed.named_children():
        setattr(transformer, name, child)


def _projected(name: str, old: dict[str, Tensor], basis: Tensor, inner_width: int) -> Tensor:
    weight, width, layer = old[name], basis.shape[1], ".".join(name.split(".")[:3])
    if name.startswith("embeddings"):
        return weight @ basis
    if ".attention." in name:
        return weight[:width] @ basis if ".self." in name else basis.T @ weight[:, :width]
    widen, shrink = (old[f"{layer}.{part}.dense.weight"] for part in ("intermediate", "output"))
    kept = (widen.norm(dim=1) * shrink.norm(dim=0)).topk(inner_width).indices
    return widen[kept] @ basis if ".intermediate." in name else basis.T @ shrink[:, kept]
