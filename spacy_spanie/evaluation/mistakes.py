"""A model's mistakes, sorted by kind, with gold and prediction side by side."""

from collections.abc import Collection
from typing import Any

from ..annotations import Mention
from ..records.record import Entry

KINDS = ("boundary", "missed", "spurious", "screened out", "wrong value")
CONTEXT = 40  # characters


class Mistakes:
    def __init__(self) -> None:
        self.rows: dict[str, list[dict[str, Any]]] = {kind: [] for kind in KINDS}

    def add_spans(
        self,
        source: str,
        text: str,
        predicted: Collection[Mention],
        gold: Collection[Mention],
        screened_out: Collection[Mention],
    ) -> None:
        def add(kind: str, theirs: list[Mention], ours: list[Mention]) -> None:
            views = ([_in_context(text, m.start, m.end) for m in side] for side in (theirs, ours))
            self._add(kind, source, (theirs + ours)[0].key, *views)

        wrong = sorted(set(predicted) - set(gold))
        explained = set()
        for lost in sorted(set(gold) - set(predicted)):
            near = [
                m for m in wrong if m.key == lost.key and m.start < lost.end and lost.start < m.end
            ]
            explained.update(near)
            add(
                "screened out" if lost in screened_out else "boundary" if near else "missed",
                [lost],
                near,
            )
        for mention in wrong:
            if mention not in explained:
                add("spurious", [], [mention])

    def add_value(self, source: str, text: str, key: str, entry: Entry, gold: list) -> None:
        """A field whose values are not the gold ones, where the gold has no offsets."""
        ours = [_in_context(text, span["start"], span["end"]) for span in entry["spans"]]
        kind = "spurious" if not gold else "wrong value" if entry["values"] else "missed"
        self._add(kind, source, key, [("", str(value), "") for value in gold], ours)

    def _add(self, kind: str, source: str, key: str, gold: list, predicted: list) -> None:
        self.rows[kind].append({"source": source, "key": key, "gold": gold, "predicted": predicted})


def _in_context(text: str, start: int, end: int) -> tuple[str, str, str]:
    return text[max(0, start - CONTEXT) : start], text[start:end], text[end : end + CONTEXT // 2]
