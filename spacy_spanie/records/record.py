"""A document's record: its fields' values, with the spans and boxes that they came from.

A record is a plain dictionary, and its own JSON form. docs/records.md describes it.
"""

from enum import StrEnum
from typing import Any, NotRequired, Required, TypedDict

from ..values.reading import Value


class Flag(StrEnum):
    """Why a cell needs a look."""

    LOW_SCORE = "low_score"
    DOUBTFUL_BLANK = "doubtful_blank"
    CLOSE_ALTERNATIVE = "close_alternative"
    NO_VALUE = "no_value"
    DOUBTFUL_READING = "doubtful_reading"
    REQUIRED = "required"
    OUT_OF_ORDER = "out_of_order"
    UNREAD_PAGE = "unread_page"


class Place(TypedDict):
    """A span of the document's text."""

    text: str
    start: int
    end: int
    score: float
    value: int | None  # the index of the first value that it feeds
    boxes: list[dict[str, Any]]


class Alternative(TypedDict):
    value: Value
    score: float
    spans: list[Place]


class Entry(TypedDict):
    """One field of one document: a cell."""

    values: list[Value]
    scores: list[float]
    spans: list[Place]
    flags: list[str]  # the values of `Flag`
    alternatives: list[Alternative]
    absent: NotRequired[float]  # from a model that weighs blanks


class Record(TypedDict, total=False):
    """It has either `error`, or `warnings` and `fields`."""

    source: Required[str]
    id: object
    approved: bool  # by a person; only the review desk's exports have it
    error: str
    warnings: list[str]
    recognised_pages: list[int]
    fields: dict[str, Entry]


def error_record(source: str, cause: object) -> Record:
    return {"source": source, "error": str(cause)}


def is_doubtful(record: Record, key: str) -> bool:
    return bool(record["fields"][key]["flags"])
