"""A table as text: pasted from a word processor, or drawn in a PDF and read back."""

import io
import re
from itertools import accumulate

import numpy as np
from reportlab.pdfbase import cidfonts, pdfmetrics
from reportlab.pdfgen.canvas import Canvas

from ...documents.pdf import read_pdf
from .markup import Dice, unmarked

FONT = "HeiseiKakuGo-W5"  # named, not embedded: a viewer puts its own Japanese font in
SIZE, PITCH, MARGIN = 10, 13, 60  # points
PAGE = (1400, 1400)


def japanese_canvas(file: object, **settings: object) -> Canvas:
    if FONT not in pdfmetrics.getRegisteredFontNames():
        pdfmetrics.registerFont(cidfonts.UnicodeCIDFont(FONT))
    return Canvas(file, invariant=True, initialFontName=FONT, initialFontSize=SIZE, **settings)


def lay_out(rows: list[str], dice: Dice) -> str:
    """`rows` are marked text, with ¦ between their cells."""
    n_columns = dice.choice([2, 3, 3])
    table = [row.split("¦") for row in rows]
    if n_columns == 2:  # only the place of an answer is worth a line in the cell before
        table = [[a, f"{b}\n{c}" if "⟦" in c else b] for a, b, c in table]
    if dice.chance(0.3):
        return "\n".join(dice.say("{\t/ }").join(row) for row in table)
    width = dice.randint(8, 22)
    return _through_pdf([[_wrapped(row[0], width), *map(_lines, row[1:])] for row in table], dice)


def _wrapped(cell: str, width: int) -> list[str]:
    return re.findall(f".{{1,{width}}}", cell)


def _lines(cell: str) -> list[str]:
    """A mark that runs over a line's end is closed there, and opened again."""
    while (whole := re.sub(r"(⟦[^|]*\|)([^⟦⟧\n]*)\n", "\\1\\2⟧\n\\1", cell)) != cell:
        cell = whole
    return [line for line in cell.splitlines() if unmarked(line).strip()]


def _through_pdf(table: list[list[list[str]]], dice: Dice) -> str:
    """The cells' lines, in the order and with the gaps that the PDF reader gives them."""
    columns = zip(*table, strict=True)
    widths = [max(len(unmarked(x)) for cell in own for x in cell or [""]) + 1.5 for own in columns]
    lefts = list(accumulate((SIZE * width for width in widths), initial=MARGIN))
    is_centred, top, placed = dice.chance(0.6), float(3 * MARGIN), []
    for row in table:
        height = max(map(len, row))
        for left, right, cell in zip(lefts, lefts[1:], row, strict=False):
            first = top + PITCH * (height - len(cell)) / 2 * is_centred
            placed += [(first + PITCH * i, left, right, line) for i, line in enumerate(cell)]
        top += PITCH * height + dice.randint(2, 8)
    canvas = japanese_canvas(file := io.BytesIO(), pagesize=PAGE)
    for baseline, left, _, line in sorted(placed) if dice.chance(0.4) else placed:
        canvas.drawString(left, PAGE[1] - baseline, unmarked(line))
    canvas.save()
    document = read_pdf(file.getvalue())
    assert document.places is not None
    page, (x, y) = document.places[:, 0], (document.places[:, 1:3] + document.places[:, 3:]).T / 2
    parts = list(document.text)
    for baseline, left, right, line in placed:
        is_level = np.abs(y - (baseline - SIZE / 3)) < PITCH / 2
        if len(own := np.flatnonzero((page > 0) & is_level & (left <= x) & (x < right))):
            parts[own[0] : own[-1] + 1] = [line, *[""] * (own[-1] - own[0])]
    return "".join(parts).strip()
