"""Durations, as ISO 8601 writes them. Patterns expect simplified text."""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from ..schema import Schema
from .numerals import ORDINAL, find_numerals, parse_count, parse_number, why_unread
from .reading import FLAGS, Doubt, Range, Reading, zones

_COUNTER = "[かカヵヶケ箇个個]?"
_UNITS = {  # from the longest to the shortest
    "Y": rf"{_COUNTER}年(?!度)|년|years?|yrs?|jahr(?:en?)?|ans|an(?!\s[a-z])"
    "|années?|años?|ann[oi]|anos?|jaar",
    "M": rf"{_COUNTER}月|개월|months?|mos?|mths?|monat(?:en?)?|mois|mes(?:es|[ei])?|maand(?:en)?",
    "W": "週|周|주|weeks?|wks?|wochen?|semaines?|semanas?|settiman[ae]|weken",
    "D": "日|天|일|days?|tag(?:en?)?|jours?|d[ií]as?|giorn[oi]|dagen",
    "TH": "時間|小时|小時|시간|hours?|hrs?|h|stunden?|heures?|horas?",
    "TM": "分(?!の)|분|minutes?|mins?|minuten|minutos?",
    "TS": "秒|seconds?|secs?",
}
_UNIT = re.compile(
    r"\)?[\s_-]{0,4}(?:(?:calendar|consecutive|full|additional|successive|further|more|contract)"
    r"[\s-]{1,2}){0,2}(?P<working>(?:business|working|banking|trading)\s{1,2}|営業|開庁)?"
    rf"(?:{'|'.join(f'(?P<{name}>{spelt})' for name, spelt in _UNITS.items())})"
    r"(?:(?<![a-z])|(?![a-zà-ÿ]))間?(?P<half>半|\sand\sa\shalf\b)?",
    FLAGS,
)
_CUE = re.compile(
    r"[年月週周日天時时分秒년월주일간분]|[\d\s)_-](?:[yY][eErR]|[mM][oOtTeEiIaA][nNsShHiIa\W]|[dD][aAií][yYsSg]"
    r"|[wW][eEkKoO][eEsSkc\W]|[hH](?:[oOe][uUr]|[rR]|\b)|[aA](?:[nN][nN]|[nñ][os]|n\b)|[jJ][aoAO]|[tT]ag|[sS](?:e[cmt]|tu)|gio)"
    r"|P[\dT]"
)
_WITHOUT_NUMERAL = re.compile(
    rf"\b(?:(?P<nth>{ORDINAL}|\d\d?(?:st|nd|rd|th))(?:\s{{0,2}}\(\d\d?\s?(?:st|nd|rd|th)?\))?"
    r"\s{1,3}(?:(?:year|annual)\s)?anniversary|(?P<half>half[\s-](?:an?\s)?)(?=year|month|day|hour)"
    r"|an?\s(?=(?:year|month|week|day|hour)\b)|(?P<fortnight>(?:a|one)\sfortnight)"
    r"|(?P<iso>(?-i:P(?=T?\d)(?:\d{1,4}[YMWD]){0,4}(?:T(?:\d{1,4}[HMS]){1,3})?))\b)|(?P<han>半)(?=年|月|日)",
    FLAGS,
)
_COUNT = r"\s{0,4}[\d元一二三四五六七八九十]{1,3}\s{0,4}"
_CALENDAR = re.compile(
    rf"(?:(?:令\s?和|平\s?成|昭\s?和){_COUNT}|\d{{4}}\s{{0,4}})年(?:{_COUNT}月(?:{_COUNT}日)?)?"
    rf"|(?:{_COUNT}年)?(?:{_COUNT}|同)月{_COUNT}日|時{_COUNT}分"
)
_JOIN = re.compile(r"[\s,と]{0,3}(?:(?:and|und|et|y|e)\s)?", FLAGS)
_RESTATING = re.compile(r"[\s-]{0,3}\(\s?")
_RANGE = re.compile(r"\s?(?:[-~]|to|or)\s?", FLAGS)


