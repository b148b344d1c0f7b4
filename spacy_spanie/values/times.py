"""Times of day, as minutes after midnight. Patterns expect simplified text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from .numerals import KANJI_DIGITS, parse_count
from .reading import FLAGS, Doubt, Reading

NOON, DAY = 12 * 60, 24 * 60
_ = r"\s{0,4}"
_NUMBER = rf"(?:\d(?:{_}\d)?|[{KANJI_DIGITS}十]{{1,3}})"
_HALF = r"(?:[ap]\.?\s?m\b\.?|in\sthe\s(?:morning|afternoon|evening)|at\snight|noon\b|midnight)"
_UNTIL = rf"{_}(?:から|より|[-~]|to|until|till|through|and|or|bis|及び|又は|と|[、・/]){_}"
_OFFSET = r"[+-]\d\d?(?::?\d\d)?(?![\d:])"
_TIME = re.compile(
    rf"(?P<noon>正{_}午|\b(?:noon|midday)\b)(?:{_}0時(?:00分)?)?|(?P<midnight>\bmidnight\b)"
    rf"|(?:(?P<half>午{_}[前後]|[上下]午|晚上|夜|夕方|오[전후]|\b[ap]m){_})?(?<!\d)(?<!\d[:.])(?:"
    rf"(?P<hour>{_NUMBER}){_}[時时点點시](?![間间간])"
    rf"(?:{_}(?P<minute>{_NUMBER}){_}[分분](?:\d\d?秒)?|(?P<thirty>半)|(?P<terse>\d\d)(?![\d時]))?"
    rf"|(?P<clock>\d\d?)(?:{_}:{_}(?P<past>\d\d)(?P<seconds>:\d\d(?:[.,]\d+)?)?(?!\d)"
    rf"|(?:(?:\.|\s?h\s?)(?P<dotted>\d\d)(?:\.\d\d)?)?"
    rf"(?:\s?(?:o'clock|uhr|h(?:rs|ours)?)\b|(?=(?:{_UNTIL}\d\d?(?:[:.]\d\d)?)?{_}{_HALF})"
    rf"|(?={_UNTIL}\d\d?(?:時|(?:[:.]\d\d)?\s?uhr))|(?<=h\d\d)|(?<=h\s\d\d)"
    r"|(?:(?<=at\s\d\d\.\d\d)|(?<=at\s\d\.\d\d)|(?<=kl\.\s\d\d\.\d\d))(?![\d.]?\d)))"
    r"|(?P<compact>\d{4})(?:\s?(?:hrs|hours)\b|(?<=T\d{4})(?:\d\d)?))"
    rf"(?:{_}(?P<suffix>{_HALF}))?"
    rf"(?:{_}\(?(?:UTC|GMT)(?:\s?{_OFFSET})?\)?|Z\b|\s?(?=\+){_OFFSET}"
    rf"|(?:(?<=:\d\d:\d\d)|(?<=T\d\d:\d\d)|(?<=\.\d{{3}})|(?<=\.\d{{6}}))\s?{_OFFSET}|\s-[01]\d[03]0\b)?",
    FLAGS,
)
_RANGE = re.compile(_UNTIL, FLAGS)
_AFTER_NOON = re.compile("^p|後|下|晚|夜|夕|후|afternoon|evening|at.night", FLAGS)


class _Time(NamedTuple):
    start: int
    end: int
    minutes: int
    is_open: bool  # it could be before noon or after
    has_half: bool  # it says am or pm


def read_times(text: str) -> Iterator[Reading | Doubt]:
    """One 午後 or pm serves both ends of a range. An offset from UTC is left out."""
    times: list[_Time] = []
    for match in _TIME.finditer(text):
        time = _time(match)
        if time is None:
            yield Doubt(*match.span(), "is no time of day")
            continue
        if times and (link := _RANGE.fullmatch(text, times[-1].end, time.start)):
            is_range = not re.search("and|or|及び|又は|[と、・/]", link[0])
            times[-1], time = _as_pair(times[-1], time, is_range)
        times.append(time)
    yield from (Reading(*time[:3]) for time in times)


def _as_pair(first: _Time, second: _Time, is_range: bool) -> tuple[_Time, _Time]:
    if first.is_open and second.has_half and first.minutes + NOON <= second.minutes:
        first = first._replace(minutes=first.minutes + NOON)
    if second.minutes < first.minutes:
        if second.is_open and second.minutes + NOON > first.minutes:
            second = second._replace(minutes=second.minutes + NOON)
        elif is_range:  # past midnight
            second = second._replace(minutes=second.minutes % NOON + DAY)
    return first, second


def _time(match: re.Match) -> _Time | None:
    """午前12時 and 午後12時 are both noon. Midnight ends its day."""
    if match["noon"] or match["midnight"]:
        return _Time(*match.span(), NOON if match["noon"] else DAY, False, True)
    spelt = match["hour"] or match["clock"] or match["compact"][:2]
    past = match["minute"] or match["terse"] or match["past"] or match["dotted"]
    hour = parse_count(spelt)
    minute = 30 if match["thirty"] else parse_count(past or (match["compact"] or "000")[2:])
    half = (match["suffix"] or match["half"] or "").lower()
    if hour == 12 and half in ("midnight", "夜", "at night"):
        hour = 24
    elif hour < 12 and _AFTER_NOON.search(half):
        hour += 12
    elif hour == 12 and (half[:1] == "a" or half in ("오전", "上午")):
        hour = 0
    if not (0 <= minute < 60 and 0 <= hour * 60 + minute <= DAY):
        return None
    is_open = not half and 0 < hour < 12 and spelt[0] != "0"
    return _Time(*match.span(), hour * 60 + minute, is_open, bool(half))
