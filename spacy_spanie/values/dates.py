"""Dates and times as they are spelt, in Japanese and English. Patterns expect folded text."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass

from ..schema import DateOrder
from ..text import fold
from .numerals import KANJI_DIGITS, parse_number
from .reading import Reading

# The year before each era's first. An era counts on past its end: 平成32年 is 2020.
ERAS = {"令": 2018, "R": 2018, "平": 1988, "H": 1988, "昭": 1925, "S": 1925, "大": 1911, "明": 1867}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("月mon", "火tue", "水wed", "木thu", "金fri", "土sat", "日sun")

_ = r"\s{0,4}"
_NUMBER = rf"(?:[0-9](?:{_}[0-9])?|[{KANJI_DIGITS}十]{{1,3}})"
_ERA = rf"(?P<era>[㋿㍻㍼]|令{_}和?|平{_}成?|昭{_}和?|大{_}正|明{_}治|(?<![a-z])[RHS]\.?)"
_ERA_YEAR = rf"{_ERA}{_}(?P<era_year>{_NUMBER}|元)"
_WESTERN_YEAR = rf"(?P<year>[12](?:{_}[0-9]){{3}}|[一二][{KANJI_DIGITS}]{{3}})"
_ASIDE = rf"(?:\([^()]{{2,9}}\){_})?"  # 令和2(2020)年, 2020年(令和2年)
_YEAR = rf"(?:{_ERA_YEAR}|{_WESTERN_YEAR}){_}{_ASIDE}年"
_MONTH_NAME = (
    r"(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b\.?"
)
_ORDINAL = rf"(?P<day>[0-9]{{1,2}})(?![0-9:]){_}(?:st|nd|rd|th)?"
_LATER_YEAR = rf"(?:{_},?{_}(?P<year>[12][0-9]{{3}})\b)?"
_DAY_NAME = r"(?:\b(?P<day_name>mon|tue|wed|thu|fri|sat|sun)[a-z]{0,6}\.?,?\s)?"
_DATES = [
    re.compile(f"(?<![0-9])(?:{pattern})", re.IGNORECASE)
    for pattern in (
        rf"(?:{_YEAR}{_}{_ASIDE}|(?P<relative>[同翌本]){_}年{_})?(?P<month>{_NUMBER}){_}月{_}"
        rf"(?P<day>{_NUMBER}|末){_}日",
        rf"(?P<same>同){_}(?:月{_}(?P<day>{_NUMBER}){_})?日",
        rf"(?:{_ERA_YEAR}|(?P<year>[12][0-9]{{3}})){_}(?P<mark>[./-]){_}(?P<month>[0-9]{{1,2}})"
        rf"{_}(?P=mark){_}(?P<day>[0-9]{{1,2}})(?![0-9])",
        r"(?P<first>[0-9]{1,2})(?P<mark>[./-])(?P<second>[0-9]{1,2})(?P=mark)"
        r"(?P<year>[12][0-9]{3}|[0-9]{2})(?![0-9])",
        rf"{_DAY_NAME}{_ORDINAL}[\s-]{{0,4}}(?:day\s+)?(?:of\s+)?{_MONTH_NAME}-?{_LATER_YEAR}",
        rf"{_DAY_NAME}\b{_MONTH_NAME}{_}{_ORDINAL}{_LATER_YEAR}",
    )
]
_WEEKDAY = re.compile(
    rf"{_}(?:\({_}(?P<name>[月火水木金土日]|mon|tue|wed|thu|fri|sat|sun)(?:{_}曜{_}日?|[a-z.]*){_}\)"
    rf"|(?P<bare>[月火水木金土日])曜日?)",
    re.IGNORECASE,
)
_TIME = re.compile(
    rf"(?P<noon>正{_}午|\bnoon\b)(?:{_}0時(?:00分)?)?|(?:(?P<half>午{_}[前後]|[ap]m){_})?(?<![0-9])"
    rf"(?:(?P<hour>{_NUMBER}){_}時(?!間)(?:{_}(?P<minute>{_NUMBER}){_}分|(?P<thirty>半))?"
    rf"|(?P<clock>[0-9]{{1,2}})(?:{_}:{_}(?P<past>[0-9]{{2}})(?::[0-9]{{2}})?|(?={_}[ap]\.?m\b))"
    rf"(?:{_}(?P<suffix>[ap])\.?m\b)?)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Spelt:
    """A date with whatever parts the text states."""

    start: int
    end: int
    year: int | None
    month: int | None
    day: int | None  # 0 is the month's last
    weekday: int | None
    years_after: int | None  # 同年 and 翌年 count from the date before
    problem: str = ""

    def in_year(self, year: int) -> dt.date | None:
        """The date in that year, if it exists."""
        if self.month is None or self.day is None or not 1 <= self.month <= 12:
            return None
        try:
            if self.day == 0:
                return dt.date(year + self.month // 12, self.month % 12 + 1, 1) - dt.timedelta(1)
            return dt.date(year, self.month, self.day)
        except ValueError:
            return None


def find_dates(text: str, order: DateOrder | None = None) -> list[Spelt]:
    """The dates in the text. Of two readings that overlap, the earlier and longer wins."""
    matches = [match for pattern in _DATES for match in pattern.finditer(text)]
    found: list[Spelt] = []
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if not found or match.start() >= found[-1].end:
            found.append(_spelt(match, order))
    return found


def weekday_after(text: str, position: int) -> tuple[int | None, int]:
    """The weekday that is stated at this position, and where it ends."""
    match = _WEEKDAY.match(text, position)
    return (_weekday(match["name"] or match["bare"]), match.end()) if match else (None, position)


def read_times(text: str) -> Iterator[Reading]:
    """Times of day, as minutes after midnight. 午前12時 and 午後12時 are both noon."""
    for match in _TIME.finditer(text):
        hour = _integer(match["hour"] or match["clock"] or "12")
        minute = 30 if match["thirty"] else _integer(match["minute"] or match["past"] or "0")
        half = (match["suffix"] or match["half"] or " ").lower()
        if hour < 12 and (half[0] == "p" or half[-1] == "後"):
            hour += 12
        elif hour == 12 and half[0] == "a":
            hour = 0
        if minute < 60 and hour * 60 + minute <= 24 * 60:
            yield Reading(*match.span(), hour * 60 + minute)


def read_years(text: str) -> Iterator[Reading]:
    pattern = rf"(?<![0-9])(?:{_ERA_YEAR}|{_WESTERN_YEAR})(?![0-9])"
    for match in re.finditer(pattern, text, re.IGNORECASE):
        yield Reading(*match.span(), _year(match.groupdict()) or 0)


def _spelt(match: re.Match, order: DateOrder | None) -> Spelt:
    parts = {name: text for name, text in match.groupdict().items() if text}
    month = _integer(parts["month"]) if "month" in parts else None
    day = (_integer(parts["day"]) or -1) if parts.get("day", "末") != "末" else None
    day = 0 if parts.get("day") == "末" else day
    problem = ""
    if "name" in parts:
        month = MONTHS.index(parts["name"].casefold()[:3]) + 1
    if "first" in parts:
        first, second = int(parts["first"]) or -1, int(parts["second"]) or -1
        day_first = order == "DMY" if order else first > 12
        day, month = (first, second) if day_first else (second, first)
        could_swap = max(first, second) <= 12 and day != month
        if order is None and (could_swap or len(parts["year"]) == 2):
            problem = "could be day or month first; set `date_order` in the schema"
    weekday, end = weekday_after(match.string, match.end())
    weekday = _weekday(parts["day_name"]) if "day_name" in parts else weekday
    years_after = {"同": 0, "翌": 1}.get(parts.get("relative") or parts.get("same") or "")
    return Spelt(match.start(), end, _year(parts), month, day, weekday, years_after, problem)


def _year(parts: dict[str, str]) -> int | None:
    if parts.get("era"):
        count = 1 if parts["era_year"] == "元" else _integer(parts["era_year"])
        return ERAS[fold(parts["era"])[0].upper()] + count
    if not parts.get("year"):
        return None
    year = _integer(parts["year"])
    return year if year > 99 else year + (1900 if year >= 69 else 2000)  # as POSIX does


def _weekday(name: str) -> int:
    return next(i for i, names in enumerate(WEEKDAYS) if name.casefold() in (names[0], names[1:]))


def _integer(text: str) -> int:
    return int(parse_number("".join(text.split())))
