"""The registered architecture: an encoder, then the network."""

from collections.abc import Callable
from typing import Any

import torch
from spacy.util import registry
from thinc.api import Model, torch2xp, xp2torch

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
    fold_size: int = 0,
    clues: Any = None,
    places: Callable | None = None,
    keywords: int = 0,
    cues: int = 0,
) -> SpanIE:
    """Scores for each passage, as `decoding.decoders` describes them. `nO` counts fields."""
    named = {"pointer": pointer, "tagger": tagger, "boundaries": boundaries, "places": places}
    if not (heads := {name: head for name, head in named.items() if head}):
        raise SpanieError(f"The model needs a head: one of {', '.join(named)}.")
    if members < 1 + folds:
        raise SpanieError("`members` must be at least 1, and at least 2 with `folds`.")
    if learn_alpha and not (pointer and tagger):
        raise SpanieError("`learn_alpha` weighs the pointer against the tagger, and needs both.")
    if cues and not (places and features):
        raise SpanieError("`cues` needs the `places` head and `features`.")
    parts = Parts(
        projection=projection,
        features=features,
        context=context,
        clues=clues,
        heads=heads,
        learn_alpha=learn_alpha,
        members=members,
        folds=folds,
        fold_size=fold_size,
        keywords=keywords,
        cues=cues,
    )
    return Model(
        "spanie",
        _forward,
        init=_init,
        layers=[encoder],
        refs={"encoder": encoder},
        shims=[NetworkShim(parts)],
        dims={"nO": None},
        attrs={"n_choices": ()},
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
    shim_of(model).build(
        width=encoder.get_dim("nO"),
        n_fields=model.get_dim("nO"),
        n_choices=model.attrs["n_choices"],
    )


def predict(model: SpanIE, passages: list[Excerpt], member: int | None = None) -> list[dict]:
    """The members' average scores, or those of one `member`. An empty passage has none."""
    shim, network = shim_of(model), network_of(model).eval()

    def score(passage: Excerpt, vectors: Any) -> dict[str, Any]:
        arrays: dict[str, Any] = {"vectors": vectors} | shim.parts.inputs(passage)
        inputs = {name: xp2torch(array, device=shim.device) for name, array in arrays.items()}
        with torch.no_grad():
            return {name: torch2xp(t) for name, t in network(**inputs, member=member).items()}

    pairs = zip(passages, model.get_ref("encoder").predict(passages), strict=True)
    return [score(passage, vectors) if len(passage) else {} for passage, vectors in pairs]


def _forward(model: SpanIE, passages: list[Excerpt], is_train: bool) -> tuple[list, Callable]:
    if is_train:
        raise SpanieError("Each member has its own loss, so train this model through its pipe.")
    return predict(model, passages), lambda _: passages
