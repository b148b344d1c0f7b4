"""Numerals in figures, kanji and English words. Patterns expect simplified text."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import lru_cache
from unicodedata import numeric

from .reading import FLAGS, Range

KANJI_DIGITS = "〇一二三四五六七八九"
_FORMAL = {"零": 0, "壱壹": 1, "弐貳貮贰两兩": 2, "参參叁": 3, "肆": 4, "伍": 5, "陸陆": 6}
_FORMAL |= {"漆柒": 7, "捌": 8, "玖": 9}
_TO_DIGITS = str.maketrans(
    {kanji: str(n) for n, kanji in enumerate(KANJI_DIGITS)}
    | {kanji: str(n) for spellings, n in _FORMAL.items() for kanji in spellings}
    | {"、": ",", "・": ".", "廿": "2十"}
)
_POWERS_OF_TEN = {
    1: "十 拾",
    2: "百 佰 陌 백 hundred",
    3: "千 仟 阡 천 thousand tsd tausend тыс tys ribu rb",
    4: "万 萬 만",
    5: "lakh lakhs lac lacs",
    6: "million millions mio mill mln millionen millones millón milioni milione milhões milhão "
    "miljoen miljoner millioner млн juta jt triệu",
    7: "crore crores",
    8: "億 亿 억",
    9: "billion mrd mld md mds mlrd milliard milliards milliarde milliarden miliardi miliardo "
    "miljard miljarder milliarder млрд",
    12: "兆 조 trillion",
}
_POWERS = {word: n for n, words in _POWERS_OF_TEN.items() for word in words.split()}
_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = {word: n for n, word in enumerate(f"zero {_ONES} {_TEENS}".split())} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), start=2)
}
_ORDINAL_WORDS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth "
    "fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
)
_ORDINALS = {word: n for n, word in enumerate(_ORDINAL_WORDS.split(), start=1)} | {"thirtieth": 30}
_PARTS = {"half": 2, "third": 3, "quarter": 4, "fourth": 4}


def _any(words: str) -> str:
    return f"(?:{'|'.join(words.split())})"


ORDINAL = rf"(?:(?:twenty|thirty)[\s-]{{0,2}})?{_any(' '.join(_ORDINALS))}\b"
_UNIT = f"[{''.join(word for word in _POWERS if len(word) == 1)}]"
_SCALE = _any(" ".join(word for word in _POWERS if len(word) > 1)) + "(?![a-zà-ÿа-я])"
SCALE = rf"\s?{_UNIT}|[\s-]{{0,2}}{_SCALE}"
_ = r"[\s-]{1,3}"
_SMALL = rf"(?:{_any(_TENS)}(?:[\s-]{{0,3}}{_any(_ONES)})?|{_any(_TEENS)}|{_any(_ONES)}|zero)\b"
_HUNDREDS = rf"{_SMALL}(?:{_}hundred\b(?:{_}(?:and{_})?{_SMALL}(?!{_}(?:hundred|cents?|half)))?)?"
WORDS = (
    rf"(?:{_HUNDREDS}|a(?={_}{_SCALE}))"
    rf"(?:{_}{_SCALE}(?:,?{_}(?:and{_})?{_HUNDREDS}(?!{_}(?:cents?|half)))?){{0,5}}"
)
_VULGAR = "[½¼¾⅓⅔⅛⅜⅝⅞]"
_FRACTION = (
    rf"(?:(?:a|one|two|three){_}(?:half|thirds?|quarters?|fourths?)\b|{_VULGAR}"
    r"|(?:[1-7]/[2348]|\d\d/100)(?![\d/]))"
)
_KANJI = f"[{KANJI_DIGITS}{''.join(_FORMAL)}]"
_KANJI_START = f"[{KANJI_DIGITS}{''.join(_FORMAL)}十拾廿百佰千仟阡]"
_TIGHT = (
    r"\d++(?:[/:]\d++)++(?![.,]\d)|\d++(?:[.,'·_]\d++)*+(?:e[+-]?\d\d?\b)?|(?<![\w./)])\.\d++"
    rf"|{_KANJI}{{1,3}}(?:[、,]{_KANJI}{{3}})++|{_KANJI}++(?:・{_KANJI}++)?"
)
_SPACED = (
    r"[1-9]\d{0,2}(?:,\d{3}){0,5}(?:(?: |,\s|、)\d{3}(?:,\d{3})*+(?!\d|[/:]\d))++(?:[.,]\d++)*+"
    r"|\d(?: \d){1,12}(?=\s?[\u4e00-\u9fff])|\d(?: \d){2,12}(?![\d.,/:])"  # letter-spaced
)


def _numeral(figures: str, gap: str) -> str:
    return (
        rf"(?=[\d.]|{_KANJI_START}|{_VULGAR}|\b[aefhnostz])(?:(?:\b{_FRACTION}|{_VULGAR}|\bhalf\b)"
        rf"(?:(?:{_}of)?(?:{_}a)?{_}{_SCALE})?"
        rf"|(?:{figures}|[十拾廿百佰千仟阡](?:{figures})?)(?:{gap}{_UNIT}(?:{gap}(?:{figures}))?){{0,16}}"
        rf"(?:(?:{_}and{_}|[ -]?){_FRACTION})?(?:[\s-]{{0,2}}{_SCALE}){{0,2}}"
        rf"|\b{WORDS}(?:{_}and{_}{_FRACTION}|{_}point(?:{_}{_SMALL}){{1,4}})?(?:{_}{_SCALE})?)"
    )


_NUMERAL = re.compile(_numeral(f"{_SPACED}|{_TIGHT}", r"\s?"), FLAGS)
_UNSPACED = re.compile(_numeral(_TIGHT, ""), FLAGS)
_TOKEN = re.compile(rf"({_FRACTION}|half)|([\d.](?:[\d.,'·_/:\s]*\d)?)|({_UNIT}|[^\s,-]+)", FLAGS)
_MIXED = re.compile(r"(?<=\d)[ -](?=\d\d?/)")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:(\D+)\d{3}(?:\1\d{3})*)|[1-9]\d?(\D)(?:\d\d\2)+\d{3}")
LONGEST = 24  # digits


def find_numerals(text: str, start: int = 0, end: int | None = None) -> Iterator[Range]:
    """Each numeral, taking 5 300 for one."""
    return (match.span() for match in _NUMERAL.finditer(text, start, end or len(text)))


def offer_numerals(text: str, start: int = 0, end: int | None = None) -> Iterator[Range]:
    """Each numeral, and the parts of one such as 5 300 that could be neighbours."""
    for where in find_numerals(text, start, end):
        yield where
        if re.search(r"\d(?:,?\s|、)\d", text[slice(*where)]):
            parts = [match.span() for match in _UNSPACED.finditer(text, *where)]
            yield from (part for part in parts if part != where)
            if len(parts) > 2 and _NUMERAL.fullmatch(text, parts[1][0], where[1]):
                yield parts[1][0], where[1]  # a quantity, then an amount with spaces


@lru_cache(4096)
def parse_number(spelt: str, decimal_mark: str | None = None) -> Decimal | None:
    """The value of 4,064,000, 1.234,5, 1億2千万, 二〇二〇, 1 1/2, 1.5 million or thirty-six."""
    spelt = _MIXED.sub(" and ", spelt.lower().translate(_TO_DIGITS))
    spelt, _, decimals = spelt.partition("point")
    tokens = _TOKEN.findall(spelt)
    if decimals:
        words = re.findall("[a-z]+", decimals)
        tokens.append(("", "0." + "".join(str(_WORDS.get(word, "")) for word in words), ""))
        tokens += [("", "", word) for word in words if word in _POWERS]
    total = Decimal(0)
    group: list[Decimal] = []  # since the last large power, such as 万 or million
    units: list[Decimal] = []  # since the last power of any size
    last_small = last_large = 99  # powers must fall
    for fraction, figures, word in tokens:
        if power := _POWERS.get(word):
            is_small = word == "hundred" or (len(word) == 1 and power < 4)
            if power >= (last_small if is_small else last_large):
                return None
            if is_small:
                group.append(sum(units or [Decimal(1)], Decimal(0)) * 10**power)
                last_small = power
            else:
                total += sum(group + units or [Decimal(1)], Decimal(0)) * 10**power
                group, last_small, last_large = [], 99, power
            units = []
        elif word not in ("and", "a", "of"):
            part = _figures(figures, decimal_mark) if figures else _spelt_out(fraction or word)
            if part is None:
                return None
            units.append(part)
    return sum(group + units, total)


def why_unread(spelt: str) -> str:
    """Why a numeral has no value."""
    if parse_number(spelt, ".") is None and parse_number(spelt, ",") is None:
        return "is no well-formed number"
    return "could have decimals or thousands; set `decimal_mark` in the schema"


def parse_count(spelt: str) -> int:
    """The value of a date's or time's part, as 1 2, 二十一, 21st or twenty-first; or else -1."""
    if figures := re.match(r"\d[\d\s]*(?=\D*$)(?!十)", spelt):
        return int("".join(figures[0].split()))
    ordinal = re.fullmatch(r"(twenty|thirty)?[\s-]*([a-z]+)", spelt.lower())
    if ordinal and ordinal[2] in _ORDINALS:
        return _WORDS.get(ordinal[1], 0) + _ORDINALS[ordinal[2]]
    number = parse_number(spelt if spelt.isascii() else "".join(spelt.split()))
    return -1 if number is None else int(number)


def _spelt_out(spelt: str) -> Decimal | None:
    if compound := re.fullmatch("([a-z]+ty)([a-z]+)", spelt):
        return Decimal(_WORDS[compound[1]] + _WORDS[compound[2]])
    if spelt in _WORDS:
        return Decimal(_WORDS[spelt])
    if re.fullmatch(_VULGAR, spelt):
        return Decimal(str(numeric(spelt)))
    above, below = ["one", *re.split(r"[\s/-]+", spelt)][-2:]
    if below.isdigit():
        return Decimal(above) / int(below)
    parts = _PARTS.get(below.removesuffix("s"))
    return Decimal(_WORDS.get(above, 1)) / parts if parts else None


def _figures(spelt: str, decimal_mark: str | None) -> Decimal | None:
    if len(spelt) > 2 * LONGEST or sum(map(str.isdigit, spelt)) > LONGEST:
        return None
    if re.fullmatch(r"\d+|\d( \d)+", spelt):
        return Decimal(spelt.replace(" ", ""))
    if re.fullmatch(r"\d{3}(,\s[1-9]\d\d)+", spelt) or re.search("[/:·]", spelt):  # a list, a date
        return None
    spelt = re.sub(r",\s", ",", spelt)
    as_whole = Decimal(re.sub(r"\D", "", spelt)) if _GROUPED.fullmatch(spelt) else None
    parts = re.fullmatch(r"(.*)([.,])(\d+)", spelt)
    if not parts or parts[2] in parts[1]:
        return as_whole
    whole, mark, decimals = parts.groups()
    if whole and not whole.isdigit() and not _GROUPED.fullmatch(whole):
        return None
    as_decimal = Decimal(re.sub(r"\D", "", whole) + "." + decimals)
    if as_whole is not None:  # 1.250 or 1,250
        if decimal_mark is None:
            return as_whole if mark == "," else None
        return as_decimal if mark == decimal_mark else as_whole
    is_odd_comma = mark == "," and len(decimals) > 2 and whole.isdigit() and int(whole) > 0
    return None if is_odd_comma and decimal_mark != "," else as_decimal
