"""Reading vectors from a shared `transformer` pipe, or from any other spaCy tok2vec."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from spacy.tokens import Doc, Span
from spacy.util import registry
from spacy_transformers import TransformerModel
from spacy_transformers.layers import TransformerListener
from thinc.api import Model

from ..errors import SpanieError
from ..excerpt import Excerpt
from .encoder import Encoder


@registry.architectures("spacy_spanie.Tok2VecEncoder.v1")
def build_tok2vec_encoder(tok2vec: Model) -> Encoder:
    """Run `tok2vec` on whole documents and take the rows of the excerpts' words."""
    return Model("tok2vec-encoder", _forward, init=_init, layers=[tok2vec], dims={"nO": None})


def _init(encoder: Encoder, X: list[Excerpt] | None = None, Y: Any = None) -> None:
    tok2vec = encoder.layers[0]
    listener = tok2vec.maybe_get_ref("listener") if "listener" in tok2vec.ref_names else None
    if listener is not None:
        if not listener.has_dim("nO"):
            raise SpanieError("The listener has no `transformer` pipe before it. Add one.")
        width = listener.get_dim("nO")
    else:
        docs = [excerpt.doc[:8].as_doc() for excerpt in (X or [])[:1]]
        width = tok2vec.initialize(X=docs).predict(docs)[0].shape[1]
    encoder.set_dim("nO", width, force=True)


def _forward(encoder: Encoder, excerpts: list[Excerpt], is_train: bool) -> tuple[list, Callable]:
    docs = list({id(excerpt.doc): excerpt.doc for excerpt in excerpts}.values())
    listens = any(isinstance(node, TransformerListener) for node in encoder.walk())
    if listens and not is_train and any(getattr(doc._, "trf_data", None) is None for doc in docs):
        raise SpanieError(
            "`spanie_ner` listens to a `transformer` pipe that has not run. Enable it."
        )
    outputs, backprop_docs = encoder.layers[0](docs, is_train)
    vectors = dict(zip(map(id, docs), outputs, strict=True))
    if any(len(vectors[id(doc)]) != len(doc) for doc in docs):
        raise SpanieError("The transformer's span getter skips tokens. Use one that covers all.")
    rows = [encoder.ops.xp.asarray(excerpt.tokens) for excerpt in excerpts]

    def backprop(d_words: list) -> list[Excerpt]:
        d_vectors = {key: encoder.ops.alloc(array.shape) for key, array in vectors.items()}
        for excerpt, tokens, gradient in zip(excerpts, rows, d_words, strict=True):
            d_vectors[id(excerpt.doc)][tokens] += gradient
        backprop_docs(list(d_vectors.values()))
        return excerpts

    return [vectors[id(e.doc)][tokens] for e, tokens in zip(excerpts, rows, strict=True)], backprop


@registry.architectures("spacy_spanie.SharedTransformer.v1")
def build_shared_transformer(
    name: str,
    get_spans: Callable,
    tokenizer_config: dict[str, Any] | None = None,
    transformer_config: dict[str, Any] | None = None,
) -> Model:
    """The `transformer` pipe's model, with windows that count wordpieces and not tokens."""
    settings = dict(transformer_config or {}) | {"dtype": "float32"}
    model = TransformerModel(name, get_spans, dict(tokenizer_config or {}), settings, False, {})
    model.attrs["get_spans"] = partial(_wordpiece_spans, model, get_spans)
    return model


def _wordpiece_spans(
    model: TransformerModel, get_spans: Callable, docs: list[Doc]
) -> list[list[Span]]:
    """Each window holds the tokens that start within it. A token is never split."""
    spans = []
    for doc in docs:
        words = [token.text_with_ws for token in doc]
        pieces = model.tokenizer(words, add_special_tokens=False)["input_ids"] if words else []
        starts = np.cumsum([0, *(max(1, len(ids)) for ids in pieces)])
        windows = get_spans([range(starts[-1])])[0]
        bounds = (np.searchsorted(starts[:-1], (w.start, w.stop)).tolist() for w in windows)
        spans.append([doc[first:stop] for first, stop in bounds if first < stop])
    return spans
