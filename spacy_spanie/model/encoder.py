"""The inline encoder: spacy-transformers' model, run over strided windows of wordpieces."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from spacy.util import registry
from spacy_transformers import TransformerModel
from spacy_transformers.data_classes import WordpieceBatch
from thinc.api import Model, get_torch_default_device
from torch.nn.utils.rnn import pad_sequence
from transformers.utils import logging as hub_logging
from transformers.utils.generic import ModelOutput

from ..errors import SpanieError
from ..excerpt import Excerpt, Floats, Ints
from .cache import VectorCache
from .deferred import DeferringShim, Saved
from .narrowing import narrow
from .vocabulary import prune_vocabulary
from .wordpieces import SpanGetter, Windows, special_ids

Encoder = Model[list[Excerpt], list[Any]]
STRIDED = "strided-encoder"


@registry.architectures("spacy_spanie.StridedEncoder.v1")
def build_strided_encoder(
    name: str,
    get_spans: Callable,
    batch_windows: int = 16,
    line_mark: str = "¶",
    freeze_embeddings: bool = False,
    frozen: bool = False,
    all_layers: bool = False,
    pieces_per_script: int = 0,
    mixed_precision: bool = False,
    tokenizer_config: dict[str, Any] | None = None,
    transformer_config: dict[str, Any] | None = None,
    width: int = 0,
) -> Encoder:
    """One vector a word from the pretrained encoder `name`. See docs/configs.md."""
    # transformers would keep a checkpoint's half precision, which Thinc cannot update.
    settings = {"dtype": "float32"} | ({"output_hidden_states": True} if all_layers else {})
    transformer = TransformerModel(
        name,
        get_spans,
        dict(tokenizer_config or {}),
        dict(transformer_config or {}) | settings,
        grad_scaler_config={},  # a fresh dict: the default one is shared between models
    )
    transformer.layers[0].shims[0] = DeferringShim(
        transformer._get_shim()._hfmodel,
        mixed_precision=mixed_precision and get_torch_default_device().type == "cuda",
        grad_scaler_config={},
    )
    attrs = {
        "batch_windows": batch_windows,
        "line_mark": line_mark,
        "freeze_embeddings": freeze_embeddings,
        "frozen": frozen,
        "pieces_per_script": pieces_per_script,
        "width": width,
    }
    forward = VectorCache(_forward) if frozen else _forward
    return Model(STRIDED, forward, init=_init, layers=[transformer], dims={"nO": None}, attrs=attrs)


def join_layers(module: Any, inputs: Any, output: Any) -> None:
    """A forward hook that puts all layers' vectors side by side, if the encoder returns them."""
    if output.hidden_states:
        output.last_hidden_state = torch.cat(output.hidden_states[1:], dim=-1)


def transformer_of(encoder: Model) -> TransformerModel:
    transformer = encoder.layers[0]
    assert isinstance(transformer, TransformerModel)
    return transformer


def windows_of(encoder: Encoder, excerpt: Excerpt) -> Windows:
    transformer = transformer_of(encoder)
    tokenizer = (_saved(encoder) or transformer).tokenizer
    return Windows(tokenizer, excerpt, transformer.attrs["get_spans"], encoder.attrs["line_mark"])


def table_of(encoder: Encoder) -> Floats:
    """The wordpieces' embeddings, of an encoder on the CPU."""
    if saved := _saved(encoder):
        return saved.table
    return transformer_of(encoder).transformer.get_input_embeddings().weight.detach().numpy()


def _saved(encoder: Encoder) -> Saved | None:
    shim = transformer_of(encoder)._get_shim()
    assert isinstance(shim, DeferringShim)
    return shim.saved


def _init(encoder: Encoder, X: list[Excerpt] | None = None, Y: Any = None) -> None:
    transformer = transformer_of(encoder)
    if transformer.attrs["has_transformer"]:
        return
    verbosity = hub_logging.get_verbosity()
    hub_logging.set_verbosity_error()  # it would list every weight of the layers left out
    try:
        transformer.initialize()
    finally:
        hub_logging.set_verbosity(verbosity)
    _check_windows(transformer.tokenizer, transformer.attrs["get_spans"])
    if encoder.attrs["pieces_per_script"]:
        texts = ["".join(excerpt.words) for excerpt in X or ()]
        prune_vocabulary(transformer, texts, encoder.attrs["pieces_per_script"])
    if encoder.attrs["width"]:
        narrow(transformer.transformer, encoder.attrs["width"])
    config = transformer.transformer.config
    n_layers = config.num_hidden_layers if config.output_hidden_states else 1
    encoder.set_dim("nO", config.hidden_size * n_layers)


