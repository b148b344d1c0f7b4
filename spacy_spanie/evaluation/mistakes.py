"""A model's mistakes: for each document and field that has one, gold beside prediction."""

from collections.abc import Collection
from typing import NamedTuple

from ..annotations import Mention
from ..records.record import Entry
from ..text import letters_and_digits

CONTEXT = 40  # characters


class Quote(NamedTuple):
    """A span in its context, or a bare value. It is right if the other side has it too."""

    before: str
    text: str
    after: str
    is_right: bool


class WrongCell(NamedTuple):
    source: str
    key: str
    kinds: list[str]  # of boundary, missed, spurious, screened out and wrong value
    gold: list[Quote]
    predicted: list[Quote]


class Mistakes:
    def __init__(self) -> None:
        self.cells: list[WrongCell] = []

    def add_spans(
        self,
        source: str,
        text: str,
        predicted: Collection[Mention],
        gold: Collection[Mention],
        screened_out: Collection[Mention],
    ) -> None:
        for key in sorted({mention.key for mention in set(predicted) ^ set(gold)}):
            ours, theirs = ({m for m in side if m.key == key} for side in (predicted, gold))
            wrong, lost = ours - theirs, theirs - ours
            kinds = {"spurious" for mention in wrong if not _overlaps(mention, lost)}
            for mention in lost:
                kind = "boundary" if _overlaps(mention, wrong) else "missed"
                kinds.add("screened out" if mention in screened_out else kind)
            quotes = (
                [_quote(text, m.start, m.end, m in ours & theirs) for m in sorted(side)]
                for side in (theirs, ours)
            )
            self.cells.append(WrongCell(source, key, sorted(kinds), *quotes))

    def add_value(self, source: str, text: str, key: str, entry: Entry, gold: list) -> None:
        """A field whose values are not the gold ones, where the gold has no offsets."""
        ours, theirs = (
            [letters_and_digits(str(v)) for v in side] for side in (entry["values"], gold)
        )
        predicted = []
        for index, value in enumerate(entry["values"]):
            quote = Quote("", str(value), "", ours[index] in theirs)
            span = next((span for span in entry["spans"] if span["value"] == index), None)
            if span:
                before, spelt, after, _ = _quote(text, span["start"], span["end"], False)
                shown = spelt if spelt == quote.text else f"{spelt} → {value}"
                quote = Quote(before, shown, after, quote.is_right)
            predicted.append(quote)
        unread = (span for span in entry["spans"] if span["value"] is None)
        predicted += (_quote(text, span["start"], span["end"], False) for span in unread)
        wanted = [Quote("", str(v), "", it in ours) for v, it in zip(gold, theirs, strict=True)]
        kind = "spurious" if not gold else "wrong value" if entry["values"] else "missed"
        self.cells.append(WrongCell(source, key, [kind], wanted, predicted))


def _overlaps(mention: Mention, others: set[Mention]) -> bool:
    return any(other.start < mention.end and mention.start < other.end for other in others)


def _quote(text: str, start: int, end: int, is_right: bool) -> Quote:
    before, after = text[max(0, start - CONTEXT) : start], text[end : end + CONTEXT // 2]
    return Quote(before, text[start:end], after, is_right)
