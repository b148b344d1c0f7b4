"""Dates and years as they are spelt. Patterns expect simplified text."""

import datetime as dt
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace

from ..schema import DateOrder, Schema
from ..text import fold
from . import cldr
from .numerals import KANJI_DIGITS, ORDINAL, WORDS, parse_count
from .reading import FLAGS, Doubt, Range, Reading, zones

# The year before each era's first. An era counts on past its end: 平成32年 is 2020.
ERAS = {"令": 2018, "R": 2018, "平": 1988, "H": 1988, "昭": 1925, "S": 1925}
ERAS |= {"大": 1911, "明": 1867, "民": 1911}
MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
WEEKDAYS = ("月mon", "火tue", "水wed", "木thu", "金fri", "土sat", "日sun")

_ = r"\s{0,4}"
_NUMBER = rf"(?:\d(?:{_}\d)?|[{KANJI_DIGITS}十]{{1,3}})"
_ERA = rf"(?P<era>[㋿㍻㍼]|令{_}和?|平{_}成?|昭{_}和?|大{_}正|明{_}治|民[國国]|(?<![a-z])[RHS]\.?)"
_ERA_YEAR = rf"{_ERA}{_}(?P<era_year>(?<=[國国])\s?1\d\d|{_NUMBER}|元)"
_WESTERN_YEAR = rf"(?P<year>[12](?:{_}\d){{3}}|[一二][{KANJI_DIGITS}○零]{{3}})"
_ASIDE = rf"(?:\([^()]{{2,9}}\){_})?"  # 令和2(2020)年, 2020年(令和2年)
_SHORT_YEAR = rf"(?P<short>\d\d?|[{KANJI_DIGITS}十]{{1,3}}|元)"
_YEAR = rf"(?:{_ERA_YEAR}|{_WESTERN_YEAR}|{_SHORT_YEAR}){_}{_ASIDE}[年년]"
_FULL = r"(?:1[5-9]|2[01])\d\d(?!\d)"
_MONTH_NAME = (
    r"(?<![a-zà-ÿ])(?P<name>jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?"
    r"|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)(?![a-zà-ɏ])\.?"
)
_ANY_NAME = r"(?P<name>[^\x00-@\[-`{-¿]{2,14}(?:\.[^\x00-¿]{1,2})?)\.?"
_GAP = r"[\s_]{0,20}+"  # forms leave blanks to fill
_NTH = r"\d\d?(?!\d|:\d)(?:[\s_]{0,2}(?:st|nd|rd|th)(?![a-z]))?"
_DAY = rf"(?P<day>{_NTH}|\b{ORDINAL})"
_TO = r"\s?(?:[-~&]|to|through|and)\s?"
_NO_CLOCK = r"(?!\d|[:.,]\d|\s?[ap]\.?m\b|\s?(?:h|hrs|o'clock|noon|%|days|months|years)\b)"
_IN_WORDS = rf"(?=(?:one|two)\sthousand|nineteen\shundred){WORDS}"
_LATER_YEAR = rf"{_GAP}(?:[,./-]|of\b)?{_GAP}(?:A\.D\.\s|in\sthe\syear\s(?:of\sour\slord\s)?)?"
_LATER_YEAR += rf"(?P<year>{_FULL}|{_IN_WORDS})"
_DAY_NAME = (
    r"(?:\b(?P<day_name>mon|tue|wed|thu|fri|sat|sun)(?:[sr]|rs|[a-z]{0,3}day)?\b\.?,?\s(?:the\s)?)?"
)
_MARK = r"\s?(?P<mark>[./-])\s?"
_SAME_MARK = r"\s?(?P=mark)\s?"
_KINDS = {  # each cue, with the patterns that are tried near it
    "[日일号]": (
        rf"(?:{_YEAR}{_},?{_ASIDE}|(?P<relative>[同翌本]){_}年{_})?(?P<month>{_NUMBER}){_}[月월]{_}"
        rf"(?P<day>{_NUMBER}|末){_}[日일号]",
        rf"(?P<same>同){_}(?:月{_}(?P<day>{_NUMBER}){_})?日",
        r"(?:(?<=(?:\d日|[月火水木金土日]\))から)|(?<=(?:\d日|[月火水木金土日]\))~))"
        r"(?P<day>(?P<until>\d\d?))日(?=\(|まで|\Z)",
    ),
    r"\d\s?[./-]\s?\d\d?\s?[./-]\s?'?\d": (
        rf"(?:{_ERA_YEAR}|(?P<year>{_FULL})){_}(?P<mark>[./-]){_}(?P<month>\d\d?)"
        rf"{_}(?P=mark){_}(?P<day>\d\d?)(?:(?!\d)|(?=\d\d:\d\d))",
        rf"{_DAY_NAME}(?<!\d\.)(?P<first>\d\d?){_MARK}(?P<second>\d\d?){_SAME_MARK}'?"
        r"(?P<year>(?:1[5-9]|2[01])\d\d(?:(?!\d|:\d)|(?=\d\d?:\d\d))"
        r"|\d\d(?:(?!\d|[.,:]\d)|(?=\d\d:\d\d)))",
    ),
    r"\d{8}": (
        r"(?<![.,])(?P<year>(?:19|20)\d\d)(?P<month>[01]\d)(?P<day>[0-3]\d)(?![.,]?\d)",
        r"(?<![.,])(?P<first>[0-3]\d)(?P<second>[0-3]\d)(?P<year>(?:19|20)\d\d)(?![.,]?\d)",
    ),
    "[JFMASONDjfmasond](?i:an(?:u|\\b|[\\d_])|eb|ar(?:ch|\\b|[\\d_])|pr(?:i|\\b|[\\d_])|ay|u[nlg]|ep(?:t|\\b|[\\d_])"
    "|[cov][tv](?:[oe][bm]|\\b|[\\d_])|ec(?:em|\\b|[\\d_]))": (
        rf"{_DAY_NAME}(?:(?<![:./-])(?P<since>{_NTH}){_TO})?{_DAY}(?:\s\(\d\d?[a-z]{{0,2}}\))?{_GAP}[./-]?{_GAP}"
        rf"(?:day{_GAP})?(?:of{_GAP})?{_MONTH_NAME}"
        rf"(?:{_LATER_YEAR}|(?:,?\s?'|[ /-]?|,\s)(?P<two>\d\d){_NO_CLOCK})?",
        rf"{_DAY_NAME}{_MONTH_NAME}{_GAP}[/-]?(?:the\s)?(?:(?P<since>{_NTH}){_TO}(?=\w+,?\s{_FULL}))?{_DAY}"
        rf"(?:{_LATER_YEAR}|(?:,?\s?'|/|(?<=-\d\d)-|,?\s(?=\d\d(?!\s?\w)))(?P<two>\d\d){_NO_CLOCK})?",
    ),
    r"(?:19|2[01])\d\d": (  # other languages
        rf"(?<![:.,])(?P<day>\d\d?)(?:er|[eº°o]|\.o)?[\s./-]{{0,3}}(?:de\s|d'|ta'\s)?{_ANY_NAME}"
        rf"[\s,/-]{{0,3}}(?:del?\s)?(?P<year>{_FULL})",
        rf"(?P<year>{_FULL})[\s./-]{{0,2}}(?:m\.\s|gada\s)?{_ANY_NAME}[\s/-]?(?P<day>\d\d?)"
        rf"(?![a-z]*,?\s\d{{4}}|/\d){_NO_CLOCK}",
        rf"(?P<day>\d\d?)\s(?:tháng|thg)\s(?P<month>\d\d?),?\s(?:năm\s)?(?P<year>{_FULL})",
    ),
}
_PATTERNS = [
    (re.compile(cue), [re.compile(rf"(?<!\d)(?:{pattern})", FLAGS) for pattern in patterns])
    for cue, patterns in _KINDS.items()
]
_WEEKDAY = re.compile(
    rf"{_}(?:\({_}(?P<name>[月火水木金土日]|mon|tue|wed|thu|fri|sat|sun)(?:{_}曜{_}日?|[a-z.]*){_}\)"
    rf"|(?P<bare>[月火水木金土日])曜日?)",
    FLAGS,
)
_DAY_AND_YEAR = re.compile(
    r"\.?\s?\d\d?(?:[a-z]{2})?(?:,\s?(?:19|20)\d\d\b|\s(?:19|20)\d\d\b|/\d\d)"
)
_DOTTED_TIME = re.compile(r",?\s(?:kl[o.]\s|pukul\s)?[0-2]?\d\.[0-5]\d\.[0-5]\d")
_YEAR_BEFORE = re.compile(r"(?:[^\s本今毎和成]\s?[年년]|\d{4}[\s,./-]?)\s?\Z")
_YEAR_AFTER = re.compile(rf"[\s_,./'-]{{0,4}}(?:\d{{3}}|\d\d{_NO_CLOCK}|\d[a-z\d]{{3}}\b)", FLAGS)
_YEARS = re.compile(
    rf"(?<!\d)(?:(?:{_ERA_YEAR}|{_WESTERN_YEAR})(?![.,]?\d{{3}}|\d)|(?:\b[FC]Y\s?'?|(?<!\w)')(?P<two>\d\d)\b)"
    rf"(?:[/-](?P<next>\d\d)(?![\d/-]))?(?:{_}年)?",
    FLAGS,
)


