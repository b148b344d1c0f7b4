"""The `spanie_acronym_rule` pipe, which needs no training."""

from collections.abc import Iterable
from typing import Any

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc
from spacy.training import Example

from ..acronyms.rule import match_acronyms
from ..decoding.decoders import Found
from ..decoding.tags import Piece
from ..excerpt import Excerpt
from ..schema import Field, Schema
from .fields import FieldPipe
from .scorer import score_fields


@Language.factory(
    "spanie_acronym_rule", assigns=["doc.spans"], default_config={"short": "short", "long": "long"}
)
def make_acronym_rule(nlp: Language, name: str, short: str, long: str) -> "AcronymRule":
    return AcronymRule(name, short, long)


class AcronymRule(FieldPipe, Pipe):
    """Fills the fields with the keys `short` and `long`. A rule has no doubts: scores are 1."""

    def __init__(self, name: str, short: str, long: str):
        super().__init__(Schema((Field(short, wraps=False), Field(long, wraps=False))))
        self.name = name

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return self.hold(doc)

    def predict(self, docs: Iterable[Doc]) -> list[Found]:
        return [
            {
                Piece(int(excerpt.tokens[start]), int(excerpt.tokens[stop - 1]) + 1, field): 1.0
                for start, stop, field in match_acronyms(excerpt.words)
            }
            for excerpt in map(Excerpt.of, docs)
        ]

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_fields(examples, labels=self.labels)
