"""The `spanie_acronym_rule` pipe, which needs no training."""

from collections.abc import Iterable

from spacy.language import Language
from spacy.tokens import Doc

from ..acronyms.rule import match_acronyms
from ..decoding.tags import Piece
from ..excerpt import Excerpt
from ..schema import Field, Schema
from .fields import Prediction, UntrainedPipe


class AcronymRule(UntrainedPipe):
    """Fills the fields with the keys `short` and `long`. A rule has no doubts: scores are 1."""

    def __init__(self, name: str, short: str, long: str):
        super().__init__(Schema((Field(short, wraps=False), Field(long, wraps=False))))
        self.name = name

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        return [_matches(Excerpt.of(doc)) for doc in docs]


def _matches(excerpt: Excerpt) -> Prediction:
    found = match_acronyms(excerpt.words)
    return Prediction({Piece(*excerpt.in_tokens(a, b), field): 1.0 for a, b, field in found}, {})


@Language.factory(
    "spanie_acronym_rule", assigns=["doc.spans"], default_config={"short": "short", "long": "long"}
)
def make_acronym_rule(nlp: Language, name: str, short: str, long: str) -> AcronymRule:
    return AcronymRule(name, short, long)
