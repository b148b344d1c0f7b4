"""All of a document's fields in one displaCy view."""

from html import escape
from typing import Any

from spacy import displacy
from spacy.tokens import Doc

from ..annotations import SCORES

GOLDEN_ANGLE = 137.5  # steps of it keep neighbouring fields' colours apart


def render(doc: Doc, **settings: Any) -> str | None:
    """Show the fields in a notebook; elsewhere, return the HTML. `settings` go to displaCy."""
    spans = {
        (span.start, span.end, escape(span.label_))
        for group in doc.spans.values()
        if SCORES in group.attrs
        for span in group
    }
    labels = sorted({label for _, _, label in spans})
    colors = {label: f"hsl({i * GOLDEN_ANGLE:.0f} 75% 75%)" for i, label in enumerate(labels)}
    parsed = {
        "text": doc.text,
        "tokens": [token.text for token in doc],
        "spans": [
            {"start_token": start, "end_token": end, "label": label}
            for start, end, label in sorted(spans)
        ],
    }
    return displacy.render(
        parsed, style="span", manual=True, options={"colors": colors}, **settings
    )
