"""Loading a pipeline for extraction."""

from typing import Any

import spacy
from spacy.language import Language
from thinc.util import has_cupy, has_torch_cuda_gpu

from ..errors import SpanieError


def use_gpu(gpu_id: int) -> None:
    """Make that GPU the device of pipelines loaded from now on. -1 leaves the CPU."""
    if gpu_id < 0:
        return
    import torch

    if not has_torch_cuda_gpu or gpu_id >= torch.cuda.device_count():
        raise SpanieError(
            f"GPU {gpu_id} was asked for, but PyTorch sees {torch.cuda.device_count()} CUDA "
            "devices. Install a CUDA build of PyTorch, or use GPU id -1 for the CPU."
        )
    if not has_cupy:
        raise SpanieError("spaCy needs cupy for a GPU. Install spacy-spanie's `gpu` extra.")
    spacy.require_gpu(gpu_id)


def load_pipeline(model: Any, gpu_id: int = -1) -> Language:
    """`model` is a package's name, a folder, or a pipeline that is already loaded."""
    if isinstance(model, Language):
        return model
    use_gpu(gpu_id)
    try:
        return spacy.load(model)
    except OSError as error:
        raise SpanieError(
            f"Cannot load the model {str(model)!r}. Give an installed package, or a folder such "
            f"as training/bidding/model-best. {error}"
        ) from None
