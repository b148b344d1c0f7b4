"""Keeping a `Doc` alive for as long as one of its fields is in use.

A `SpanGroup` refers to its `Doc` weakly, so `nlp(text).spans[key]` would be dead on arrival.
"""

import gc

from spacy.tokens import Doc, SpanGroup

# Only the cycle collector frees these docs, and it counts objects, not their tokens' memory.
COLLECT_AFTER_TOKENS = 500_000


class HoldingGroup(SpanGroup):
    held: Doc


class Holder:
    def __init__(self) -> None:
        self._tokens = 0

    def hold(self, doc: Doc, names: list[str]) -> None:
        """Replace these groups with ones that hold `doc`. `doc.spans.clear()` undoes it."""
        for name in names:
            old = doc.spans[name]
            doc.spans[name] = group = HoldingGroup(doc, name=name, attrs=old.attrs, spans=old)
            group.held = doc
        self._tokens += len(doc)
        if self._tokens > COLLECT_AFTER_TOKENS:
            self._tokens = 0
            gc.collect()
