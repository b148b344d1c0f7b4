"""The lines of a PDF page's own text."""

import ctypes
from collections.abc import Iterator
from itertools import repeat
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from ..text import fold
from .lines import Line

WIDE_GAP = 1.2  # of a line's height; what stands further apart may be in another column
SAMPLED = 40  # characters of a page, to see whether its fonts say what they draw
MAX_UNMAPPED = 5  # different glyphs

# Some fonts map kanji to the radicals that look the same. NFKC knows only the Kangxi ones.
_REPAIRS = {code: ord(fold(chr(code))) for code in range(0x2F00, 0x2FD6)} | str.maketrans(
    "⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲", "母民虎西長青食骨鬼麦黄斉歯竜亀"
)
_IS_INK = np.array([not chr(code).isspace() for code in range(0x3002)])  # no space is above U+3000
_HYPHEN_MARKS = (2, 0xFFFE)  # PDFium's, in place of a hyphen and the line break after it


def _unchecked(function: Any, result: Any) -> Any:
    """One that is called for every character is twice as quick if ctypes converts no argument."""
    bare = ctypes.cast(function, ctypes.PYFUNCTYPE(result))
    bare.argtypes = None  # type: ignore[assignment]
    return bare


_get_unicode = _unchecked(pdfium.FPDFText_GetUnicode, ctypes.c_uint)
_has_map_error = _unchecked(pdfium.FPDFText_HasUnicodeMapError, ctypes.c_int)
_get_char_box = _unchecked(pdfium.FPDFText_GetLooseCharBox, None)
_BOXES = np.zeros((2048, 4), np.float32)  # where that one writes; PDFium allows one thread
_BOX_ADDRESSES = list(map(ctypes.byref, np.ctypeslib.as_ctypes(_BOXES)))


class Sheet:
    """A page's visible area. Boxes on it are left, top, right and bottom, as shares of it."""

    def __init__(self, page: pypdfium2.PdfPage, number: int):
        self.number, self.bbox = number, page.get_bbox()
        self.size, self.rotation = page.get_size(), page.get_rotation() // 90
        self.quarters = self.rotation  # the clockwise turns that make its text run left to right

    @property
    def upright_size(self) -> tuple[float, float]:
        width, height = self.size
        return (height, width) if (self.quarters - self.rotation) % 2 else (width, height)

    def shares(self, boxes: np.ndarray) -> np.ndarray:
        """From the PDF's own coordinates."""
        left, bottom, right, top = self.bbox
        extent = np.array((right - left or 1, bottom - top or 1) * 2, np.float32)
        return (boxes - np.array((left, top, left, top), np.float32)) / extent

    def lines(self, codes: np.ndarray, shares: np.ndarray) -> list[Line]:
        """The lines of these code points. `shares` has a box for each that `is_ink`."""
        ink = np.flatnonzero(is_ink(codes))
        aspect = self.upright_size[0] / self.upright_size[1]
        shown = turn(shares, self.rotation) * np.array(self.size * 2, np.float32)
        upright = turn(shares, self.quarters) * np.array((aspect, 1, aspect, 1), np.float32)
        both = np.zeros((len(codes), 9), np.float32)
        for column, numbers in zip(both.T, [self.number, *shown.T, *upright.T], strict=True):
            column[ink] = numbers
        places, edges = both[:, :5], both[:, 5:]
        left, top, right, bottom = upright.T
        heights = bottom - top
        gaps, sizes = left[1:] - right[:-1], np.maximum(heights[1:], heights[:-1])
        is_break = np.diff(np.cumsum(codes == 10)[ink]) > 0
        # PDFium runs on through lines that overlap in height, even back to the left.
        is_break |= (gaps < -3 * sizes) & (np.abs(np.diff(bottom)) > 0.3 * sizes)
        firsts = np.append(0, np.flatnonzero(is_break) + 1)
        starts, ends = ink[firsts].tolist(), (ink[np.append(firsts[1:], 0) - 1] + 1).tolist()
        tops = np.minimum.reduceat(top, firsts)
        # A line that runs down the page counts as standing where it starts.
        lowest = tops + 2 * np.maximum.reduceat(heights, firsts)
        sides = (
            np.minimum.reduceat(left, firsts).tolist(),
            tops.tolist(),
            np.maximum.reduceat(right, firsts).tolist(),
            np.minimum(np.maximum.reduceat(bottom, firsts), lowest).tolist(),
        )
        text = codes.astype("<u4").tobytes().decode("utf-32-le")
        lines = [
            Line(text[start:end], places[start:end], x0, y0, x1, y1, None, edges[start:end])
            for start, end, x0, y0, x1, y1 in zip(starts, ends, *sides, strict=True)
        ]
        cuts = np.flatnonzero((gaps > WIDE_GAP * sizes) & ~is_break) + 1
        owners = np.searchsorted(firsts, cuts, side="right") - 1
        for owner, cut in zip(owners.tolist(), ink[cuts].tolist(), strict=True):
            lines[owner].cuts.append(cut - starts[owner])
        return lines


def is_ink(codes: np.ndarray) -> np.ndarray:
    return _IS_INK.take(codes, mode="clip")


