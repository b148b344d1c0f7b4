"""From a document's spans to each field's typed values, and from a whole text to its readings."""

import datetime as dt
import re
from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, get_args

from ..errors import SpanieError
from ..schema import FIELD_TYPES, DateOrder, Field, FieldType, Schema
from ..text import UNSPACED
from .amounts import offer_numbers, offer_percents, read_numbers, read_percents
from .calendar import Calendar
from .dates import Spelt, find_dates, read_years, weekday_after
from .durations import offer_durations, read_durations
from .money import offer_money, read_money
from .phones import read_phones
from .reading import Doubt, Range, Reading, Value, simplify
from .scales import read_scale
from .times import read_times

__all__ = [
    "FieldValues", "Range", "Typed", "find_readings", "read_values", "type_fields", "unwrap"
]  # fmt: skip

TIME_REACH = 200  # characters between a date and its time
NOTE_REACH = 1500  # or to the footnote that gives it
SAME_SPAN = 30  # a time this close after a date is part of its place
AROUND = 60  # characters on each side of a span that could belong to its number
Reader = Callable[[str, Schema], Iterable[Reading | Doubt]]
READERS: dict[str, tuple[Reader, Reader]] = {  # for a span, and for a whole text
    "year": (read_years, read_years),
    "phone": (read_phones, read_phones),
    "number": (read_numbers, offer_numbers),
    "percent": (read_percents, offer_percents),
    "money": (read_money, offer_money),
    "duration": (read_durations, offer_durations),
}
_MID_FIGURES = re.compile(r"(?<=\d)\d")
_CUT = "is only a part of a number"


class Typed(NamedTuple):
    """A value and the character ranges that spell it."""

    value: Value
    ranges: list[Range]


@dataclass
class FieldValues:
    typed: list[Typed] = field(default_factory=list)
    problems: list[tuple[Range, str]] = field(default_factory=list)


def read_values(
    text: str,
    type: FieldType,
    *,
    date_order: DateOrder | None = None,
    decimal_mark: Literal[".", ","] | None = None,
    currency: str | None = None,
) -> list[Value]:
    """The different values that a text spells, as a field of this type would get them."""
    for name, given, allowed in (
        ("type", type, [kind for kind in FIELD_TYPES if kind != "choice"]),
        ("date_order", date_order, [*get_args(DateOrder), None]),
        ("decimal_mark", decimal_mark, [".", ",", None]),
    ):
        if given not in allowed:
            raise SpanieError(f"`{name}` is {given!r}. Use one of {str(allowed)[1:-1]}.")
    if not isinstance(text, str):
        raise SpanieError(f"Values are read from a string, not from {text.__class__.__name__}.")
    schema = Schema((Field("all", type=type),), date_order, decimal_mark, currency)
    typed = type_fields(text, {"all": [(0, len(text))]}, schema)["all"].typed
    return list(dict.fromkeys(value for value, _ in typed if value != ""))


def type_fields(text: str, spans: dict[str, list[Range]], schema: Schema) -> dict[str, FieldValues]:
    """The values of each field, in document order, from its spans in that order."""
    simple = simplify(text)
    runs = {f.key: _join_wrapped(text, spans.get(f.key, []), f) for f in schema.fields}
    dated = [f for f in schema.fields if f.type in ("date", "datetime")]
    dates = {f.key: list(_dates_in(simple, runs[f.key], schema)) for f in dated}
    anchors: dict[str, list[dt.date]] = {"date": [], "datetime": []}
    for item in dated:
        anchors[item.type] += _stated_days(dates[item.key])
    values = {}
    for item in schema.fields:
        if not runs[item.key]:
            values[item.key] = FieldValues()
        elif item.type in ("text", "choice"):
            spelt = [(unwrap(text[slice(*run)]), run) for run in runs[item.key]]
            typed = [
                Typed(value, [run])
                for words, run in spelt
                for value in (item.scale and read_scale(words, item.scale)) or [words]
            ]
            values[item.key] = FieldValues(typed)
        elif item.type in READERS:
            values[item.key] = _read(item.type, simple, runs[item.key], schema)
        else:
            near = anchors[item.type] or anchors["date"] + anchors["datetime"]
            calendar = Calendar(simple, dates[item.key], schema.date_order, near)
            timed = runs[item.key] if item.type == "datetime" else []
            times = [time for run in timed for time in _times_in(simple, run, schema)]
            values[item.key] = _type_dates(dates[item.key], times, calendar, item.many)
    return values


def find_readings(text: str, kind: FieldType, schema: Schema) -> list[Reading]:
    """Every place in a whole text that spells a value of this type, under the schema's settings.

    Readings overlap where a place can be read in two ways: `5 300.00` is one number or two, and
    a `datetime` is a date with a time that follows it before the next date, or the date alone.
    """
    simple = simplify(text)
    found: Iterable[Reading | Doubt] = ()
    if kind in READERS:
        found = READERS[kind][1](simple, schema)
    elif kind in ("date", "datetime"):
        found = _offer_dates(simple, kind, schema)
    return sorted({reading for reading in found if isinstance(reading, Reading)})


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


