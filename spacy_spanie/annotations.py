"""How fields are kept on a `Doc`, for gold and predicted spans alike."""

from typing import NamedTuple

from spacy.tokens import Doc

SCORES = "scores"  # in `SpanGroup.attrs`: one probability a span
UNSURE = "unsure"  # in `SpanGroup.attrs`: character ranges that may or may not be the field


class Mention(NamedTuple):
    """A field's span, in characters."""

    start: int
    end: int
    key: str


def scored_mentions(doc: Doc, keys: list[str]) -> dict[Mention, float]:
    """The spans of these fields with their scores. Gold spans score 1."""
    found = {}
    for key in keys:
        if key in doc.spans:
            group = doc.spans[key]
            scores = group.attrs.get(SCORES) or [1.0] * len(group)
            for span, score in zip(group, scores, strict=True):
                found[Mention(span.start_char, span.end_char, key)] = score
    return found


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
