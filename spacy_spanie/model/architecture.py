"""The registered architecture: an encoder, then the network."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch

from ..decoding.decoders import PER_WORD
from ..errors import SpanieError
from ..excerpt import Excerpt
from .encoder import transformer_of
from .network import Network, NetworkShim, Parts

SpanIE = Model[list[Excerpt], list[dict[str, Any]]]


@registry.architectures("spacy_spanie.SpanIE.v1")
def build_spanie(
    encoder: Model,
    projection: int = 0,
    features: Any = None,
    context: Callable | None = None,
    pointer: Callable | None = None,
    tagger: Callable | None = None,
    boundaries: Callable | None = None,
    learn_alpha: bool = False,
    members: int = 1,
    folds: bool = False,
) -> SpanIE:
    """Scores for each passage, as `decoding.decoders` describes them. `nO` counts fields."""
    if not (pointer or tagger or boundaries):
        raise SpanieError("The model needs a head: `pointer`, `tagger` or `boundaries`.")
    if members < 1 + folds:
        raise SpanieError("`members` must be at least 1, and at least 2 with `folds`.")
    if learn_alpha and not (pointer and tagger):
        raise SpanieError("`learn_alpha` weighs the pointer against the tagger, and needs both.")
    parts = Parts(
        projection=projection,
        features=features,
        context=context,
        pointer=pointer,
        tagger=tagger,
        boundaries=boundaries,
        learn_alpha=learn_alpha,
        members=members,
        folds=folds,
    )
    return Model(
        "spanie",
        _forward,
        init=_init,
        layers=[encoder],
        refs={"encoder": encoder},
        shims=[NetworkShim(parts)],
        dims={"nO": None},
        attrs={"dropout_rate": 0.0},
    )


def shim_of(model: SpanIE) -> NetworkShim:
    shim = model.shims[0]
    assert isinstance(shim, NetworkShim)
    return shim


def network_of(model: SpanIE) -> Network:
    network = shim_of(model).network
    if network is None:
        raise SpanieError("`spanie_ner` has no weights. Call `nlp.initialize()` or load a model.")
    return network


def embedding_tables(model: SpanIE) -> list[torch.nn.Module]:
    """The features' tables, and the wordpiece table of an inline encoder that trains."""
    tables: list = [m for m in network_of(model).modules() if isinstance(m, torch.nn.Embedding)]
    encoder = model.get_ref("encoder")
    if not encoder.attrs["frozen"]:
        tables.append(transformer_of(encoder).transformer.get_input_embeddings())
    return tables


def _init(model: SpanIE, X: list[Excerpt] | None = None, Y: Any = None) -> None:
    encoder = model.get_ref("encoder").initialize(X=X)
    shim_of(model).build(width=encoder.get_dim("nO"), n_fields=model.get_dim("nO"))


def _forward(model: SpanIE, passages: list[Excerpt], is_train: bool) -> tuple[list, Callable]:
    """An empty passage has no scores."""
    shim, network = shim_of(model), network_of(model)
    network.set_dropout(model.attrs["dropout_rate"])
    encoded, backprop_encoder = model.get_ref("encoder")(passages, is_train)
    inputs = [xp2torch(vectors, requires_grad=is_train, device=shim.device) for vectors in encoded]
    read = [i for i, p in enumerate(passages) if len(p)]
    outputs: list[dict[str, Any]] = [{} for _ in passages]
    if read:
        arrays = shim.parts.inputs(*(passages[i] for i in read))
        lengths = [len(passages[i]) for i in read]
        rest: dict = {name: torch.from_numpy(a).to(shim.device) for name, a in arrays.items()}
        rest["lengths"] = lengths if len(read) > 1 else None
        joined, _ = shim(ArgsKwargs((torch.cat([inputs[i] for i in read]),), rest), is_train)
        for name, tensor in joined.items():
            shares = tensor.split(lengths) if name in PER_WORD else [tensor] * len(read)
            for i, share in zip(read, shares, strict=True):
                outputs[i][name] = share

    def backprop(d_scores: list[dict[str, Any]]) -> list[Excerpt]:
        places = [(i, name) for i in read for name in outputs[i]]
        torch.autograd.backward(
            [outputs[i][name] for i, name in places],
            [xp2torch(d_scores[i][name], device=shim.device) for i, name in places],
        )
        return backprop_encoder(
            [torch2xp(torch.zeros_like(v) if v.grad is None else v.grad) for v in inputs]
        )

    return [{name: torch2xp(t.detach()) for name, t in out.items()} for out in outputs], backprop