@dataclass(frozen=True, slots=True)
class Spelt:
    """A date with whatever parts the text states."""

    start: int
    end: int
    year: int | None
    month: int | None
    day: int | None  # 0 is the month's last
    weekday: int | None = None
    years_after: int | None = None  # 同年 and 翌年 count from the date before
    era: int | None = None  # the year before its first
    year_of_era: int | None = None  # in 11年9月30日, whose era is stated earlier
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


def find_dates(text: str, order: DateOrder | None, start: int, end: int) -> list[Spelt]:
    """The dates in a part of the text. Of two that overlap, the earlier and longer wins."""
    part = text[start:end]
    matches = [
        match
        for cue, patterns in _PATTERNS
        for zone in zones(cue, part, 80 if cue.pattern.startswith("[") else 32)
        for pattern in patterns
        for match in _matches(pattern, part, zone)
    ]
    found: list[Spelt] = []
    last = taken = 0
    for match in sorted(matches, key=lambda match: (match.start(), -match.end())):
        if found and taken - last > 8 and _DOTTED_TIME.fullmatch(part, taken, match.end()):
            continue  # 26.5.1998 13.59.00
        if match.start() >= taken and (dates := _spelt(match, order, start)):
            found += dates
            last, taken = match.start(), dates[-1].end - start
    return found


