"""From training examples to the model's lessons, each made once where it cannot change."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any, Protocol
from weakref import WeakKeyDictionary
from zlib import crc32

from spacy.tokens import Doc
from spacy.training import Example

from ..annotations import mentions, text_of
from ..errors import SpanieError
from ..excerpt import Excerpt
from ..model.architecture import SpanIE, shim_of
from ..model.learning import Lesson
from ..model.network import Parts
from ..schema import Schema
from .gold import gold_answers, gold_choices, gold_in
from .segments import Screen
from .view import View

Folds = dict[str, int | None]  # by digest: the member that a training text is kept from


class Pupil(Protocol):
    """What lessons need to know of the pipe."""

    model: SpanIE
    screen: Screen

    @property
    def schema(self) -> Schema: ...

    def fold_of(self, text: str) -> int | None: ...

    def view(self, doc: Doc, answers: list | None = None) -> View: ...

    def passages(self, excerpt: Excerpt) -> Iterator[tuple[slice, slice]]: ...


def is_endless(training: Mapping[str, Any]) -> bool:
    """Whether a config's [training] leaves its length to `spanie train`."""
    return (
        training.get("max_steps") == training.get("patience") == 0 >= training.get("max_epochs", 0)
    )


def digest(text: str) -> str:
    return f"{crc32(text.encode()):08x}"


def deal_folds(docs: list[Doc], parts: Parts, earlier: Folds) -> Folds:
    """Deal new texts to the smallest fold with room. A text that was learned keeps its place."""
    if not parts.folds:
        return {}
    digests = sorted({digest(text_of(doc)) for doc in docs})
    folds, sizes = dict(earlier), Counter(earlier.get(text) for text in digests)
    for text in (text for text in digests if text not in earlier):
        smallest = min(range(parts.members), key=sizes.__getitem__)
        folds[text] = None if 0 < parts.fold_size <= sizes[smallest] else smallest
        sizes[folds[text]] += 1
    return folds


class Lessons:
    def __init__(self) -> None:
        self._made: WeakKeyDictionary[Doc, list[Lesson]] = WeakKeyDictionary()

    def __reduce__(self) -> tuple:
        return type(self), ()

    def of(self, example: Example, pipe: Pupil) -> list[Lesson]:
        reference = example.reference
        if reference in self._made:
            return self._made[reference]
        parts, schema = shim_of(pipe.model).parts, pipe.schema
        view = pipe.view(example.predicted, mentions(reference, schema.keys))
        if view.text != text_of(reference):
            raise SpanieError(f"An example's two texts differ. It starts: {view.text[:40]!r}")
        answers = (gold_answers if "places" in parts.heads else gold_choices)(reference, schema)
        passages = [view.excerpt[rows] for rows, _ in pipe.passages(view.excerpt)]
        fold = pipe.fold_of(view.text)
        lessons = [
            Lesson(p, parts.inputs(p) if len(p) else {}, gold_in(p, reference, view, answers), fold)
            for p in passages
        ]
        is_frozen = pipe.model.get_ref("encoder").attrs.get("frozen")
        if is_frozen and not (pipe.screen.enabled and pipe.screen.is_noisy):
            self._made[reference] = lessons
        return lessons
