"""The flags of a record's cells."""

from collections.abc import Mapping

from ..schema import Field
from .record import Entry, Flag

DOUBT_BELOW = 0.8  # the probability of a value, or of a blank
CLOSE_SHARE = 0.5  # of the least sure value's score


def check(field: Field, entries: Mapping[str, Entry], has_unread_page: bool) -> list[Flag]:
    """The flags that a cell earns by its scores, by its schema and by its document."""
    entry = entries[field.key]
    least, is_blank = min(entry["scores"], default=1.0), not entry["values"]
    rival = max((alternative["score"] for alternative in entry["alternatives"]), default=0.0)
    earlier = entries[field.not_before]["values"] if field.not_before else []
    earned = {
        Flag.LOW_SCORE: least < DOUBT_BELOW,
        Flag.DOUBTFUL_BLANK: is_blank and entry.get("absent", 1.0) < DOUBT_BELOW,
        Flag.CLOSE_ALTERNATIVE: not is_blank and rival >= CLOSE_SHARE * least,
        Flag.REQUIRED: is_blank and field.required,
        Flag.OUT_OF_ORDER: bool(earlier)
        and any(all(_is_before(str(v), str(e)) for e in earlier) for v in entry["values"]),
        Flag.UNREAD_PAGE: has_unread_page,
    }
    return [flag for flag, is_earned in earned.items() if is_earned]


def _is_before(moment: str, other: str) -> bool:
    """A date without a time is neither before nor after a time on that day."""
    return moment[: len(other)] < other[: len(moment)]
