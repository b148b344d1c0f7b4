"""A saved transformer whose modules are built when something first asks for them.

Importing and building them takes longer than the rest of a cold start, and a compiled model
needs only the tokenizer and the embedding table.
"""

import json
import threading
from typing import Any, NamedTuple, Self

import numpy as np
import safetensors
import srsly
import torch
from spacy_transformers.data_classes import HFObjects
from spacy_transformers.layers.hf_shim import HFShim
from thinc.api import get_torch_default_device
from tokenizers import Tokenizer

from ..excerpt import Floats

_building = threading.Lock()


class Saved(NamedTuple):
    data: bytes
    tokenizer: Tokenizer
    table: Floats  # (n_wordpieces, width)


class DeferringShim(HFShim):
    """While `saved` is set, the shim has no `_model` or `_hfmodel`. Reading either builds both."""

    saved: Saved | None = None

    def from_bytes(self, bytes_data: bytes) -> Self:
        is_cpu = get_torch_default_device().type == "cpu"
        self.saved = _open(bytes_data) if is_cpu else None
        if self.saved is None:
            return super().from_bytes(bytes_data)
        vars(self).pop("_model", None)
        vars(self).pop("_hfmodel", None)
        return self

    def to_bytes(self) -> bytes:
        return saved.data if (saved := self.saved) else super().to_bytes()

    def __getattr__(self, name: str) -> Any:
        if name not in ("_model", "_hfmodel"):
            raise AttributeError(name)
        # When this happens must not change the caller's random numbers.
        with _building, torch.random.fork_rng(devices=[]):
            if self.saved:
                built = HFShim(HFObjects(None, None, None)).from_bytes(self.saved.data)
                self._model, self._hfmodel = built._model.cpu(), built._hfmodel
                self.saved = None
        return vars(self)[name]


def _open(data: bytes) -> Saved | None:
    """None where it takes transformers to tell: a tokenizer in Python, or no one table."""
    message: Any = srsly.msgpack_loads(data)
    files = message["tokenizer"]
    if "tokenizer.json" not in files:
        return None
    tables = [
        np.frombuffer(tensor["data"], np.float32).reshape(tensor["shape"])
        for _, tensor in safetensors.deserialize(message["state"])
        if tensor["shape"][:-1] == [message["config"].get("vocab_size")]
        and tensor["dtype"] == "F32"
    ]
    if len(tables) != 1:
        return None
    tokenizer = Tokenizer.from_buffer(files["tokenizer.json"])
    settings = json.loads(files["tokenizer_config.json"])
    tokenizer.encode_special_tokens = settings.get("split_special_tokens", False)
    return Saved(data, tokenizer, tables[0])
