"""The registered architecture: an encoder, then the network."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.util import registry
from thinc.api import ArgsKwargs, Model, torch2xp, xp2torch

from ..errors import SpanieError
from ..excerpt import Excerpt
from .network import Network, NetworkShim, Parts

SpanIE = Model[list[Excerpt], list[dict[str, Any]]]


@registry.architectures("spacy_spanie.SpanIE.v1")
def build_spanie(
    encoder: Model,
    features: Any = None,
    context: Callable | None = None,
    pointer: Callable | None = None,
    tagger: Callable | None = None,
    learn_alpha: bool = False,
    members: int = 1,
) -> SpanIE:
    """Scores for each passage, as `decoding.decoders` describes them. `nO` counts fields."""
    if not (pointer or tagger):
        raise SpanieError("The model needs a `pointer`, a `tagger` or both.")
    if learn_alpha and not (pointer and tagger):
        raise SpanieError("`learn_alpha` weighs the pointer against the tagger, and needs both.")
    parts = Parts(
        features=features,
        context=context,
        pointer=pointer,
        tagger=tagger,
        learn_alpha=learn_alpha,
        members=members,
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


def _init(model: SpanIE, X: list[Excerpt] | None = None, Y: Any = None) -> None:
    encoder = model.get_ref("encoder").initialize(X=X)
    shim_of(model).build(width=encoder.get_dim("nO"), n_fields=model.get_dim("nO"))


def _forward(model: SpanIE, passages: list[Excerpt], is_train: bool) -> tuple[list, Callable]:
    shim = shim_of(model)
    network_of(model).set_dropout(model.attrs["dropout_rate"])
    encoded, backprop_encoder = model.get_ref("encoder")(passages, is_train)
    inputs = [xp2torch(vectors, requires_grad=is_train, device=shim.device) for vectors in encoded]
    outputs = []
    for passage, vectors in zip(passages, inputs, strict=True):
        arrays = shim.parts.inputs(passage)
        rest = {name: torch.from_numpy(array).to(shim.device) for name, array in arrays.items()}
        outputs.append(shim(ArgsKwargs((vectors,), rest), is_train)[0] if len(passage) else {})

    def backprop(d_scores: list[dict[str, Any]]) -> list[Excerpt]:
        for scores, gradients in zip(outputs, d_scores, strict=True):
            d_tensors = [xp2torch(gradients[name], device=shim.device) for name in scores]
            torch.autograd.backward(list(scores.values()), d_tensors)
        return backprop_encoder(
            [torch2xp(v.detach() if v.grad is None else v.grad) for v in inputs]
        )

    return [{name: torch2xp(t.detach()) for name, t in out.items()} for out in outputs], backprop