class _Part(NamedTuple):
    start: int
    end: int
    unit: str
    size: Decimal


def read_durations(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    """Parts that touch, as in 1年6か月, make one duration. A calendar date is none."""
    return _durations(text, (0, len(text)), schema)


def offer_durations(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    for zone in zones(_CUE, text, 48):
        yield from _durations(text, zone, schema)


def _durations(text: str, zone: Range, schema: Schema) -> Iterator[Reading | Doubt]:
    in_dates = {i for match in _CALENDAR.finditer(text, *zone) for i in range(*match.span())}
    order = list(_UNITS)
    runs: list[list[_Part]] = []
    found = [*_counted(text, zone, schema), *_uncounted(text, zone)]
    for part in sorted(found, key=lambda part: (part.start, -part.end)):
        if part.start in in_dates or (runs and part.start < runs[-1][-1].end):
            continue
        if not isinstance(part, _Part):
            yield part
        elif (
            runs
            and _JOIN.fullmatch(text, runs[-1][-1].end, part.start)
            and order.index(runs[-1][-1].unit) < order.index(part.unit)
        ):
            runs[-1].append(part)
        else:
            runs.append([part])
    for run in runs:
        yield Reading(run[0].start, run[-1].end, _iso(run))


def _counted(text: str, zone: Range, schema: Schema) -> Iterator[_Part | Doubt]:
    last = None
    for start, end in find_numerals(text, *zone):
        before, last = last, (start, end)
        unit = _UNIT.match(text, end)
        if not unit or _is_mid_word(text, start):
            continue
        size = parse_number(text[start:end], schema.decimal_mark)
        why = why_unread(text[start:end]) if size is None else ""
        if before and _RESTATING.fullmatch(text, before[1], start):  # two (2) years
            start = before[0]
            if parse_number(text[slice(*before)]) != size:
                why = "states two different numbers"
        elif before and _RANGE.fullmatch(text, before[1], start):
            start, why = before[0], "is a range"
        elif text[end] == ")" and text[start - 1 : start] == "(":
            start -= 1
        if unit["working"]:
            why = "counts working days, which have no fixed length"
        yield Doubt(start, unit.end(), why) if why or size is None else _part(start, unit, size)


def _is_mid_word(text: str, start: int) -> bool:
    return bool(start and re.match("[A-Za-z]{2}|[PT]", text[start - 1 : start + 1]))


def _uncounted(text: str, zone: Range) -> Iterator[_Part | Reading]:
    for match in _WITHOUT_NUMERAL.finditer(text, *zone):
        if match["iso"]:
            yield Reading(*match.span(), match[0])
        elif match["nth"]:
            yield _Part(*match.span(), "Y", Decimal(parse_count(match["nth"])))
        elif match["fortnight"]:
            yield _Part(*match.span(), "W", Decimal(2))
        elif unit := _UNIT.match(text, match.end()):
            is_half = match["half"] or match["han"]
            if is_half or not re.search(
                r"(?:\d|ce|times|[yr]s) \Z", text[max(0, match.start() - 7) : match.start()]
            ):
                yield _part(match.start(), unit, Decimal("0.5" if is_half else 1))


def _part(start: int, unit: re.Match, size: Decimal) -> _Part:
    name = next(name for name in _UNITS if unit[name])
    return _Part(start, unit.end(), name, size + Decimal("0.5") * bool(unit["half"]))


def _iso(parts: Iterable[_Part]) -> str:
    """A fraction of a year becomes months."""
    counts = dict.fromkeys(_UNITS, Decimal(0)) | {part.unit: part.size for part in parts}
    years = int(counts["Y"])
    counts["Y"], counts["M"] = Decimal(years), counts["M"] + round((counts["Y"] - years) * 12, 6)
    day, clock = (
        "".join(f"{n.normalize():f}{u[-1]}" for u, n in counts.items() if n and len(u) == size)
        for size in (1, 2)
    )
    return f"P{day}{'T' * bool(clock)}{clock}" if day or clock else "P0D"
