"""The world's currency signs and month names, from Babel's CLDR data. Built on first use."""

import pickle
from collections import defaultdict
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from babel import Locale, localedata
from babel.core import get_global
from babel.languages import get_official_languages

from .reading import simplify


class Words(NamedTuple):
    """Each spelling with all that it means in some language."""

    currencies: dict[str, set[str]]
    months: dict[str, set[int]]


@cache
def words() -> Words:
    """The spellings of every country's official languages."""
    found = Words(defaultdict(set), defaultdict(set))
    for name in _official_locales():
        data = _own_data(name)
        for code, sign in data.get("currency_symbols", {}).items():
            found.currencies[simplify(sign).strip()].add(code)
        for widths in data.get("months", {}).values():
            for width in ("wide", "abbreviated"):
                if isinstance(names := widths.get(width), dict):
                    for month, spelt in names.items():
                        found.months[word_key(spelt)].add(month)
    return Words(dict(found.currencies), dict(found.months))


def word_key(spelt: str) -> str:
    """A word without case, full stops and a leading particle: d'abril is abril."""
    word = simplify(spelt).casefold().replace(".", "").replace("\u0307", "").replace("ı", "i")
    return word.removeprefix("de ").removeprefix("d'")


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
