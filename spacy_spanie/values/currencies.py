"""The signs, codes and names of currencies beside an amount."""

import re
from collections import defaultdict
from functools import cache
from typing import NamedTuple

from babel import Locale
from babel.numbers import get_currency_name

from . import cldr

# What people write and CLDR lacks. A sign means the first of its codes unless something says else.
_USUAL = {
    "JPY": "円|圓|\\|yen|円也",
    "USD": "ドル|U$S|dollar|dollars|U.S.$|U.S. $|US $|u.s. dollars|united states dollars|美元|달러",
    "CAD": "C$|Can$|CDN$",
    "SGD": "S$",
    "GBP": "ポンド|pound|pounds|pounds sterling",
    "CNY": "元|人民元|人民币|RMB|yuan",
    "KRW": "원|ウォン|won",
    "RUB": "руб|руб.",
    "CHF": "Fr.|SFr.|sFr.",
    "PEN": "S/.",
    "TRY": "TL",
    "VND": "đ",
    "THB": "บาท",
    "MYR": "RM|ringgit",
    "ZAR": "R",
}
_ALSO = {"Rs": "INR", "Rs.": "INR", "元": "TWD HKD", "\\": "KRW", "SR": "SAR"}
_ALSO_LOWER_CASE = ("USD", "EUR", "GBP", "JPY", "CHF", "CNY", "AUD", "CAD", "HKD", "SGD", "INR")
_WORD = re.compile(r"[A-Za-zÀ-ɏͰ-ۿ]{2}")


class Sign(NamedTuple):
    """A currency as it is spelt."""

    start: int
    end: int
    codes: frozenset[str]  # all that it can mean
    usual: str | None


class _Entry(NamedTuple):
    spelt: str
    codes: frozenset[str]
    usual: str | None
    is_weak: bool  # as K and SR, which mostly mean something else


def sign_at(text: str, start: int, currency: str | None) -> Sign | None:
    """The longest sign that starts here. One in lower case matches in any case."""
    for entry in _near(text[start : start + 2].lower(), 0):
        end = start + len(entry.spelt)
        if _is_spelt(entry, text[start:end], currency) and not _WORD.match(text, end - 1):
            return Sign(start, end, entry.codes, entry.usual)
    return None


def sign_before(text: str, end: int, currency: str | None) -> Sign | None:
    """The longest sign that ends here."""
    for entry in _near(text[max(0, end - 2) : end].lower(), 1):
        start = end - len(entry.spelt)
        if _is_spelt(entry, text[max(0, start) : end], currency) and not (
            start and _WORD.match(text, start - 1)
        ):
            return Sign(start, end, entry.codes, entry.usual)
    return None


def code_of(signs: list[Sign], currency: str | None) -> str | None:
    """The currency that the signs of one amount agree on, as in $5 CAD."""
    if not signs:
        return currency
    codes = frozenset.intersection(*(sign.codes for sign in signs))
    if len(codes) == 1:
        return next(iter(codes))
    return next((code for code in (currency, *(s.usual for s in signs)) if code in codes), None)


def _is_spelt(entry: _Entry, text: str, currency: str | None) -> bool:
    return entry.spelt in (text, text.lower()) and (not entry.is_weak or currency in entry.codes)


def _near(pair: str, side: int) -> list[_Entry]:
    index = _indices()[side]
    single = pair[-1:] if side else pair[:1]
    return index.get(pair, []) + index.get(single, [])


@cache
def _indices() -> tuple[dict[str, list[_Entry]], dict[str, list[_Entry]]]:
    """The entries by their first two characters and by their last two, longest first."""
    by_start, by_end = defaultdict(list), defaultdict(list)
    for entry in sorted(_entries(), key=lambda entry: -len(entry.spelt)):
        by_start[entry.spelt[:2].lower()].append(entry)
        by_end[entry.spelt[-2:].lower()].append(entry)
    return dict(by_start), dict(by_end)


def _entries() -> list[_Entry]:
    english, japanese = Locale("en"), Locale("ja")
    codes: dict[str, set[str]] = defaultdict(set)
    for sign, meanings in cldr.words().currencies.items():
        codes[sign] |= meanings
        if "$" in sign:
            codes["$"] |= meanings
    for code in cldr.current_currencies():
        names = [get_currency_name(code, count, english).lower() for count in (1, 2)]
        nouns = [name.split()[-1] for name in names]
        for spelt in (*names, *nouns, japanese.currencies.get(code, code)):
            codes[spelt].add(code)
    codes["ドル"] |= codes["dollars"]
    codes["$"] |= codes["dollars"] | codes["pesos"]
    for spelt, also in _ALSO.items():
        codes[spelt] |= set(also.split())
    usual = {sign: code for code, sign in english.currency_symbols.items()}
    usual |= {spelt: code for code, signs in _USUAL.items() for spelt in signs.split("|")}
    usual |= {code: code for code in english.currencies}
    usual |= {code.lower(): code for code in _ALSO_LOWER_CASE}
    for spelt, code in usual.items():
        codes[spelt].add(code)
    for short in ("kr", "Rs"):
        codes[short] = codes[short + "."] = codes[short] | codes[short + "."]
    return [
        _Entry(spelt, frozenset(meanings), usual.get(spelt), spelt not in usual and _is_weak(spelt))
        for spelt, meanings in codes.items()
        if spelt and "XXX" not in meanings
    ]


def _is_weak(spelt: str) -> bool:
    return bool(re.fullmatch(r"[A-Za-z]\.?|[A-Z]{2}|marks?|real|sol|som|sum", spelt))
