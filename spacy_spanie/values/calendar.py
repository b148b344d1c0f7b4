"""Settling spelt dates: their missing parts from the context, and their weekdays checked."""

import datetime as dt
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from ..schema import DateOrder
from .dates import ERAS, Spelt, find_dates, has_unread_year
from .reading import FLAGS

LOOK_BACK = 400  # characters, for 同年 and its like
SAME_PHRASE = 40  # characters between the two ends of a period
NEARBY = dt.timedelta(days=150)
LONGEST_PERIOD = 30  # years
_UNTIL = re.compile(r"(?:から|より|[~至-]|\b(?:to|through|until|and))\s*\Z", FLAGS)
_LINK = re.compile(r"\s{0,3}(?:[~&-]|to|through|until|and|or)\s{0,3}(?:the\s)?", FLAGS)


class _Known(NamedTuple):
    """A date of the context whose year is known."""

    end: int
    day: dt.date
    era: int | None


class Calendar:
    """What a text says about the years of dates that do not state theirs."""

    def __init__(
        self, text: str, dates: list[Spelt], order: DateOrder | None, anchors: Iterable[dt.date]
    ):
        self._text = text
        self._anchors = sorted(set(anchors))
        self._years = {anchor.year + i for anchor in self._anchors for i in (-1, 0, 1)}
        self._near: dict[tuple[int | None, int | None], set[dt.date]] = {}
        self._context = [
            date for zone in _surroundings(dates) for date in find_dates(text, order, *zone)
        ]
        self._known: list[_Known] = []
        for date in self._context:
            last = self._known[-1] if self._known else None
            year = date.year or (last and self._year_from(last, date))
            if year and not date.problem and (day := date.in_year(year)):
                era = date.era if date.year or not last else last.era
                self._known.append(_Known(date.end, day, era))

    def settle(self, date: Spelt) -> tuple[dt.date | None, str]:
        """The calendar date, and what is doubtful about it."""
        if date.year is None:
            date = self._completed(date)
        if date.problem:
            return None, date.problem
        if date.year is not None:
            day = date.in_year(date.year)
        elif date.years_after is not None:
            before = self._before(date, LOOK_BACK)
            if before is None:
                return None, "refers to a date that does not stand before it"
            whole = replace(date, month=date.month or before.day.month)
            whole = replace(whole, day=before.day.day if date.day is None else date.day)
            day = whole.in_year(before.day.year + date.years_after)
            if day and day < before.day and self._ends_period(date):
                return None, "ends a period before its start"
        elif date.year_of_era is not None:
            days = self._in_some_era(date, date.year_of_era)
            if len(days) != 1:
                return None, "states no era, and the context does not settle it"
            day = days.pop()
        elif has_unread_year(self._text, date):
            return None, "has a year that is not understood"
        else:
            days = self._in_some_year(date)
            if len(days) != 1:
                return None, "states no year, and the context does not settle it"
            day = days.pop()
        if day is None:
            return None, "is not in the calendar"
        if date.weekday not in (None, day.weekday()):
            return day, f"states the wrong weekday: {day} is a {day:%A}"
        return day, ""

    def _completed(self, date: Spelt) -> Spelt:
        """With the year that stands just outside its span, or that ends its period."""
        i = bisect_right(self._context, date.start, key=lambda other: other.end)
        whole, following = (*self._context[i : i + 2], None, None)[:2]
        if (
            not whole
            or whole.start >= date.end
            or (whole.month, whole.day) != (date.month, date.day)
        ):
            return date
        date = replace(whole, weekday=date.weekday)
        if date.year or date.year_of_era or date.years_after is not None:
            return date
        if following and following.year and _LINK.fullmatch(self._text, date.end, following.start):
            is_later = (date.month or 0, date.day or 0) > (following.month, following.day)
            return replace(date, year=following.year - is_later)  # May 1 to June 5, 2020
        return date

    def _before(self, date: Spelt, reach: int) -> _Known | None:
        i = bisect_right(self._known, date.start, key=lambda known: known.end)
        return self._known[i - 1] if i and date.start - self._known[i - 1].end <= reach else None

    @staticmethod
    def _year_from(last: _Known, date: Spelt) -> int:
        if date.year_of_era is None:
            return last.day.year + (date.years_after or 0)
        return (last.era or last.day.year // 100 * 100) + date.year_of_era

    def _in_some_era(self, date: Spelt, count: int) -> set[dt.date]:
        """The era of the date before it, or else the one that brings it near the anchors."""
        if before := self._before(date, LOOK_BACK):
            day = date.in_year(self._year_from(before, date))
            earliest = before.day if self._ends_period(date) else before.day - 5 * NEARBY
            if day and earliest <= day and day.year - before.day.year <= LONGEST_PERIOD:
                return {day}
        years = {era + count for era in (*ERAS.values(), 2000)}
        return {day for day in self._near_anchors(date) if day.year in years}

    def _in_some_year(self, date: Spelt) -> set[dt.date]:
        """The year of its period's start, or else those that bring it near the anchors."""
        if before := self._before(date, SAME_PHRASE):
            later = (date.in_year(before.day.year + i) for i in (0, 1))
            first = next((day for day in later if day and day >= before.day), None)
            if first and (first - before.day <= NEARBY or self._ends_period(date)):
                return {first}
        days = self._near_anchors(date)
        return {day for day in days if date.weekday == day.weekday()} or set(days)

    def _near_anchors(self, date: Spelt) -> set[dt.date]:
        if (key := (date.month, date.day)) not in self._near:
            self._near[key] = {
                day
                for day in filter(None, map(date.in_year, self._years))
                if bisect_left(self._anchors, day - NEARBY)
                < bisect_right(self._anchors, day + NEARBY)
            }
        return self._near[key]

    def _ends_period(self, date: Spelt) -> bool:
        return bool(_UNTIL.search(self._text, max(0, date.start - 12), date.start))


def _surroundings(dates: list[Spelt]) -> Iterator[tuple[int, int]]:
    """The stretches of text around the dates that lack a year."""
    start = end = 0
    for date in dates:
        if date.year is None:
            if date.start - LOOK_BACK > end:
                yield start, end
                start = date.start - LOOK_BACK
            end = max(end, date.end + 2 * SAME_PHRASE)
    yield start, end