def _read(kind: str, text: str, runs: list[Range], schema: Schema) -> FieldValues:
    values = FieldValues()
    for start, end in runs:
        for found in _within(READERS[kind][0], text, (start, end), schema):
            where = (found.start, found.end)
            if isinstance(found, Doubt):
                values.problems.append((where, found.why))
            elif _is_cut(kind, text, found, (start, end), schema):
                values.problems.append((where, _CUT))
            else:
                values.typed.append(Typed(found.value, [where]))
    return values


def _within(reader: Reader, text: str, part: Range, schema: Schema) -> Iterator[Reading | Doubt]:
    for found in reader(text[slice(*part)], schema):
        yield found._replace(start=part[0] + found.start, end=part[0] + found.end)


def _is_cut(kind: str, text: str, reading: Reading, run: Range, schema: Schema) -> bool:
    """Whether what stands just outside the run changes the reading, as in 【$2.5】 million."""
    start, end, value = reading
    if not ((start == run[0] > 0) or (end == run[1] < len(text))):
        return False
    around = _within(READERS[kind][1], text, (max(0, start - AROUND), end + AROUND), schema)
    there = [found for found in around if found.start < end and start < found.end]
    if not there or kind == "phone":  # the span knows better where a phone number ends
        return any(_MID_FIGURES.match(text, edge) for edge in (start, end))
    return not any(isinstance(found, Reading) and found.value == value for found in there)


def _dates_in(text: str, runs: list[Range], schema: Schema) -> Iterator[Spelt]:
    for start, end in runs:
        for date in find_dates(text, schema.date_order, start, end):
            if date.weekday is None:  # it may stand just outside the span
                date = replace(date, weekday=weekday_after(text, date.end)[0])
            is_cut = _MID_FIGURES.match(text, date.start) or (
                _MID_FIGURES.match(text, date.end) and ":" not in text[date.end : date.end + 3]
            )
            yield replace(date, problem=_CUT) if is_cut else date


def _stated_days(dates: list[Spelt]) -> Iterator[dt.date]:
    return filter(None, (d.in_year(d.year) for d in dates if d.year and not d.problem))


def _times_in(text: str, run: Range, schema: Schema) -> list[Reading | Doubt]:
    """The times in a run. The 午後 or pm that settles one may stand just outside."""
    start, end = max(0, run[0] - SAME_SPAN), run[1] + SAME_SPAN
    dates = find_dates(text, schema.date_order, start, end)
    edges = [start, *(edge for date in dates for edge in (date.start, date.end)), end]
    return [
        time._replace(start=max(time.start, run[0]), end=min(time.end, run[1]))
        for between in zip(edges[::2], edges[1::2], strict=True)
        for time in _within(read_times, text, between, schema)
        if time.start < run[1] and run[0] < time.end
    ]


def _type_dates(
    dates: list[Spelt], times: list[Reading | Doubt], calendar: Calendar, many: bool
) -> FieldValues:
    """A time belongs to the date before it; failing that, to the one after."""
    times_of: dict[int, list[Reading | Doubt]] = {}
    starts, strays = [date.start for date in dates], []
    for time in times:
        after = bisect_left(starts, time.start)
        if after and time.start - dates[after - 1].end <= TIME_REACH:
            times_of.setdefault(after - 1, []).append(time)
        elif after < len(dates) and starts[after] - time.end <= TIME_REACH:
            times_of.setdefault(after, []).append(time)
        else:
            strays.append(time)
    values = FieldValues()
    for i, date in enumerate(dates):
        where = (date.start, date.end)
        own_times = times_of.get(i, []) if many else _one_time(date, times_of.get(i, []), strays)
        day, problem = calendar.settle(date)
        if problem:
            values.problems.append((where, problem))
        if day is None:
            continue
        for time in own_times:
            if isinstance(time, Doubt):
                values.problems.append(((time.start, time.end), time.why))
            else:
                values.typed.append(Typed(_moment(day, time), [where, (time.start, time.end)]))
        if not own_times:
            values.typed.append(Typed(day.isoformat(), [where]))
    return values


def _one_time(
    date: Spelt, near: list[Reading | Doubt], strays: list[Reading | Doubt]
) -> list[Reading | Doubt]:
    """For a field of one value: the end of a range beside the date, or else a footnote's hour."""
    beside = [time for time in near if 0 <= time.start - date.end <= SAME_SPAN]
    after = bisect_left(strays, date.end, key=lambda time: time.start)
    noted = [time for time in strays[after : after + 2] if time.start - date.end <= NOTE_REACH]
    return beside[-1:] or near or noted


def _moment(day: dt.date, time: Reading) -> str:
    moment = dt.datetime.combine(day, dt.time()) + dt.timedelta(minutes=int(time.value))
    return moment.isoformat(timespec="minutes")


def _offer_dates(text: str, kind: str, schema: Schema) -> Iterator[Reading]:
    dates = find_dates(text, schema.date_order, 0, len(text))
    calendar = Calendar(text, dates, schema.date_order, _stated_days(dates))
    for date, following in zip(dates, [*dates[1:], None], strict=False):
        day = calendar.settle(date)[0]
        if day is None:
            continue
        yield Reading(date.start, date.end, day.isoformat())
        if kind == "datetime":
            end = min(following.start if following else len(text), date.end + TIME_REACH)
            for time in _within(read_times, text, (date.end, end), schema):
                if isinstance(time, Reading):
                    yield Reading(date.start, time.end, _moment(day, time))
