"""The `spanie_ner` factory. Importing it registers every part that its config can name."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from spacy.language import Language
from thinc.api import Config, Model

from ..model import borrowed, context, features, heads, listener, spelling, value_heads  # noqa: F401
from . import field_screen, rule, scorer, vote  # noqa: F401
from .clauses import ClauseFinder
from .component import SpanieNer
from .decoders import decoder_named
from .screen import configure_screen

DEFAULTS = Config().from_disk(Path(__file__).with_name("defaults.cfg"))["spanie_ner"]


@Language.factory(
    "spanie_ner",
    assigns=["doc.spans"],
    default_config=DEFAULTS,
    default_score_weights={
        "span_f": 1.0,
        "span_p": 0.0,
        "span_r": 0.0,
        "first_span_f": 0.0,
        "span_per_field": None,
    },
)
def make_spanie_ner(
    nlp: Language,
    name: str,
    model: Model,
    screen: Any,
    decoder: Any,
    weighed_floor: float,
    by_sentence: bool,
    adversarial: float,
    encoder_lr_scale: float,
    head_lr_scale: float,
    use_onnx: bool,
    n_threads: int,
    scorer: Callable | None,  # noqa: F811
    passage_words: int = 2048,
    clauses: Any = None,
) -> SpanieNer:
    return SpanieNer(
        nlp.vocab,
        model,
        name,
        screen=screen or configure_screen(enabled=False),
        decoder=decoder_named(decoder, weighed_floor) if isinstance(decoder, str) else decoder,
        clauses=clauses or ClauseFinder(enabled=False),
        passage_words=passage_words,
        by_sentence=by_sentence,
        adversarial=adversarial,
        encoder_lr_scale=encoder_lr_scale,
        head_lr_scale=head_lr_scale,
        use_onnx=use_onnx,
        n_threads=n_threads,
        scorer=scorer,
    )
