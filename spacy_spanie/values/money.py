"""Amounts of money. Patterns expect simplified text."""

import re
from collections.abc import Iterator
from decimal import Decimal

from babel.numbers import get_currency_precision

from ..schema import Schema
from .amounts import (
    JOINED,
    LETTER_POWERS,
    Amount,
    amount_at,
    is_part_of_word,
    with_any_sign,
    with_signs,
)
from .cldr import has_decimal_point
from .currencies import Sign, code_of, sign_at, sign_before
from .numerals import WORDS, find_numerals, offer_numerals, parse_number
from .reading import FLAGS, Doubt, Range, Reading

_LETTER = re.compile(  # after 9.00, a letter is more often a tax code or the next column
    r"(?:(?i:k|mm?|tn| ?[bm]n)|(?<![.,]\d0)[bBtT]|(?<![.,]00) (?:[kKMm]|MM)(?![/-]))"
    r"(?![A-Za-z0-9²³])"
)
_GAP = re.compile(r"(?:[.,:]-{1,2}|/-|\.|\))?\s{0,3}(?:(?:de|di|of) |d')?", FLAGS)
_NO_CENTS = re.compile(r"(?:[.,:]-{1,2}|/-)(?!\d)")
_CENTS = re.compile(
    rf"\s?(?:and\s+)?(?P<count>\d\d?|{WORDS}|[一二三四五六七八九十]{{1,3}})\s?(?:銭|¢|cents?\b|セント)"
    r"|(?<=\d[€$])(?P<tight>\d\d)(?![\d.,]?\d)|(?P<tenths>\d)角(?:(?P<hundredths>\d)分)?"
    r"|\sand\s(?P<cheque>\d\d)/100",
    FLAGS,
)
_ONLY_CENTS = re.compile(r"\s?(?:¢|cents?\b)", FLAGS)
_NUMERAL_NEXT = re.compile(r"\s{0,3}[-(]?\.?\d++(?:[.,]\d++)*+(?!\s?%)")
_LEFT_OVER = re.compile(r"[A-Za-z]+|\s?CR\b|(?:,? |\s?[-~]\s?)\d++(?![\d.,]*+\s?[^\d\s.,])")
_NOT_MONEY = re.compile(r"\s?[%年月日時]|(?:st|nd|rd|th)\b")
_THREE_DIGITS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")


def read_money(text: str, schema: Schema) -> list[Reading | Doubt]:
    """An amount without a sign is in the schema's currency, or else is no money."""
    return with_signs(text, _read(text, schema))


def offer_money(text: str, schema: Schema) -> Iterator[Reading | Doubt]:
    """A sign between two numerals is offered to both."""
    return with_any_sign(text, _offer(text, schema))


def _read(text: str, schema: Schema) -> Iterator[Amount | Doubt]:
    taken = 0
    bare: Range | None = None
    for where in find_numerals(text):
        if where[0] < taken:
            continue
        before, after = _signs(text, where, schema)
        if before and before[0].start < taken:
            before = []
        if after and _leads_next(text, where, after[0], schema):
            after = []
        amount = _amount(text, where, before, after, schema)
        if not (before or after):
            bare = where
        elif amount:
            if bare and not before and JOINED.fullmatch(text, bare[1], where[0]):
                amount = Doubt(bare[0], amount.end, "has a number beside it that is not understood")
            elif not after and (rest := _LEFT_OVER.match(text, amount.end)):
                amount = Doubt(amount.start, rest.end(), "has a part that is not understood")
        if amount:
            taken = amount.end
            yield amount


def _offer(text: str, schema: Schema) -> Iterator[Amount | Doubt]:
    for where in offer_numerals(text):
        before, after = _signs(text, where, schema)
        choices = [(before, after)]
        if after and _leads_next(text, where, after[0], schema):
            is_tight = text[after[0].end : after[0].end + 1].isdigit()
            choices = [(before, [])] if is_tight or before else [([], after), ([], [])]
        elif before and after and code_of(before + after, schema.currency) is None:
            choices = [(before, []), ([], after)]
        for before, after in choices:
            if amount := _amount(text, where, before, after, schema):
                yield amount


