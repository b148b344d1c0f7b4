"""Times of day, as minutes after midnight. Patterns expect simplified text."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ..schema import Schema
from . import cldr
from .numerals import KANJI_DIGITS, parse_count
from .reading import FLAGS, Doubt, Reading

NOON, DAY = 12 * 60, 24 * 60
_ = r"\s{0,4}"
_NUMBER = rf"(?:\d(?:{_}\d)?|[{KANJI_DIGITS}十]{{1,3}})"
_HOURS = "one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve"
_HALF_BEFORE = rf"午{_}[前後]|[上下中]午|下晝|[晚早]上|凌晨|夜|夕方|오[전후]|\b[ap]m"
_HALF_AFTER = (
    r"(?:[ap]\.?\s?m\b\.?|(?<=:\d\d)[ap]\b|in\sthe\s(?:morning|afternoon|evening)|at\snight"
    r"|noon\b|midnight)"
)
_AFTER_NOON = re.compile("^p|[後下中晚夜夕후]|afternoon|evening|at.night", FLAGS)
_OFFSET = r"[+-]\d\d?(?::?\d\d)?(?![\d:])"
_ZONE = (  # after 14:00, -16:00 ends a range
    rf"{_}\(?(?:UTC|GMT)(?:\s?{_OFFSET})?\)?|Z\b|\s?(?=\+){_OFFSET}|\s-[01]\d[03]0\b"
    rf"|(?:(?<=:\d\d:\d\d)|(?<=T\d\d:\d\d)|(?<=\.\d{{3}})|(?<=\.\d{{6}}))\s?{_OFFSET}"
)
_TIME = re.compile(
    rf"(?P<noon>正{_}午|\b(?:noon|midday)\b)(?:{_}0時(?:00分)?)?|(?P<midnight>\bmidnight\b)"
    rf"|(?:(?P<before>{_HALF_BEFORE}){_})?(?<!\d)(?<!\d[:.])(?:"
    rf"(?P<hour>{_NUMBER}){_}[時时点點시](?![間间간])"
    rf"(?:{_}(?P<minute>{_NUMBER}){_}[分분](?:\s?\d\d?[秒초])?|(?P<thirty>半|\s?반)|(?P<terse>\d\d)(?![\d時]))?"
    r"|(?P<compact>\d{4})(?:\s?(?:hrs|hours)\b|(?<=T\d{4})(?:\d\d)?)"
    rf"|(?P<clock>\d\d?|\b(?:{_HOURS})\b)"
    rf"(?:(?P<mark>{_}:{_}|\.|\s?h\s?)(?P<past>\d\d)(?:[:.]\d\d(?:[.,]\d+)?)?)?(?!\d|[.,:]\d)"
    r"(?P<word>\s?(?:o'clock|uhr|uur|h(?:rs|ours)?)\b)?)"
    rf"(?:{_}(?P<after>{_HALF_AFTER}))?(?:{_ZONE})?",
    FLAGS,
)
_RANGE = re.compile(
    rf"{_}(?:から|より|[-~]|to|until|till|through|bis|(?P<list>and|or|及び|又は|[と、・/])){_}",
    FLAGS,
)
_BEFORE_DOTTED = re.compile(r"(?:^[\s,-]*|\b(?:at|by|from|um|om|kl\.?|klo|ore|pukul)\s)\Z", FLAGS)
_RELATIVE = re.compile(r"\b(?:past|half|(?:quarter|minutes)\s(?:to|after))\s\Z", FLAGS)
_OTHER_WORD = r"[^\s\d,()\u3000-\u9fff-]+"


class _Time(NamedTuple):
    start: int
    end: int
    minutes: int
    is_open: bool  # it could be before noon or after
    has_half: bool  # it says am or pm


def read_times(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    """The times in a text that follows a date. One 午後 or pm serves both ends of a range."""
    matches = list(_TIME.finditer(text))
    times: list[_Time] = []
    for match, following in zip(matches, [*matches[1:], None], strict=False):
        link = _RANGE.fullmatch(text, times[-1].end, match.start()) if times else None
        leads = (  # the 2 of 2-4 pm
            following
            and _is_time(following)
            and _RANGE.fullmatch(text, match.end(), following.start())
            and (match["past"] or following["after"] or following["word"] or following["hour"])
        )
        ends_range = link and not link["list"] and match["past"]
        if not (_is_time(match) or leads or ends_range):
            continue
        time = _time(match)
        if time is None:
            yield Doubt(*match.span(), "is no time of day that can be read")
            continue
        if link:
            times[-1], time = _as_pair(times[-1], time, is_range=not link["list"])
        times.append(time)
    yield from (Reading(*time[:3]) for time in times)


def _is_time(match: re.Match) -> bool:
    """A bare 2 or 2.30 needs something to say that it is a time."""
    if not match["clock"] or match["word"] or match["before"] or match["after"]:
        return True
    if match["mark"] == ".":
        return bool(_BEFORE_DOTTED.search(match.string, max(0, match.start() - 8), match.start()))
    return bool(match["mark"])


def _as_pair(first: _Time, second: _Time, is_range: bool) -> tuple[_Time, _Time]:
    if first.is_open and second.has_half and first.minutes + NOON < second.minutes:
        first = first._replace(minutes=first.minutes + NOON)
    if second.minutes < first.minutes:
        if second.is_open and second.minutes + NOON > first.minutes:
            second = second._replace(minutes=second.minutes + NOON)
        elif is_range:  # past midnight
            second = second._replace(minutes=second.minutes + DAY)
    return first, second


def _time(match: re.Match) -> _Time | None:
    """午前12時 and 午後12時 are both noon. Midnight ends its day."""
    if match["noon"] or match["midnight"]:
        return _Time(*match.span(), NOON if match["noon"] else DAY, False, True)
    if _RELATIVE.search(match.string, max(0, match.start() - 16), match.start()):
        return None
    spelt = match["hour"] or match["clock"] or match["compact"][:2]
    past = match["minute"] or match["terse"] or match["past"] or (match["compact"] or "000")[2:]
    hour, minute = parse_count(spelt), 30 if match["thirty"] else parse_count(past)
    half = (match["after"] or match["before"] or "").lower()
    if not half and match["past"] and hour <= 12:
        half = _foreign_half(match)
    if hour == 12 and half in ("midnight", "夜", "at night"):
        hour = 24
    elif hour < (11 if half == "中午" else 12) and _AFTER_NOON.search(half):
        hour += 12
    elif hour == 12 and (half[:1] == "a" or half in ("오전", "上午", "凌晨")):
        hour = 0
    if not (0 <= minute < 60 and 0 <= hour * 60 + minute <= DAY):
        return None
    is_open = not half and 0 < hour <= 12 and spelt[0] != "0"
    return _Time(*match.span(), hour * 60 + minute, is_open, bool(half))


def _foreign_half(match: re.Match) -> str:
    """The am or pm that a word beside the time states in another language."""
    start, end = match.span()
    before = re.search(rf"({_OTHER_WORD})\s?\Z", match.string[max(0, start - 16) : start])
    after = re.match(rf"\s?({_OTHER_WORD})", match.string[end : end + 16])
    words = [found[1] for found in (after, before) if found and not _RANGE.fullmatch(found[1])]
    words = [word for word in words if len(word) > 1 or not word.isascii()]
    return next(filter(None, (cldr.words().halves.get(word) for word in words)), "")
