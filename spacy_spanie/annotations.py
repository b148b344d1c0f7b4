"""How fields are kept on a `Doc`, for gold and predicted spans alike."""

from typing import Any, NamedTuple, TypedDict

from spacy.attrs import ORTH, SPACY
from spacy.tokens import Doc

SCORES = "scores"  # in `SpanGroup.attrs`: one probability a span
MOVED = "moved"  # in `SpanGroup.attrs`: [start, end, labelled start, labelled end] of each
UNSURE = "unsure"  # in `SpanGroup.attrs`: character ranges that may or may not be the field
WEIGHED = "weighed"  # in `SpanGroup.attrs`, a `Weighed` or a `Tagged`
ANSWERS = "answers"  # in `Doc.user_data`: a sheet's values for the document, by key


class Mention(NamedTuple):
    """A field's span, in characters."""

    start: int
    end: int
    key: str


class Option(TypedDict):
    """A value with its probability, and the character ranges that speak for it."""

    value: str | int | float
    score: float
    spans: list[list[int]]


class Weighed(TypedDict):
    """What a model makes of one field of one document."""

    values: list[Option]
    alternatives: list[Option]
    absent: float


class Tagged(TypedDict):
    """What a tagger makes of one field. The record types its spans and chooses."""

    chances: list[float]  # for each span: that the value which it feeds is right
    runners_up: list[tuple[int, int, float]]  # character ranges, with the same
    absent: float  # that no answer was missed


class Answer(NamedTuple):
    """A value in a sheet, and every place that spells it. It may have none."""

    value: str | int | float  # typed, or as the sheet spells it
    places: list[tuple[int, int]]


# A field without a value has an empty list. A field that the sheet does not have is left out.
Answers = dict[str, list[Answer]]


def answers_of(doc: Doc) -> Answers | None:
    """The sheet's values, or None for a document that was labelled with offsets."""
    if ANSWERS not in doc.user_data:
        return None
    return {
        key: [Answer(value, [(start, end) for start, end in places]) for value, places in answers]
        for key, answers in doc.user_data[ANSWERS].items()
    }


def text_of(doc: Doc) -> str:
    """`doc.text`, several times quicker, because it makes no `Token` objects."""
    table: Any = doc.to_array([ORTH, SPACY])
    orths, spaces = table.reshape(-1, 2).T.tolist()
    words = {orth: doc.vocab.strings[orth] for orth in set(orths)}
    return "".join([words[o] + " " if s else words[o] for o, s in zip(orths, spaces, strict=True)])


def scored_mentions(doc: Doc, keys: list[str]) -> dict[Mention, float]:
    """The spans of these fields with their scores. Gold spans score 1.

    A gold span that was widened to whole tokens keeps its labelled offsets, so that a model
    gets no credit for an answer that it cannot give.
    """
    found = {}
    for key in keys:
        if key in doc.spans:
            group = doc.spans[key]
            scores = group.attrs.get(SCORES) or [1.0] * len(group)
            moved = {(a, b): (start, end) for a, b, start, end in group.attrs.get(MOVED, ())}
            for span, score in zip(group, scores, strict=True):
                place = span.start_char, span.end_char
                start, end = moved.get(place, place)
                found[Mention(start, end, key)] = score
    return found


def weighed_fields(doc: Doc, keys: list[str]) -> dict[str, Weighed | Tagged]:
    groups = {key: doc.spans[key] for key in keys if key in doc.spans}
    return {key: group.attrs[WEIGHED] for key, group in groups.items() if WEIGHED in group.attrs}


def mentions(doc: Doc, keys: list[str]) -> list[Mention]:
    """The distinct spans of these fields, in document order."""
    return sorted(scored_mentions(doc, keys))


def unsure_mentions(doc: Doc, keys: list[str]) -> list[Mention]:
    """The ranges that training counts neither for nor against their field."""
    return [
        Mention(start, end, key)
        for key in keys
        if key in doc.spans
        for start, end in doc.spans[key].attrs.get(UNSURE, ())
    ]


def is_everywhere(mention: Mention, text: str) -> bool:
    return not (text[: mention.start].strip() or text[mention.end :].strip())


def unlabelled_keys(doc: Doc) -> set[str]:
    """The fields that a document's labeller did not look for: they are unsure throughout."""
    unsure = unsure_mentions(doc, [key for key, group in doc.spans.items() if not group])
    text = text_of(doc) if unsure and ANSWERS not in doc.user_data else None
    return {mention.key for mention in unsure if text and is_everywhere(mention, text)}
