"""Comparing extracted values with the right ones."""

import re
from collections.abc import Callable, Iterable

from ..text import letters_and_digits, squeeze

Key = Callable[[object], str]


def exact(value: object) -> str:
    """Without width and whitespace."""
    return squeeze(str(value))


def key_for(field_type: str, *, is_sheet: bool) -> Key:
    """People type a sheet's text in their own case and punctuation, so those do not count."""
    if not is_sheet:
        return exact
    return _loose if field_type == "text" else by_meaning


def by_meaning(value: object) -> str:
    """A typed value. Twelve months are a year."""
    months = re.fullmatch(r"P(?:(\d+)Y)?(?:(\d+)M)?", str(value))
    return f"P{12 * int(months[1] or 0) + int(months[2] or 0)}M" if months else exact(value)


def _loose(value: object) -> str:
    return letters_and_digits(str(value))


def count_values(ours: Iterable, theirs: Iterable, key: Key) -> tuple[int, int, int]:
    """How many distinct values are right, given and wanted."""
    given, wanted = set(map(key, ours)), set(map(key, theirs))
    return len(given & wanted), len(given), len(wanted)
