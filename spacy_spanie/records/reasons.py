"""A cell's flags in words, for the outputs that people read."""

from ..schema import Field, Schema
from .columns import spelt
from .record import Flag, Record

MAX_QUOTED = 200  # characters of a runner-up or a warning
REASONS: dict[str, str] = {
    Flag.LOW_SCORE: "The model is not sure of this value ({score}).",
    Flag.DOUBTFUL_BLANK: "No value was found, but the document may state one.",
    Flag.CLOSE_ALTERNATIVE: "Another value is nearly as likely.",
    Flag.NO_VALUE: "Words were found that spell no {type}.",
    Flag.DOUBTFUL_READING: "The words may have been misread.",
    Flag.REQUIRED: "This field is required, and has no value.",
    Flag.OUT_OF_ORDER: "This date is before {earlier}.",
    Flag.UNREAD_PAGE: "A page could not be read, and the value may be on it.",
    # The review desk's own.
    "untaught": "No model has read this field yet.",
    "file_changed": "The file has changed since this was entered.",
    "field_changed": "The field's type has changed since this was entered.",
}


def title_of(field: Field) -> str:
    return field.label or field.key


def reasons(field: Field, record: Record, schema: Schema) -> list[str]:
    """Why the cell needs a look, then its warnings and its runner-up. Nothing if it has no flag."""
    entry = record["fields"][field.key]
    if not entry["flags"]:
        return []
    earlier = schema.find(field.not_before or "")
    details = {
        "score": _percentage(min(entry["scores"], default=0)),
        "type": field.type,
        "earlier": title_of(earlier) if earlier else "the one that it should follow",
    }
    lines = [REASONS.get(flag, flag.replace("_", " ")).format(**details) for flag in entry["flags"]]
    prefix = f"{field.key}: "
    lines += (_short(w.removeprefix(prefix)) for w in record["warnings"] if w.startswith(prefix))
    for rival in entry["alternatives"][:1]:
        value = _short(str(spelt(field, rival["value"], rival["spans"])))
        kind = "Runner-up" if entry["values"] else "Best guess"
        lines.append(f"{kind}: {value} ({_percentage(rival['score'])})")
    return lines


def document_remarks(record: Record, schema: Schema) -> list[str]:
    """Its error, or the warnings that are about no single field."""
    if "error" in record:
        return [record["error"]]
    prefixes = tuple(f"{key}: " for key in schema.keys)
    return [warning for warning in record["warnings"] if not warning.startswith(prefixes)]


def _percentage(score: float) -> str:
    return f"{int(round(100 * score, 2))}%"  # down, so that 0.799 does not look like 0.8


def _short(text: str) -> str:
    return text if len(text) <= MAX_QUOTED else f"{text[:MAX_QUOTED]}…"
