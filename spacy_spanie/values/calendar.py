"""Settling a spelt date: its missing parts from the context, and its weekday checked."""

import datetime as dt
from dataclasses import replace

from .dates import Spelt, find_dates

LOOK_BACK = 400  # characters, for 同年 and its like
SAME_PHRASE = 40  # characters between the two ends of a period
NEARBY = dt.timedelta(days=150)


def settle(date: Spelt, text: str, anchors: list[list[dt.date]]) -> tuple[dt.date | None, str]:
    """The calendar date, and what is doubtful about it.

    A missing year comes from the start of the same period. Failing that it is the one year
    that brings the date near the first list of `anchors` that has any, on the stated weekday.
    """
    if date.problem:
        return None, date.problem
    if date.year is not None:
        day = date.in_year(date.year)
    elif date.years_after is not None:
        before = _date_before(text, date.start, LOOK_BACK)
        if before is None:
            return None, "refers to a date that does not stand before it"
        whole = replace(date, month=date.month or before.month)
        day = replace(whole, day=before.day if date.day is None else date.day).in_year(
            before.year + date.years_after
        )
    else:
        days = _candidates(date, text, anchors)
        if len(days) != 1:
            return None, "states no year, and the context does not settle it"
        day = days.pop()
    if day is None:
        return None, "is not in the calendar"
    if date.weekday not in (None, day.weekday()):
        return day, f"states the wrong weekday: {day} is a {day:%A}"
    return day, ""


def _candidates(date: Spelt, text: str, anchors: list[list[dt.date]]) -> set[dt.date]:
    if before := _date_before(text, date.start, SAME_PHRASE):
        later = (date.in_year(before.year + i) for i in (0, 1))
        first = next((day for day in later if day and day >= before), None)
        if first and (first - before <= NEARBY or _is_period(text, date.start)):
            return {first}
    days = {
        day
        for anchor in next(filter(None, anchors), [])
        for i in (-1, 0, 1)
        if (day := date.in_year(anchor.year + i)) and abs(day - anchor) <= NEARBY
    }
    return {day for day in days if date.weekday == day.weekday()} or days


def _is_period(text: str, position: int) -> bool:
    lead = text[max(0, position - 12) : position].rstrip()
    return lead.endswith(("から", "より", "~", "〜", "-", "至", "to", "through", "until"))


def _date_before(text: str, position: int, reach: int) -> dt.date | None:
    """The last date that ends within `reach` before this position, if its year is known."""
    start = max(0, position - LOOK_BACK)
    last, end = None, 0
    for date in find_dates(text[start:position]):
        year = date.year or (last and last.year + (date.years_after or 0))
        if year and not date.problem and (day := date.in_year(year)):
            last, end = day, start + date.end
    return last if position - end <= reach else None
