"""The world's currency signs, months and other words, from Babel's CLDR data, on first use."""

import pickle
import re
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from babel import Locale, localedata
from babel.core import get_global
from babel.languages import get_official_languages
from babel.numbers import NumberPattern

from .reading import simplify


class Words(NamedTuple):
    """Spellings with all that they mean in some language."""

    currencies: dict[str, set[str]]
    months: dict[str, set[int]]
    halves: dict[str, str]  # of the day: am or pm
    scales: set[str]  # thousand, million and so on


@cache
def words() -> Words:
    """The spellings of every country's official languages."""
    found = Words({}, {}, {}, set())
    for data in map(_own_data, sorted(_official_locales())):
        for code, sign in data.get("currency_symbols", {}).items():
            found.currencies.setdefault(simplify(sign).strip(), set()).add(code)
        for month, spelt in _leaves(data.get("months")):
            found.months.setdefault(word_key(spelt), set()).add(month)
        for half, spelt in _leaves(data.get("day_periods")):
            if half in ("am", "pm"):
                found.halves[simplify(spelt)] = half
        for kind in ("compact_decimal_formats", "compact_currency_formats"):
            for _, form in _leaves(data.get(kind)):
                found.scales.update(map(word_key, re.findall(r"[^\s0¤';-]+", form.pattern)[-1:]))
    return found


def word_key(spelt: str) -> str:
    """A word without case, full stops and a leading particle: d'abril is abril."""
    word = simplify(spelt).casefold().replace(".", "").replace("\u0307", "").replace("ı", "i")
    return word.removeprefix("de ").removeprefix("d'").removeprefix("ב")


def current_currencies() -> set[str]:
    """The codes of the currencies that are some country's legal tender."""
    return {
        code
        for currencies in get_global("territory_currencies").values()
        for code, _, withdrawn, is_tender in currencies
        if is_tender and not withdrawn
    }


@cache
def has_decimal_point(currency: str) -> bool:
    """Whether the currency's own country writes 1.5, not 1,5. Its code begins with the country."""
    country = currency[:2]
    names = (f"{language}_{country}" for language in get_official_languages(country, de_facto=True))
    name = next(filter(localedata.exists, names), None)
    return name is not None and Locale.parse(name).number_symbols["latn"]["decimal"] == "."


def _official_locales() -> set[str]:
    names = {
        name
        for country in get_global("territory_languages")
        for language in get_official_languages(country, de_facto=True)
        for name in (language, f"{language}_{country}")
    }
    return names & set(localedata.locale_identifiers())


def _own_data(name: str) -> dict[str, Any]:
    """Babel's own loader merges each locale with its parents and keeps it, which is slow."""
    return pickle.loads(Path(localedata.resolve_locale_filename(name)).read_bytes())


def _leaves(tree: object) -> Iterator[tuple[Any, Any]]:
    """The innermost keys and values of nested dicts, without aliases and one-letter forms."""
    for key, value in tree.items() if isinstance(tree, dict) else ():
        if isinstance(value, str | NumberPattern):
            yield key, value
        elif key != "narrow":
            yield from _leaves(value)
