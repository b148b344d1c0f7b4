"""From labelled documents to the fields and targets that training needs."""

from collections.abc import Iterable

import numpy as np
from spacy.tokens import Doc

from ..annotations import (
    Answer,
    Answers,
    Mention,
    answers_of,
    is_everywhere,
    mentions,
    text_of,
    unlabelled_keys,
    unsure_mentions,
)
from ..decoding.tags import Piece
from ..errors import SpanieError
from ..evaluation.values import by_meaning
from ..excerpt import Excerpt
from ..model.head import Gold, Wanted
from ..schema import Field, Schema
from ..values.fields import Range, type_fields
from .view import View


def schema_for(docs: list[Doc], given: Schema | None) -> Schema:
    """The given schema, checked against the labels; or one made from the keys of `doc.spans`.

    A field that every document leaves unlabelled cannot be learned, and is left out.
    """
    used = list(dict.fromkeys(key for doc in docs for key, group in doc.spans.items() if group))
    if given is None:
        mixed = sorted(
            {
                key
                for doc in docs
                for key, group in doc.spans.items()
                if any(span.label_ not in ("", key) for span in group)
            }
        )
        if mixed or not used:
            raise SpanieError(
                f"`spanie_ner` learns a field from doc.spans[key], labelled with that key. Keys "
                f"found: {used}; holding other labels: {mixed}. Convert the labels with "
                "`spanie convert`, or give a schema."
            )
        return Schema.from_keys(used)
    unknown = [key for key in used if key not in given.keys and key not in given.groups]
    is_sheet = any(answers_of(doc) for doc in docs)
    if docs and not set(used) & set(given.keys) and not is_sheet:
        raise SpanieError(
            f"No training span belongs to a field. The data has spans under {used}, and the "
            f"schema has {given.keys}. Convert the labels with `spanie convert`."
        )
    if unknown:
        raise SpanieError(
            f"The data has spans under {unknown}, which the schema lacks. Add these fields, or "
            "leave them out with `spanie convert --ignore-unknown`."
        )
    return given.without(set.intersection(*map(unlabelled_keys, docs))) if docs else given


def likely_answers(doc: Doc, keys: list[str]) -> list[Mention]:
    """The answers, and the unsure ranges except those that say "somewhere in the document"."""
    text = text_of(doc)
    return mentions(doc, keys) + [
        m for m in unsure_mentions(doc, keys) if not is_everywhere(m, text)
    ]


def gold_answers(reference: Doc, schema: Schema) -> Answers:
    """A document's values: its sheet's, or else those that its labelled spans spell.

    Beside offsets, a `choice` is known from `doc.cats`.
    """
    if (answers := answers_of(reference)) is not None:
        return answers
    answers = type_spans(text_of(reference), mentions(reference, schema.keys), schema)
    for key in unlabelled_keys(reference):
        answers.pop(key, None)
    return answers | gold_choices(reference, schema)


def gold_choices(reference: Doc, schema: Schema) -> Answers:
    """The values of the `choice` fields."""
    answers, sheet = {}, answers_of(reference)
    for field in (field for field in schema.fields if field.choices):
        cats = {c: reference.cats.get(f"{field.key}:{c}") for c in field.choices}
        if sheet is not None and field.key in sheet:
            answers[field.key] = sheet[field.key]
        elif any(truth is not None for truth in cats.values()):
            answers[field.key] = [Answer(choice, []) for choice, truth in cats.items() if truth]
    return answers


def type_spans(text: str, found: list[Mention], schema: Schema) -> Answers:
    """The values that labelled spans spell. A `choice` is not among them."""
    spans: dict[str, list[Range]] = {key: [] for key in schema.keys}
    for start, end, key in sorted(found):
        spans[key].append((start, end))
    answers = {}
    for key, values in type_fields(text, spans, schema).items():
        places: dict[str | int | float, list[Range]] = {}
        for value, ranges in values.typed:
            places.setdefault(value, []).append((min(ranges)[0], max(ranges)[1]))
        answers[key] = [Answer(*pair) for pair in places.items()]
    return {field.key: answers[field.key] for field in schema.fields if not field.choices}


def gold_in(passage: Excerpt, reference: Doc, view: View, answers: Answers) -> Gold:
    """The passage's spans, and those of `answers`. A span that runs over its edge is unsure."""
    keys = view.schema.keys
    pieces: list[Piece] = []
    unsure = [piece for _, piece in _locate(unsure_mentions(reference, keys), passage, keys)]
    for mention, piece in _locate(mentions(reference, keys), passage, keys):
        is_cut = mention.start < passage.starts[0] or mention.end > passage.ends[-1]
        (unsure if is_cut else pieces).append(piece)
    gold = Gold(pieces, unsure, skips=passage.skips().tolist())
    # In a sheet, the unsure ranges are the values' other places.
    in_doubt = set() if answers_of(reference) is not None else {piece.field for piece in unsure}
    for index, field in enumerate(view.schema.fields):
        if field.key not in answers or field.key in view.clause_keys:
            continue
        if field.choices:
            gold.chosen[index] = _chosen(field, answers[field.key])
        else:
            wanted = _quoted(field, answers[field.key], passage, view)
            gold.quoted[index] = wanted._replace(is_complete=False) if index in in_doubt else wanted
    return gold


def _chosen(field: Field, answers: list[Answer]) -> Wanted:
    right = [[field.choices.index(str(v))] for v, _ in answers if str(v) in field.choices]
    return _wanted(field, list(map(np.array, right)), None, len(right) == len(answers))


def _quoted(field: Field, answers: list[Answer], passage: Excerpt, view: View) -> Wanted:
    """A value that stands only in other passages is rightly absent from this one."""
    candidates, values = (None, []) if field.type == "text" else view.candidates(field, passage)
    right, is_complete = [], True
    for value, places in answers:
        rows, is_whole = passage.locate(np.array(places, dtype=np.int64))
        touched = rows[rows[:, 0] < rows[:, 1]]
        if candidates is None:
            found = np.unique(rows[is_whole], axis=0)
        else:
            same = candidates[np.array([by_meaning(v) == by_meaning(value) for v in values], bool)]
            overlaps = (same[:, :1] < touched[:, 1]) & (touched[:, 0] < same[:, 1:])
            found = same[overlaps.any(axis=1)]
            if not len(found):  # augmentation changes a value's digits, and not its place
                found = candidates[(candidates[:, None] == touched).all(axis=2).any(axis=1)]
        if len(found):
            right.append(found)
        elif len(touched) or not places:
            is_complete = False
    return _wanted(field, right, candidates, is_complete)


def _wanted(field: Field, right: list, candidates: np.ndarray | None, is_complete: bool) -> Wanted:
    """Where a field of one value has several, any of them is right."""
    if not field.many and right:
        right, is_complete = [np.concatenate(right)], True
    return Wanted(right, candidates, field.many, is_complete)


def _locate(
    found: list[Mention], passage: Excerpt, keys: list[str]
) -> Iterable[tuple[Mention, Piece]]:
    for mention in found:
        start, stop = passage.rows(mention.start, mention.end)
        if start < stop:
            yield mention, Piece(start, stop, keys.index(mention.key))
