"""Numbers and percentages, with their signs. Patterns expect simplified text.

`read_*` gives the one reading of a span. `offer_*` gives every reading of a whole text.
"""

import re
from collections.abc import Iterable, Iterator
from decimal import Decimal
from typing import NamedTuple

from ..schema import Schema
from . import cldr
from .numerals import SCALE, find_numerals, offer_numerals, parse_count, parse_number, why_unread
from .reading import FLAGS, Doubt, Range, Reading, Value, zones

LETTER_POWERS = {"k": 3, "m": 6, "mm": 6, "mn": 6, "b": 9, "bn": 9, "t": 12, "tn": 12}
_LETTER = re.compile(r"(?:[kKMB]| ?[bm]n)(?![A-Za-z0-9²³/])")  # m is a metre
_PERCENT = re.compile(
    r"\)?\s{0,2}(?:%|per\s?cent\b|pct\b|パーセント|prozent\b)"
    r"|(?P<tenths>割)(?:(?P<rest>[\d一二三四五六七八九])分)?+(?![\d一二三四五六七八九])",
    FLAGS,
)
_PERCENT_CUE = re.compile("%|パ|[pP](?i:er\\s?cent|ct|rozent)|割")
_MINUS = re.compile(r"(?:[△▲]\s?|マイナス|\bminus\s|(?<![\w-])(?<!\d\S)(?<!\d\S\S)-\v?)\Z", FLAGS)
_LATE_MINUS = re.compile(r"(?<=[.,]\d\d)-(?![\w-]|\s?[$€£¥]?\d)", FLAGS)
_UNEXPLAINED = re.compile(
    rf"[⁰¹²³⁴-⁹]|[oOlI]\d|[.,][oOlI]{{1,2}}\d?\b|\s(?i:mil)\b|\)?(?i:{SCALE})"
)
_SHARED_SCALE = re.compile(rf"\s?(?:[-~]|to|から)\s?[$€£¥]?([\d.,]+)(?:{SCALE}|[kmb]n?\b)", FLAGS)
_NEXT_WORD = re.compile(r"\s{0,2}([^\x00-@\[-`{-¿\u2000-\ud7ff]+)")
JOINED = re.compile(r" |\s?(?:[-~]|to|of|から)\s?", FLAGS)  # two numerals that share a unit
_FOREIGN_SCALED = re.compile(r"[1-9]\d{0,2},\d{3}\s?[mм]", FLAGS)  # 1,250 Mio.
_VAGUE = re.compile(r"(?:[数何]|単位\W{0,2})\Z")
_WORDS_BEFORE = re.compile(r"[^\W\d]\s?\Z")


class Amount(NamedTuple):
    """A number with its unit: a currency's code, or nothing."""

    start: int
    end: int
    size: Decimal
    unit: str = ""

    def reading(self) -> Reading:
        value: Value
        if self.unit:
            value = f"{self.size.normalize() + 0:f} {self.unit}"
        else:
            value = int(self.size) if self.size == int(self.size) else float(self.size)
        return Reading(self.start, self.end, value)


def read_numbers(text: str, schema: Schema) -> list[Reading | Doubt]:
    return with_signs(text, _numbers(text, find_numerals(text), schema))


