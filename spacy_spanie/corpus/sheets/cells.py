"""What a cell says: its parts, its typed values, and the notation that it shows."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache
from typing import Literal, NamedTuple

from openpyxl.utils.datetime import from_excel

from ...schema import DateOrder, Field, FieldType, Schema
from ...text import fold
from ...values.fields import Typed, type_fields
from ...values.reading import Value
from ..tables import as_text

DecimalMark = Literal[".", ","]
BLANKS = ("-", "--", "–", "―", "ー", "—", "n/a", "#n/a", "nan", "null", "なし")
DATES = ("date", "datetime")
SERIAL_DATE = r"[2-6]\d{4}(\.\d+)?"  # a date cell that lost its format
SHORT_PHONE = r"[1-9]\d{8,9}"  # a spreadsheet drops the first 0
_ISO_DURATION = r"P(?=.)([\d.]+[YMWD])*(T([\d.]+[HMS])+)?"
_DECIMALS: dict[DecimalMark, str] = {
    mark: rf"\d+(\{other}\d{{3}})*\{mark}\d\d?|0\{mark}\d+|\d{{4,}}\{mark}\d+"
    rf"|\d+\{other}\d{{3}}((\{other}\d{{3}})+|(\{other}\d{{3}})*\{mark}\d+)"
    for mark, other in dict[DecimalMark, str]({".": ",", ",": "."}).items()
}


class Notation(NamedTuple):
    """The schema's settings for spellings that could mean two things."""

    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    currency: str | None = None

    @classmethod
    def of(cls, schema: Schema) -> Notation:
        return cls(schema.date_order, schema.decimal_mark, schema.currency)

    def shown_by(self, texts: list[str]) -> Notation:
        """This notation, except where the texts show another."""
        order, mark = order_shown(texts), mark_shown(texts)
        return Notation(order or self.date_order, mark or self.decimal_mark, self.currency)


def order_shown(texts: Iterable[str]) -> DateOrder | None:
    """The order of the dates that can be read in one way only, such as 26/05/2020."""
    pattern = r"(?<![\d./-])(\d\d?)([./-])(\d\d?)\2(?:\d\d){1,2}(?![./-]?\d)"
    pairs = ((int(a), int(b)) for text in texts for a, _, b in re.findall(pattern, fold(text)))
    return _clear_majority(
        "DMY" if a > b else "MDY" for a, b in pairs if 0 < min(a, b) <= 12 < max(a, b) <= 31
    )


def mark_shown(texts: Iterable[str]) -> DecimalMark | None:
    """The decimal mark of the numbers that can be read in one way only, such as 1.250,50."""
    numbers = (n for text in texts for n in re.findall(r"(?<!\d)\d+(?:[.,]\d+)+", fold(text)))
    return _clear_majority(
        mark for number in numbers for mark in _DECIMALS if re.fullmatch(_DECIMALS[mark], number)
    )


def _clear_majority[Setting](votes: Iterable[Setting]) -> Setting | None:
    counts = Counter(votes)
    return next((vote for vote, n in counts.items() if n >= 0.75 * counts.total()), None)


def split_cell(cell: str, marks: str = "\n;；") -> list[str]:
    """Several values in a cell stand on their own lines, or between semicolons."""
    return [part.strip() for part in re.split(f"[{marks}]", cell) if part.strip()]


@lru_cache(maxsize=2**14)
def read_cell(text: str, kind: FieldType, notation: Notation) -> list[Typed]:
    schema = Schema((Field("cell", type=kind),), *notation)
    return type_fields(text, {"cell": [(0, len(text))]}, schema)["cell"].typed


def type_cell(text: str, kind: FieldType, notation: Notation) -> list[Value]:
    """The values that one part of a cell spells, also as spreadsheets and `extract` write them."""
    if kind == "duration" and re.fullmatch(_ISO_DURATION, text):
        return [text]
    if kind == "phone" and re.fullmatch(SHORT_PHONE, text):
        text = "0" + text
    if kind in DATES and re.fullmatch(SERIAL_DATE, text):
        text = as_text(from_excel(float(text)))
    notation = notation.shown_by([text])
    values = [typed.value for typed in read_cell(text, kind, notation)]
    if not values and kind == "percent":  # the sign stands in the header
        return type_cell(text, "number", notation)
    return values