def weekday_after(text: str, position: int) -> tuple[int | None, int]:
    """The weekday that is stated at this position, and where it ends."""
    match = _WEEKDAY.match(text, position)
    return (_weekday(match["name"] or match["bare"]), match.end()) if match else (None, position)


def read_years(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    for match in _YEARS.finditer(text):
        year = _year({name: part for name, part in match.groupdict().items() if part}) or 0
        if match["next"] and int(match["next"]) == (year + 1) % 100:
            yield Doubt(*match.span(), "spans two years")
        else:
            yield Reading(*match.span(), year)


def _matches(pattern: re.Pattern, text: str, zone: Range) -> Iterator[re.Match]:
    """Without those that take a neighbour for their day, as in 3 May 5, 2020 and 3 May5/20."""
    for match in pattern.finditer(text, *zone):
        is_day_first = "name" in pattern.groupindex and match.start("day") < match.start("name")
        if not (is_day_first and _DAY_AND_YEAR.match(text, match.end("name"))):
            yield match


def _spelt(match: re.Match, order: DateOrder | None, offset: int) -> list[Spelt]:
    """The date, or both ends of April 16-18, 2020. Nothing if the month's name is none."""
    parts = {name: text for name, text in match.groupdict().items() if text}
    year, problem = _year(parts), ""
    month = parse_count(parts["month"]) if "month" in parts else None
    day = 0 if parts.get("day") == "末" else None
    if "day" in parts and day is None:
        day = parse_count(parts["day"]) or -1
    if "name" in parts and (month := _month(parts["name"])) is None:
        return []
    if "first" in parts:
        month, day, problem = _in_order(parts, order)
    weekday, end = weekday_after(match.string, match.end())
    weekday = _weekday(parts["day_name"]) if "day_name" in parts else weekday
    years_after = {"同": 0, "翌": 1}.get(parts.get("relative") or parts.get("same") or "")
    years_after = 0 if "until" in parts else years_after
    era = _era(parts["era"]) if "era" in parts else None
    year_of_era = _count(parts["short"]) if "short" in parts else None
    start = match.start() + offset
    date = Spelt(
        start, end + offset, year, month, day, weekday, years_after, era, year_of_era, problem
    )
    if "since" not in parts:
        return [date]
    first, middle = parse_count(parts["since"]) or -1, match.end("since") + offset
    second = replace(date, start=match.start("day") + offset, weekday=None)
    return [replace(date, end=middle, day=first), second] if first < (day or 0) else [second]


def has_unread_year(text: str, date: Spelt) -> bool:
    """Whether something that looks like a year touches a date that was read without one."""
    if text[date.end - 1].isascii() and text[date.end - 1] != ")":
        return bool(_YEAR_AFTER.match(text, date.end))
    return bool(_YEAR_BEFORE.search(text, max(0, date.start - 6), date.start))


def _in_order(parts: dict[str, str], order: DateOrder | None) -> tuple[int, int, str]:
    """The month and day of 03/04/2020. 24/09/18 could also begin with its year."""
    first, second = int(parts["first"]) or -1, int(parts["second"]) or -1
    day_first = order == "DMY" if order else first > 12
    day, month = (first, second) if day_first else (second, first)
    could_swap = max(first, second) <= 12 and day != month
    could_be_year = len(parts["year"]) == 2 and (second <= 12 or parts["mark"] == ".")
    if order is None and (could_swap or could_be_year):
        return month, day, "could be day or month first; set `date_order` in the schema"
    return month, day, ""


def _month(name: str) -> int | None:
    if re.fullmatch(_MONTH_NAME, name, FLAGS):
        return MONTHS.index(name.lower()[:3]) + 1
    months = cldr.words().months.get(cldr.word_key(name), ()) if len(name) > 2 else ()
    return next(iter(months)) if len(months) == 1 else None


def _year(parts: dict[str, str]) -> int | None:
    if "era" in parts:
        return _era(parts["era"]) + _count(parts["era_year"])
    if not (spelt := parts.get("year") or parts.get("two")):
        return None
    year = parse_count(spelt.replace("○", "〇"))
    return year if year > 99 else year + (1900 if year >= 69 else 2000)  # as POSIX does


def _era(spelt: str) -> int:
    return ERAS[fold(spelt)[0].upper()]


def _count(spelt: str) -> int:
    return 1 if spelt == "元" else parse_count(spelt.strip())


def _weekday(name: str) -> int:
    return next(i for i, names in enumerate(WEEKDAYS) if name.casefold() in (names[0], names[1:]))
