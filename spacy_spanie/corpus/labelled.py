"""The one record type that every label format becomes, and its way to and from a `Doc`."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import numpy as np
from spacy.attrs import IDX, IS_SPACE, LENGTH
from spacy.language import Language
from spacy.tokens import Doc, DocBin, Span, SpanGroup
from spacy.util import get_words_and_spaces
from spacy.vocab import Vocab

from ..annotations import (
    ANSWERS,
    MOVED,
    UNSURE,
    Answers,
    Mention,
    answers_of,
    mentions,
    text_of,
    unsure_mentions,
)
from ..errors import SpanieError

SOURCE = "source"  # in `Doc.user_data`
GIVEN_TOKENS = "given_tokens"  # in `Doc.user_data`: true if no tokenizer may redo them


@dataclass
class Labelled:
    """A text and its answers. `notes` tell what conversion had to change or leave out."""

    source: str
    text: str
    mentions: list[Mention]
    unsure: list[Mention] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    tokens: list[str] | None = None
    answers: Answers | None = None  # from a sheet; `mentions` then holds each one's likeliest place
    cats: dict[str, float] = field(default_factory=dict)  # choices, as KEY:CHOICE

    @classmethod
    def from_doc(cls, doc: Doc) -> Self:
        keys = list(doc.spans)
        source = doc.user_data.get(SOURCE, "")
        tokens = [token.text for token in doc] if doc.user_data.get(GIVEN_TOKENS) else None
        found, unsure = mentions(doc, keys), unsure_mentions(doc, keys)
        return cls(source, text_of(doc), found, unsure, [], tokens, answers_of(doc), dict(doc.cats))

    def make_doc(self, nlp: Language) -> Doc:
        """The text in its given tokens, or else in the pipeline's."""
        if self.tokens is None:
            return nlp.make_doc(self.text)
        words, spaces = get_words_and_spaces(self.tokens, self.text)
        return Doc(nlp.vocab, words, spaces, user_data={GIVEN_TOKENS: True})

    def annotate(self, doc: Doc) -> list[str]:
        """Put the answers on `doc`, at whole tokens. Returns a note for each that moved."""
        table = doc.to_array([IDX, LENGTH, IS_SPACE]).reshape(-1, 3).astype(np.int64)
        words = np.flatnonzero(table[:, 2] == 0)
        starts, ends = table[words, 0], table[words, 0] + table[words, 1]
        doc.user_data[SOURCE], doc.cats = self.source, dict(self.cats)
        if self.answers is not None:
            doc.user_data[ANSWERS] = {k: list(map(tuple, each)) for k, each in self.answers.items()}
        for key in sorted({mention.key for mention in self.mentions + self.unsure}):
            ranges = [[start, end] for start, end, other in self.unsure if other == key]
            doc.spans[key] = SpanGroup(doc, name=key, attrs={UNSURE: ranges} if ranges else {})
        notes, placed = [], set()
        for start, end, key in sorted(set(self.mentions)):
            first, stop = np.searchsorted(ends, start, "right"), np.searchsorted(starts, end)
            what = f"{key} {self.text[start:end]!r} at {start}"
            if first >= stop or start >= end:
                notes.append(f"unplaced: {what} is blank")
                continue
            span = Span(doc, int(words[first]), int(words[stop - 1]) + 1, key)
            if (span.start_char, span.end_char) != (start, end):
                notes.append(f"moved: {what} became {span.text!r}")
            if (span.start, span.end, key) not in placed:
                placed.add((span.start, span.end, key))
                doc.spans[key].append(span)
                place = [span.start_char, span.end_char]
                if (trimmed := [max(start, place[0]), min(end, place[1])]) != place:
                    doc.spans[key].attrs.setdefault(MOVED, []).append(place + trimmed)
        return notes


def read_docs(path: Path, vocab: Vocab) -> Iterator[Doc]:
    """The documents of a `.spacy` file."""
    if not path.is_file():
        raise SpanieError(f"No corpus at {path}. Make one with `spanie convert`.")
    try:
        return DocBin().from_disk(path).get_docs(vocab)
    except ValueError:
        raise SpanieError(f"{path} is not a DocBin. Make one with `spanie convert`.") from None