def text_lines(layer: pypdfium2.PdfTextPage, sheet: Sheet) -> list[Line] | None:
    """Those in the visible area, as they were drawn, or None if they are gibberish.

    Tells `sheet` which way they run.
    """
    codes, indices = _characters(layer)
    if _is_gibberish(layer, has_controls=len(indices) < layer.count_chars()):
        return None
    ink = np.flatnonzero(is_ink(codes))
    shares = sheet.shares(_edges(layer, indices[ink].tolist()))
    if (is_outside := np.abs(shares[:, :2] + shares[:, 2:] - 1) > 1).any():
        is_hidden = is_outside.any(axis=1)
        codes, shares = np.delete(codes, ink[is_hidden]), shares[~is_hidden]
    if not len(shares):
        return []
    if len(shares) > 1:
        steps = np.sort(np.diff(shares[:, :2], axis=0), axis=0)
        across, down = steps[len(steps) // 2].tolist()
        is_level = abs(across) >= abs(down)
        sheet.quarters = (0 if across >= 0 else 2) if is_level else (3 if down > 0 else 1)
    return sheet.lines(_with_raised_digits_apart(codes, turn(shares, sheet.quarters)), shares)


def _is_gibberish(layer: pypdfium2.PdfTextPage, has_controls: bool) -> bool:
    """Whether a font that spells words, not just bullets, has no map from glyphs to Unicode."""

    def unmapped(step: int) -> list[int]:
        indices = range(0, layer.count_chars(), step)
        errors = map(_has_map_error, _handles(layer), indices, strict=False)
        return [i for i, error in zip(indices, errors, strict=True) if error == 1]

    if not has_controls and not unmapped(layer.count_chars() // SAMPLED + 1):
        return False
    return len({pdfium.FPDFText_GetUnicode(layer.raw, i) for i in unmapped(1)}) > MAX_UNMAPPED


def _with_raised_digits_apart(codes: np.ndarray, upright: np.ndarray) -> np.ndarray:
    """A space goes between a number and its raised cents, or the number of a footnote."""
    heights = upright[:, 3] - upright[:, 1]
    is_raised = upright[:-1, 3] - upright[1:, 3] > 0.25 * heights[:-1]
    raised = np.flatnonzero(is_raised & (heights[1:] < 0.85 * heights[:-1])) + 1
    if not len(raised):
        return codes
    indices = np.flatnonzero(is_ink(codes))[raised].tolist()
    fused = [i for i in indices if (chr(codes[i - 1]) + chr(codes[i])).isdigit()]
    return np.insert(codes, fused, ord(" ")) if fused else codes


def _characters(layer: pypdfium2.PdfTextPage) -> tuple[np.ndarray, np.ndarray]:
    """The page's code points, and PDFium's index of each."""
    count = max(0, layer.count_chars())
    units = np.zeros(2 * count + 1, np.uint16)
    buffer = units.ctypes.data_as(ctypes.POINTER(ctypes.c_ushort))
    # The quick call leaves some characters out. Only if it left none do its indices hold.
    if pdfium.FPDFText_GetText(layer.raw, 0, count, buffer) == count + 1:
        codes = units[:count].astype(np.uint32)
    else:
        codes = np.fromiter(
            map(_get_unicode, _handles(layer), range(count), strict=False), np.uint32
        )
    is_high, is_low = codes >> 10 == 0xD800 >> 10, codes >> 10 == 0xDC00 >> 10
    pairs = np.flatnonzero(is_high[:-1] & is_low[1:])
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
    for index in np.flatnonzero((codes >= 0x2E80) & (codes < 0x2FD6)):
        codes[index] = _REPAIRS.get(codes[index], codes[index])
    codes[codes == 13] = 10
    marks = np.flatnonzero((codes == _HYPHEN_MARKS[0]) | (codes == _HYPHEN_MARKS[1]))
    codes[marks] = ord("-")
    is_text = ((codes >= 32) | (codes == 9) | (codes == 10)) & (codes >> 11 != 0xD800 >> 11)
    indices = np.flatnonzero(is_text & (codes <= 0x10FFFF))
    if not len(marks):
        return codes[indices], indices
    breaks = np.searchsorted(indices, marks) + 1
    return np.insert(codes[indices], breaks, 10), np.insert(indices, breaks, 0)


def _edges(layer: pypdfium2.PdfTextPage, indices: list[int]) -> np.ndarray:
    """Each character's left, top, right and bottom, in the PDF's own coordinates."""
    boxes = np.empty((len(indices), 4), np.float32, order="F")  # sums on it go by column
    for start in range(0, len(indices), len(_BOXES)):
        some = indices[start : start + len(_BOXES)]
        _BOXES.fill(0)
        list(map(_get_char_box, _handles(layer), some, _BOX_ADDRESSES, strict=False))
        boxes[start : start + len(some)] = _BOXES[: len(some)]
    return boxes


def _handles(layer: pypdfium2.PdfTextPage) -> Iterator[Any]:
    return repeat(ctypes.byref(layer.raw.contents))


def turn(boxes: np.ndarray, quarters: int) -> np.ndarray:
    """Boxes, in shares of the page, after the page is turned clockwise."""
    for _ in range(quarters % 4):
        left, top, right, bottom = boxes.T
        boxes = np.stack([1 - bottom, left, 1 - top, right], axis=1)
    return boxes