def offer_numbers(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    return with_any_sign(text, _numbers(text, offer_numerals(text), schema))


def read_percents(text: str, schema: Schema) -> list[Reading | Doubt]:
    return with_signs(text, _percents(text, find_numerals(text), schema))


def offer_percents(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    numerals = (n for zone in zones(_PERCENT_CUE, text, 60) for n in offer_numerals(text, *zone))
    return with_any_sign(text, _percents(text, numerals, schema))


def amount_at(
    text: str, start: int, end: int, decimal_mark: str | None, is_money: bool = False
) -> Amount | Doubt:
    """The numeral's value, unless what follows it changes that in a way that is not understood."""
    spelt = text[start:end]
    if decimal_mark is None and re.search(r"\d\s?(?:[mb]illion\b|[万億兆千百])", spelt, FLAGS):
        decimal_mark = "."
    size = parse_number(spelt, decimal_mark)
    if size is None or (decimal_mark is None and _FOREIGN_SCALED.match(spelt)):
        return Doubt(start, end, why_unread(spelt))
    if not spelt[0].isascii() and _VAGUE.search(text, max(0, start - 4), start):
        return Doubt(start, end, "is no exact number")
    if rest := _UNEXPLAINED.match(text, end):
        return Doubt(start, rest.end(), "has a part that is not understood")
    word = _NEXT_WORD.match(text, end)
    if word and _is_scale(word[1], is_money):
        return Doubt(start, word.end(), "has a scale that is not understood")
    other = _SHARED_SCALE.match(text, end)
    if other and spelt[-1].isdigit() and size < (parse_number(other[1], ".") or 0):
        return Doubt(start, other.end(), "is a range whose ends may share a scale")
    return Amount(start, end, size)


def with_signs(text: str, amounts: Iterable[Amount | Doubt]) -> list[Reading | Doubt]:
    """Brackets are an accountant's minus, unless they restate the amount before them."""
    found: list[Reading | Doubt] = []
    last: Amount | None = None
    for amount in amounts:
        if isinstance(amount, Doubt):
            found.append(amount)
            last = None
            continue
        signed = _with_minus(text, amount) or _with_late_mark(text, amount) or amount
        start, end = signed.start, signed.end
        is_bracketed = text[start] == "(" and start < amount.start
        before = last if last and start - last.end < 12 else None
        follows_words = _WORDS_BEFORE.search(text, max(0, start - 2), start)
        if is_bracketed and before and (before.size == amount.size or before.unit != amount.unit):
            found.append(amount.reading())
        elif is_bracketed and before and not re.search(r"\d", text[before.start : before.end]):
            found[-1] = Doubt(before.start, end, "states two different numbers")
        elif is_bracketed and follows_words and not (before and start - before.end < 2):
            found.append(Doubt(start, end, "could be negative or an aside"))
        elif signed is amount and start <= 3 and text[:start].strip() == "-":
            found.append(Doubt(0, end, "could be negative or a list's item"))
        else:
            found.append(signed.reading())
        last = amount
    return found


def with_any_sign(text: str, amounts: Iterable[Amount | Doubt]) -> Iterator[Reading | Doubt]:
    """Brackets and a minus after an amount are read both ways."""
    for amount in amounts:
        if isinstance(amount, Doubt):
            yield amount
            continue
        yield (_with_minus(text, amount) or amount).reading()
        if negative := _with_late_mark(text, amount):
            yield negative.reading()


def _is_scale(word: str, is_money: bool) -> bool:
    """In some language. After a number, a short word such as km or min is a unit."""
    if word.isascii() and len(word) < (2 if is_money else 4):
        return is_money and word == "B"
    return cldr.word_key(word) in cldr.words().scales


def _with_minus(text: str, amount: Amount) -> Amount | None:
    start, end, size, unit = amount
    if text[max(0, start - 2) : start].strip()[-1:] not in ("-", "△", "▲", "ス", "s"):
        return None
    minus = _MINUS.search(text, max(0, start - 6), start)
    return Amount(minus.start(), end, -abs(size), unit) if minus else None


def _with_late_mark(text: str, amount: Amount) -> Amount | None:
    start, end, size, unit = amount
    if text[end : end + 1] not in (")", "-", " ", "\v"):
        return None
    if closing := re.match(r"\s{0,2}\)", text[end : end + 3]):
        opening = re.search(r"\(\s{0,2}\Z", text[max(0, start - 3) : start])
        if opening and (unit or end - start > 2):  # (2) numbers a clause
            return Amount(start - len(opening[0]), end + closing.end(), -abs(size), unit)
    return Amount(start, end + 1, -abs(size), unit) if _LATE_MINUS.match(text, end) else None


def _numbers(text: str, numerals: Iterable[Range], schema: Schema) -> Iterator[Amount | Doubt]:
    for start, end in numerals:
        if is_part_of_word(text, start, end):
            continue
        letter = _LETTER.match(text, end)
        amount = amount_at(text, start, end, schema.decimal_mark)
        if letter and isinstance(amount, Amount):
            size = amount.size.scaleb(LETTER_POWERS[letter[0].strip().lower()])
            amount = Amount(start, letter.end(), size)
        yield amount


def is_part_of_word(text: str, start: int, end: int) -> bool:
    """As the numerals in m2, 一式 and 千葉."""
    if end - start > 1:
        return False
    if text[start].isascii():
        return start > 0 and text[start - 1].isascii() and text[start - 1].isalpha()
    return "一" <= text[end : end + 1] <= "鿿" or "一" <= text[start - 1 : start] <= "鿿"


def _percents(text: str, numerals: Iterable[Range], schema: Schema) -> Iterator[Amount | Doubt]:
    bare: Range | None = None
    for start, end in numerals:
        sign = _PERCENT.match(text, end)
        leads = text[start - 1 : start] == "%" and not text[max(0, start - 3) : start - 1].strip(
            " -("
        )
        if not (sign or leads):  # Turkish writes %5
            bare = (start, end)
            continue
        spelt = text[start:end]
        amount = amount_at(
            text, start, end, schema.decimal_mark or ("." if text[end : end + 1] == "%" else None)
        )
        if bare and text[bare[1] : start] != " " and JOINED.fullmatch(text, bare[1], start):
            yield Doubt(bare[0], end, "has a number beside it that is not understood")
        elif not schema.decimal_mark and re.fullmatch(r"[1-9]\d?,\d{3}", spelt):
            yield Doubt(start, end, why_unread(spelt))
        elif isinstance(amount, Doubt):
            yield amount
        elif not sign:
            yield Amount(start - 1, end, amount.size)
        elif sign["tenths"]:
            yield Amount(start, sign.end(), amount.size * 10 + parse_count(sign["rest"] or "0"))
        elif sign[0][0] == ")" and text[start - 1 : start] == "(":
            yield Amount(start - 1, sign.end(), -amount.size)
        else:
            yield Amount(start, sign.end(), amount.size)
