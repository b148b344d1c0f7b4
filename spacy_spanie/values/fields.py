"""From a document's spans to each field's typed values."""

import datetime as dt
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from ..schema import Field, FieldType, Schema
from ..text import UNSPACED, fold_in_place
from .calendar import settle
from .dates import Spelt, find_dates, read_times, read_years, weekday_after
from .numerals import read_durations, read_money, read_numbers, read_percents
from .phones import read_phones
from .reading import Reading, Value

Range = tuple[int, int]
TIME_REACH = 200  # characters between a date and its time
SAME_SPAN = 30  # a time this close after a date is part of its place
READERS: dict[str, Callable[[str], Iterable[Reading]]] = {
    "year": read_years,
    "phone": read_phones,
    "number": read_numbers,
    "percent": read_percents,
    "money": read_money,
    "duration": read_durations,
}


class Typed(NamedTuple):
    """A value and the character ranges that spell it."""

    value: Value
    ranges: list[Range]


@dataclass
class FieldValues:
    typed: list[Typed] = field(default_factory=list)
    problems: list[tuple[Range, str]] = field(default_factory=list)


def type_fields(text: str, spans: dict[str, list[Range]], schema: Schema) -> dict[str, FieldValues]:
    """The values of each field, in document order, from its spans in that order."""
    folded = fold_in_place(text)
    runs = {f.key: _join_wrapped(text, spans.get(f.key, []), f) for f in schema.fields}
    dated = [f for f in schema.fields if f.type in ("date", "datetime")]
    dates = {f.key: list(_dates_in(folded, runs[f.key], schema)) for f in dated}
    anchors: dict[str, list[dt.date]] = {"date": [], "datetime": []}
    for item in dated:
        days = (d.in_year(d.year) for d in dates[item.key] if d.year and not d.problem)
        anchors[item.type] += filter(None, days)
    values = {}
    for item in schema.fields:
        if item.type in ("text", "choice"):
            typed = [
                Typed(unwrap(text[start:end]), [(start, end)]) for start, end in runs[item.key]
            ]
            values[item.key] = FieldValues(typed)
        elif item.type in READERS:
            readings = _read(READERS[item.type], folded, runs[item.key])
            values[item.key] = FieldValues([Typed(r.value, [(r.start, r.end)]) for r in readings])
        else:
            times = _times_in(folded, runs[item.key]) if item.type == "datetime" else []
            tiers = [anchors[item.type], anchors["date"] + anchors["datetime"]]
            values[item.key] = _type_dates(folded, dates[item.key], times, tiers)
    return values


def find_readings(text: str, kind: FieldType, schema: Schema) -> list[Reading]:
    """Every place in a whole text that spells a value of this type, under the schema's settings.

    A date with a time after it is read both ways as a `datetime`: with the time, and alone.
    """
    whole = replace(schema, fields=(Field("all", type=kind),))
    found = [
        Reading(ranges[0][0], ranges[-1][1], value)
        for value, ranges in type_fields(text, {"all": [(0, len(text))]}, whole)["all"].typed
        if ranges[0][0] <= ranges[-1][0] <= ranges[0][1] + SAME_SPAN
    ]
    return sorted({*found, *(find_readings(text, "date", schema) if kind == "datetime" else ())})


def unwrap(text: str) -> str:
    """Join wrapped lines: with a space in English, and with nothing next to Japanese."""
    joined = ""
    for line in filter(None, map(str.strip, text.replace("\xa0", " ").splitlines())):
        is_tight = (
            not joined or joined[-1] == "-" or re.search(f"[{UNSPACED}]", joined[-1] + line[0])
        )
        joined += line if is_tight else " " + line
    return joined


def _join_wrapped(text: str, spans: list[Range], item: Field) -> list[Range]:
    """Spans with only whitespace between them are one run, unless a blank line parts them."""
    runs: list[Range] = []
    for start, end in spans:
        if runs and item.wraps and start >= runs[-1][1]:
            between = text[runs[-1][1] : start]
            is_repeat = text[slice(*runs[-1])] == text[start:end]
            if not between.strip() and between.count("\n") < 2 and not is_repeat:
                start = runs.pop()[0]
        runs.append((start, end))
    return runs


def _read(
    reader: Callable[[str], Iterable[Reading]], text: str, runs: list[Range]
) -> list[Reading]:
    return [
        Reading(start + reading.start, start + reading.end, reading.value)
        for start, end in runs
        for reading in reader(text[start:end])
    ]


def _dates_in(text: str, runs: list[Range], schema: Schema) -> Iterator[Spelt]:
    for start, end in runs:
        for date in find_dates(text[start:end], schema.date_order):
            date = replace(date, start=start + date.start, end=start + date.end)
            if date.weekday is None:  # it may stand just outside the span
                date = replace(date, weekday=weekday_after(text, date.end)[0])
            yield date


def _times_in(text: str, runs: list[Range]) -> list[Reading]:
    def read(run: str) -> Iterable[Reading]:
        for date in find_dates(run):  # the 1 of 4/1 is no part of the hour after it
            run = run[: date.start] + "_" * (date.end - date.start) + run[date.end :]
        return read_times(run.replace("_", " "))

    return _read(read, text, runs)


def _type_dates(
    text: str, dates: list[Spelt], times: list[Reading], anchors: list[list[dt.date]]
) -> FieldValues:
    """A time belongs to the date before it; failing that, to the one after."""
    times_of: dict[int, list[Reading]] = {}
    starts = [date.start for date in dates]
    for time in times:
        after = bisect_left(starts, time.start)
        if after and time.start - dates[after - 1].end <= TIME_REACH:
            times_of.setdefault(after - 1, []).append(time)
        elif after < len(dates) and starts[after] - time.end <= TIME_REACH:
            times_of.setdefault(after, []).append(time)
    values = FieldValues()
    for i, date in enumerate(dates):
        where = (date.start, date.end)
        day, problem = settle(date, text, anchors)
        if problem:
            values.problems.append((where, problem))
        if day is None:
            continue
        for start, end, minutes in times_of.get(i, []):
            moment = dt.datetime.combine(day, dt.time()) + dt.timedelta(minutes=int(minutes))
            values.typed.append(Typed(moment.isoformat(timespec="minutes"), [where, (start, end)]))
        if i not in times_of:
            values.typed.append(Typed(day.isoformat(), [where]))
    return values