def _signs(text: str, where: Range, schema: Schema) -> tuple[list[Sign], list[Sign]]:
    """The signs on either side of a numeral. Each side may have two, as in CAD $5."""
    start, end = where
    before: list[Sign] = []
    after: list[Sign] = []
    lead = text[max(0, start - 5) : start]
    position = start - len(lead) + len(lead.rstrip(" \n\t\v:-(△▲*"))
    sign = sign_before(text, position, schema.currency)
    if sign and not _only_follows(text, sign):
        outer = sign_before(text, sign.start - (text[sign.start - 1 : sign.start] == " "), None)
        before = [outer, sign] if outer and outer.codes < sign.codes else [sign]
    letter = _LETTER.match(text, end)
    position = _end_of(_GAP, text, letter.end() if letter else end)
    is_new_sentence = text[end : end + 1] == "." and text[end - 1].isdigit()
    if text[end : end + 1] == ")" and text[start - 1 : start] != "(":
        return before, after
    if is_new_sentence and not _NO_CENTS.match(text, end):
        return before, after
    if sign := sign_at(text, position, schema.currency):
        outer = sign_at(text, sign.end + (text[sign.end : sign.end + 1] == " "), None)
        after = [sign, outer] if outer and outer.codes < sign.codes else [sign]
    return before, after


def _only_follows(text: str, sign: Sign) -> bool:
    """円 and dollars stand after their amounts."""
    spelt = text[sign.start : sign.end]
    return spelt in ("円", "元", "원", "ドル") or spelt.lower() in ("dollars", "pounds", "won")


def _leads_next(text: str, where: Range, sign: Sign, schema: Schema) -> bool:
    """Whether the sign after a numeral may belong to the next one, as in 2 RM 4.50."""
    following = _NUMERAL_NEXT.match(text, sign.end)
    if not following or _only_follows(text, sign) or sign.start == where[1]:
        return False
    if text[sign.end].isdigit():
        return True
    again = sign_at(text, _end_of(_GAP, text, following.end()), schema.currency)
    return "\n" not in following[0] and not (again and not _NUMERAL_NEXT.match(text, again.end))


def _amount(
    text: str, where: Range, before: list[Sign], after: list[Sign], schema: Schema
) -> Amount | Doubt | None:
    start, end = where
    signs = before + after
    cents = None if signs else _ONLY_CENTS.match(text, end)
    if not signs and not cents and not (schema.currency and _is_bare_amount(text, start, end)):
        return None
    code = code_of(signs, schema.currency) or ("USD" if cents else None)
    first, last = before[0].start if before else start, after[-1].end if after else end
    if code is None or (before and re.search(r"\b[A-Z]{1,2}\Z", text[max(0, first - 3) : first])):
        return Doubt(first, last, "has a sign of several currencies; set `currency` in the schema")
    letter = _LETTER.match(text, end)
    if letter and not signs and letter[0] not in ("k", "K", "M"):
        letter = None
    mark: str | None = schema.decimal_mark
    if mark is None and _THREE_DIGITS.fullmatch(spelt := text[start:end]):
        if get_currency_precision(code) == 3 and "," in spelt:
            return Doubt(first, last, "could have decimals or thousands; set `decimal_mark`")
        mark = None if letter or "," in spelt else _mark_for(spelt, code)
    amount = amount_at(text, start, end, mark, is_money=bool(signs) and not letter)
    if isinstance(amount, Doubt):
        return Doubt(first, max(last, amount.end), amount.why)
    size = amount.size
    if letter:
        size, last = size.scaleb(LETTER_POWERS[letter[0].strip().lower()]), max(last, letter.end())
    if cents:
        size, last = size / 100, cents.end()
    elif after and (minor := _CENTS.match(text, last)):
        size, last = size + _hundredths(minor) / 100, minor.end()
    elif not after:
        last = _end_of(_NO_CENTS, text, last)
    lead = text[before[-1].end : start].rstrip("\v") if before else ""
    if text[start - 1 : start] == "(" and text[end : end + 1] == ")" and signs:  # $(5), (5) €
        size, first, last = -size, min(first, start - 1), max(last, end + 1)
    elif lead.endswith(("-", "△", "▲", "△ ", "▲ ")) or lead == "- ":
        size = -size
    return Amount(first, last, size, code)


def _is_bare_amount(text: str, start: int, end: int) -> bool:
    return not (
        is_part_of_word(text, start, end)
        or _NOT_MONEY.match(text, end)
        or re.fullmatch(r"[a-z -]{1,12}|\d/\d", text[start:end], FLAGS)
    )


def _mark_for(spelt: str, code: str) -> str | None:
    """85.000 EUR has thousands. $3.499 may be a unit price, and dinars have three decimals."""
    precision = get_currency_precision(code)
    if precision == 3:
        return None
    is_round = spelt.endswith("000") and code != "USD"
    return "," if precision == 0 or is_round or not has_decimal_point(code) else None


def _hundredths(match: re.Match) -> Decimal:
    if match["tenths"]:
        return Decimal(match["tenths"] + (match["hundredths"] or "0"))
    return parse_number(match["count"] or match["tight"] or match["cheque"]) or Decimal(0)


def _end_of(pattern: re.Pattern, text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position