def _check_windows(tokenizer: Any, get_spans: SpanGetter) -> None:
    probe = range(10_000)
    try:
        spans = get_spans([probe])[0]
    except AttributeError:
        raise SpanieError("The encoder needs spacy-transformers.strided_spans.v1.") from None
    limit = tokenizer.model_max_length - sum(map(len, special_ids(tokenizer)))
    if max(map(len, spans)) > limit:
        raise SpanieError(f"This encoder reads {limit} wordpieces at most. Lower `window`.")
    if set().union(*spans) != set(probe):
        raise SpanieError("The windows leave text out. Set `stride` to `window` or less.")


def _forward(encoder: Encoder, excerpts: list[Excerpt], is_train: bool) -> tuple[list, Callable]:
    transformer = transformer_of(encoder)
    if is_train and encoder.attrs["freeze_embeddings"]:
        transformer.transformer.get_input_embeddings().requires_grad_(False)
    plans = [windows_of(encoder, excerpt) for excerpt in excerpts]
    inputs = [ids for plan in plans for ids in plan.inputs]
    hidden: dict[int, Floats] = {}
    backprops = []
    for batch in _batches(inputs, encoder.attrs["batch_windows"]):
        wordpieces = _pad([inputs[i] for i in batch], transformer.tokenizer.pad_token_id or 0)
        with transformer.transformer.register_forward_hook(join_layers):
            output, backprop_batch = transformer.layers[0](wordpieces, is_train)
        vectors = output.last_hidden_state.detach().float().cpu().numpy()
        hidden.update(zip(batch, vectors, strict=True))
        if is_train:
            backprops.append((batch, backprop_batch))
    in_order = (hidden[i] for i in range(len(inputs)))
    width = encoder.get_dim("nO")
    pooled: list[Any] = [plan.pool([next(in_order) for _ in plan.inputs], width) for plan in plans]

    def backprop(d_pooled: list) -> list[Excerpt]:
        d_hidden = [
            torch.from_numpy(d_window)
            for plan, d_words in zip(plans, d_pooled, strict=True)
            for d_window in plan.unpool(encoder.ops.to_numpy(d_words))
        ]
        for batch, backprop_batch in backprops:
            padded = pad_sequence([d_hidden[i] for i in batch], batch_first=True)
            with _earlier_gradients_set_aside(transformer.transformer):
                backprop_batch(ModelOutput(gradient=padded.to(transformer.transformer.device)))
        return excerpts

    return [encoder.ops.asarray(vectors) for vectors in pooled], backprop


def _batches(inputs: list[Ints], size: int) -> Iterator[list[int]]:
    """Indices of windows of like length, so that little is padding."""
    batch: list[int] = []
    for i in sorted(range(len(inputs)), key=lambda i: -len(inputs[i])):
        if batch and (len(batch) == size or len(inputs[i]) < 0.7 * len(inputs[batch[0]])):
            yield batch
            batch = []
        batch.append(i)
    if batch:
        yield batch


def _pad(inputs: list[Ints], pad_id: int) -> WordpieceBatch:
    lengths = [len(ids) for ids in inputs]
    mask: Any = np.arange(max(lengths)) < np.array(lengths)[:, None]
    padded: Any = np.full(mask.shape, pad_id)
    padded[mask] = np.concatenate(inputs)
    return WordpieceBatch([[] for _ in inputs], padded, mask.astype(np.float32), lengths, None)


@contextmanager
def _earlier_gradients_set_aside(module: torch.nn.Module) -> Iterator[None]:
    """Under mixed precision, Thinc unscales all gradients after each backward pass.

    Those of a step's earlier batches would be divided again, so keep them out of its reach.
    """
    earlier = {p: p.grad for p in module.parameters() if p.grad is not None and p.is_cuda}
    for parameter in earlier:
        parameter.grad = None
    yield
    for parameter, gradient in earlier.items():
        parameter.grad = gradient if parameter.grad is None else gradient + parameter.grad
