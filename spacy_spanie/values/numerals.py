"""Numbers, money and durations, in Japanese and English. Patterns expect folded text."""

import re
from collections.abc import Iterator
from decimal import Decimal

from .reading import Reading

KANJI_DIGITS = "〇一二三四五六七八九"
_TO_DIGITS = str.maketrans(KANJI_DIGITS + "壱弐参", "0123456789123", ", \n\r\t")
_SMALL = {"十": 10, "拾": 10, "百": 100, "千": 1000}
_LARGE = {"万": 10**4, "億": 10**8, "兆": 10**12}
_SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9}
_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"{_ONES} {_TEENS}".split(), start=1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}

_FIGURES = r"(?:\d{1,3}(?:,\s?\d{3}){1,6}|\d{1,20}(?:(?<!\d\d) \d(?![\d,])){0,12})(?:\.\d{1,10})?"
_KANJI = f"[{KANJI_DIGITS}壱弐参十拾百千]{{1,12}}"
_WORD = rf"(?:{'|'.join([*_WORDS, 'hundred', *_SCALES])})\b"
_GROUP = rf"(?:{_FIGURES}|{_KANJI})"
_NUMBER = (
    rf"(?<![\d.,])(?:{_GROUP}(?:\s?[十百千万億兆]{{1,2}}(?:\s?{_GROUP})?){{0,6}}"
    rf"(?:\s(?:{'|'.join(_SCALES)})\b)?(?![.,]?\d)|\b{_WORD}(?:[\s-](?:and\s)?{_WORD}){{0,12}})"
)
_CURRENCIES = {
    "JPY": "円|¥|\\\\|yen",
    "CAD": r"CA?\$|Canadian dollars?",
    "AUD": r"AU?\$|Australian dollars?",
    "HKD": r"HK\$|香港ドル|Hong Kong dollars?",
    "SGD": r"(?<!U)S\$|Singapore dollars?",
    "USD": r"(?:US|U\.S\.)?\s?\$|米?ドル|(?:U\.?S\.? )?dollars?",
    "EUR": "€|ユーロ|euros?",
    "GBP": "£|ポンド|pounds?",
    "CNY": "人民元|RMB|yuan",
    "CHF": "Swiss francs?",
}
_CURRENCY = "|".join(f"{code}|{signs}" for code, signs in _CURRENCIES.items())
_MINUS = r"(?P<minus>(?<!\w)[-−](?=\S)|[△▲])?"
_UNITS = {
    "Y": r"[かカヵヶケ箇]?年(?!度)|years?",
    "M": "[かカヵヶケ箇]?月|months?",
    "W": "週|weeks?",
    "D": "日|days?",
    "TH": "時間|hours?",
    "TM": "分|minutes?",
}
_PERIOD = re.compile(
    rf"(?P<count>{_NUMBER}|半(?=年))\)?[\s-]?(?:calendar\s|consecutive\s|full\s)?"
    rf"(?P<unit>{'|'.join(_UNITS.values())})(?P<half>半)?",
    re.IGNORECASE,
)
_CALENDAR = re.compile(
    r"(?:令和|平成|昭和)\s*\S+?\s*年|\d{4}\s*年|(?<![かカヵヶケ箇])月\s*\d+\s*日"
)


def parse_number(text: str) -> Decimal:
    """The value of 4,064,000, 1億2千万, 二〇二〇, 1.5 million or thirty-six."""
    total = group = digits = Decimal(0)
    words = re.findall("[a-z]+", text.lower())
    for part in re.findall(r"[\d.]+|[十拾百千万億兆]", text.translate(_TO_DIGITS)) + words:
        if part in _SMALL or part == "hundred":
            group, digits = group + (digits or 1) * _SMALL.get(part, 100), Decimal(0)
        elif scale := _LARGE.get(part) or _SCALES.get(part):
            total, group, digits = total + (group + digits or 1) * scale, Decimal(0), Decimal(0)
        elif part != "and":
            digits += _WORDS.get(part) or Decimal(part)
    return total + group + digits


def read_numbers(text: str) -> Iterator[Reading]:
    for match in re.finditer(f"{_MINUS}(?P<amount>{_NUMBER})", text, re.IGNORECASE | re.ASCII):
        if _is_numeral(match["amount"], text[match.end() :]):
            number = parse_number(match["amount"]) * (-1 if match["minus"] else 1)
            yield Reading(*match.span(), int(number) if number == int(number) else float(number))


def read_percents(text: str) -> Iterator[Reading]:
    for start, end, number in read_numbers(text):
        if text[end : end + 1] == "%":
            yield Reading(start, end + 1, number)


def read_money(text: str) -> Iterator[Reading]:
    """An amount without a currency yields nothing. A bare $ is the US dollar."""
    pattern = rf"{_MINUS}(?:(?P<before>{_CURRENCY})\s?)?(?P<amount>{_NUMBER})"
    pattern += rf"(?:\s?(?P<after>{_CURRENCY}))?"
    for match in re.finditer(pattern, text, re.IGNORECASE | re.ASCII):
        if sign := match["after"] or match["before"]:
            amount = parse_number(match["amount"]) * (-1 if match["minus"] else 1)
            code = _name_of(sign, {code: f"{code}|{signs}" for code, signs in _CURRENCIES.items()})
            yield Reading(*match.span(), f"{amount.normalize():f} {code}")


def read_durations(text: str) -> Iterator[Reading]:
    """Parts that touch, as in 1年6か月, make one duration. A calendar date is none."""
    dates = [match.span() for match in _CALENDAR.finditer(text)]
    runs: list[list[re.Match]] = []
    for match in _PERIOD.finditer(text):
        if any(start < match.end() and match.start() <= end for start, end in dates):
            continue
        if runs and re.fullmatch(r"[\s,と]*(?:and\s)?", text[runs[-1][-1].end() : match.start()]):
            runs[-1].append(match)
        else:
            runs.append([match])
    for run in runs:
        counts = dict.fromkeys(_UNITS, Decimal(0))
        for match in run:
            count = Decimal("0.5") if match["count"] == "半" else parse_number(match["count"])
            counts[_name_of(match["unit"], _UNITS)] += count + Decimal("0.5") * bool(match["half"])
        counts["Y"], counts["M"] = counts["Y"] // 1, counts["M"] + counts["Y"] % 1 * 12
        day, clock = (
            "".join(f"{n.normalize():f}{u[-1]}" for u, n in counts.items() if n and len(u) == size)
            for size in (1, 2)
        )
        value = f"P{day}{'T' * bool(clock)}{clock}" if day or clock else "P0D"
        yield Reading(run[0].start(), run[-1].end(), value)


def _is_numeral(numeral: str, rest: str) -> bool:
    """A lone kanji before other kanji is part of a word, as in 一式 and 千葉."""
    return not (re.fullmatch("[^0-9]", numeral) and re.match("[一-鿿]", rest))


def _name_of(text: str, patterns: dict[str, str]) -> str:
    return next(name for name, p in patterns.items() if re.fullmatch(p, text, re.IGNORECASE))
