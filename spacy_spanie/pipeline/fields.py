"""What every pipe that fills `doc.spans` from a schema has in common."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, NamedTuple, cast

from spacy.language import Language
from spacy.pipeline import Pipe
from spacy.tokens import Doc, Span, SpanGroup
from spacy.training import Example

from ..annotations import SCORES, WEIGHED, Tagged, Weighed
from ..decoding.decoders import Found
from ..decoding.tags import Piece
from ..errors import SpanieError
from ..excerpt import Ints
from ..schema import Schema
from .lifetime import Holder
from .scorer import score_fields
from .threads import in_threads


class Prediction(NamedTuple):
    """A document's spans, in tokens, with their probabilities; and its values, where weighed."""

    spans: Found
    weighed: dict[str, Weighed | Tagged]


class FieldPipe:
    """A mixin. The pipe gives `predict`, which returns a `Prediction` for each document."""

    name: str

    def __init__(self, schema: Schema | None = None):
        self._schema = schema
        self._holder = Holder()

    @property
    def schema(self) -> Schema:
        if self._schema is None:
            raise SpanieError(f"`{self.name}` has no fields. Call `nlp.initialize()` first.")
        return self._schema

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(self._schema.keys) if self._schema else ()

    def count_threads(self) -> int:
        """How many documents are worth reading at once."""
        return 1

    def reads(self, text: str) -> Ints | None:
        """The character ranges (n, 2) that the pipe looks at, or None for all."""
        return None

    @property
    def unscreened(self) -> list[str]:
        """The keys of the fields that are sought in all of the text even so."""
        return []

    def fingerprint(self) -> bytes:
        """Bytes that change whenever the pipe learns something."""
        return b""

    def set_annotations(self, docs: Iterable[Doc], predictions: list[Prediction]) -> None:
        keys = self.schema.keys
        groups = self.schema.groups
        homes = [[key, *(name for name in groups if key in groups[name])] for key in keys]
        for doc, (found, weighed) in zip(docs, predictions, strict=True):
            by_name: dict[str, list[Piece]] = {name: [] for name in [*keys, *groups]}
            for piece in sorted(found):
                for name in homes[piece.field]:
                    by_name[name].append(piece)
            for name, pieces in by_name.items():
                spans = [Span(doc, start, stop, keys[field]) for start, stop, field in pieces]
                attrs: dict[str, Any] = {SCORES: [found[piece] for piece in pieces]}
                attrs |= {WEIGHED: weighed[name]} if name in weighed else {}
                doc.spans[name] = SpanGroup(doc, name=name, attrs=attrs, spans=spans)
            for field in self.schema.fields:
                if field.choices and (own := cast(Weighed | None, weighed.get(field.key))):
                    scores = {o["value"]: o["score"] for o in own["values"] + own["alternatives"]}
                    doc.cats |= {f"{field.key}:{c}": scores.get(c, 0.0) for c in field.choices}

    def _pipe(
        self, stream: Iterable[Doc], find: Callable[[Doc], Prediction], n_threads: int
    ) -> Iterator[Doc]:
        """Annotate in order, with one document to a thread."""
        handle_error = self.get_error_handler()  # type: ignore[attr-defined]
        for doc, found in in_threads(find, stream, n_threads):
            try:
                self.set_annotations([doc], [found.result()])
            except Exception as error:
                handle_error(self.name, self, [doc], error)
            else:
                yield doc

    def hold(self, doc: Doc) -> Doc:
        """Let the fields outlive the last reference to `doc`."""
        self._holder.hold(doc, [*self.schema.keys, *self.schema.groups])
        return doc


class UntrainedPipe(FieldPipe, Pipe):
    """A pipe without weights of its own. A subclass gives `predict`."""

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self.set_annotations([doc], self.predict([doc]))
        return self.hold(doc)

    def score(self, examples: Iterable[Example], **_: Any) -> dict[str, Any]:
        return score_fields(examples, schema=self.schema)


def field_pipe(nlp: Language) -> FieldPipe:
    pipes: list[Any] = [pipe for _, pipe in nlp.pipeline if isinstance(pipe, FieldPipe)]
    if len(pipes) != 1:
        raise SpanieError(
            "The model needs one `spanie_ner`, `spanie_vote` or `spanie_acronym_rule` pipe. "
            f"It has {nlp.pipe_names}."
        )
    return pipes[0]
