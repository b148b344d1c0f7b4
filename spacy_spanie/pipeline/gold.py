"""From labelled documents to the fields and targets that training needs."""

from collections.abc import Iterable

from spacy.tokens import Doc

from ..annotations import Mention, mentions, unsure_mentions
from ..decoding.tags import Piece
from ..errors import SpanieError
from ..excerpt import Excerpt
from ..model.losses import Gold
from ..schema import Schema


def schema_for(docs: list[Doc], given: Schema | None) -> Schema:
    """The given schema, checked against the labels; or one made from the keys of `doc.spans`."""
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
    if docs and not set(used) & set(given.keys):
        raise SpanieError(
            f"No training span belongs to a field. The data has spans under {used}, and the "
            f"schema has {given.keys}. Convert the labels with `spanie convert`."
        )
    if unknown:
        raise SpanieError(
            f"The data has spans under {unknown}, which the schema lacks. Add these fields, or "
            "leave them out with `spanie convert --ignore-unknown`."
        )
    return given


def likely_answers(doc: Doc, keys: list[str]) -> list[Mention]:
    """The answers, and the unsure ranges except those that say "somewhere in the document"."""
    end = doc[-1].idx if len(doc) else 0
    return mentions(doc, keys) + [m for m in unsure_mentions(doc, keys) if m.start or m.end < end]


def gold_in(passage: Excerpt, reference: Doc, keys: list[str]) -> Gold:
    """The passage's answers. One that runs over its edge is unsure."""
    pieces: list[Piece] = []
    unsure = [piece for _, piece in _locate(unsure_mentions(reference, keys), passage, keys)]
    for mention, piece in _locate(mentions(reference, keys), passage, keys):
        is_cut = mention.start < passage.starts[0] or mention.end > passage.ends[-1]
        (unsure if is_cut else pieces).append(piece)
    return Gold(pieces, unsure)


def _locate(
    found: list[Mention], passage: Excerpt, keys: list[str]
) -> Iterable[tuple[Mention, Piece]]:
    for mention in found:
        start, stop = passage.rows(mention.start, mention.end)
        if start < stop:
            yield mention, Piece(start, stop, keys.index(mention.key))
