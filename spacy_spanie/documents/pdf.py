"""PDF text and page images, through PDFium."""

import ctypes
import io
import re
from collections.abc import Iterator
from contextlib import closing, contextmanager
from itertools import repeat

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from ..errors import SpanieError
from ..text import fold
from . import limits
from .document import Document
from .images import SIGNATURES, frame, opened_image
from .lines import Line
from .pages import Pages

IMAGE_PIXELS = 1300  # along a page's longer side

# Some fonts map kanji to the radicals that look the same. NFKC knows only the Kangxi ones.
_REPAIRS = {code: fold(chr(code)) for code in range(0x2F00, 0x2FD6)} | str.maketrans(
    "⺟⺠⻁⻄⻑⻘⻝⻣⻤⻨⻩⻫⻭⻯⻲\x02\ufffe\r", "母民虎西長青食骨鬼麦黄斉歯竜亀--\n"
)
# Called for every character, so it takes a row's address in place of a Python FS_RECTF.
_get_char_box = ctypes.cast(
    pdfium.FPDFText_GetLooseCharBox,
    ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_int, ctypes.c_void_p),
)


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            yield pdf
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise SpanieError("the PDF is encrypted; save a copy without its password") from None
        raise SpanieError(f"the file is damaged or is not a PDF: {error}") from None


def read_pdf(data: bytes) -> Document:
    pages = Pages()
    with _opened(data) as pdf:
        limits.check(len(pdf), limits.MAX_PAGES, "pages")
        for index in range(len(pdf)):
            with closing(pdf[index]) as page, closing(page.get_textpage()) as layer:
                limits.check(layer.count_chars(), limits.MAX_CHARACTERS, "characters")
                if lines := _lines(page, layer, index + 1):
                    pages.add_text(lines)
                else:
                    pages.add_scan(_drawn(page, 2340), page.get_size())
    return pages.document()


def render_pages(data: bytes, numbers: list[int]) -> dict[int, tuple[float, float, bytes]]:
    """Each of these pages of a PDF or an image file: its size as in `boxes`, and a WebP image."""
    images: dict[int, tuple[float, float, bytes]] = {}
    if data.startswith(SIGNATURES):
        with opened_image(data) as file:
            for number in numbers:
                image = frame(file, number)
                images[number] = (image.width, image.height, _webp(image))
        return images
    with _opened(data) as pdf:
        for number in numbers:
            with closing(pdf[number - 1]) as page:
                width, height = page.get_size()
                images[number] = (width, height, _webp(_drawn(page, IMAGE_PIXELS)))
    return images


def _drawn(page: pypdfium2.PdfPage, longer_side: int) -> Image.Image:
    return page.render(scale=longer_side / max(page.get_size())).to_pil()


def _webp(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.thumbnail((IMAGE_PIXELS, 3 * IMAGE_PIXELS))  # a receipt is long
    image.save(file, "WEBP", quality=60, method=1)
    return file.getvalue()


def _lines(page: pypdfium2.PdfPage, layer: pypdfium2.PdfTextPage, number: int) -> list[Line]:
    text, indices = _characters(layer)
    is_ink = ~np.fromiter(map(str.isspace, text), dtype=bool, count=len(text))
    if not is_ink.any():
        return []
    left, bottom, right, top = page.get_bbox()
    edges = _edges(layer, indices[is_ink].tolist())
    shares = np.zeros((len(text), 4), dtype=np.float32)
    shares[is_ink] = (edges - (left, top, left, top)) / ((right - left or 1, bottom - top or 1) * 2)
    places = np.zeros((len(text), 5), dtype=np.float32)
    places[is_ink, 0] = number
    places[:, 1:] = _turn(shares, page.get_rotation() // 90) * (page.get_size() * 2)
    steps = np.diff(shares[is_ink, :2], axis=0)
    across, down = np.median(steps, axis=0) if len(steps) else (1, 0)
    quarters = (0 if across >= 0 else 2) if abs(across) >= abs(down) else (3 if down > 0 else 1)
    upright = _turn(shares[is_ink], quarters)
    matches = list(re.finditer(r"\S(?:.*\S)?", text))
    firsts = np.searchsorted(np.flatnonzero(is_ink), [match.start() for match in matches])
    corners = (
        np.minimum.reduceat(upright[:, :2], firsts),
        np.maximum.reduceat(upright[:, 2:], firsts),
    )
    boxes = np.hstack(corners).tolist()
    return [
        Line(m[0], places[slice(*m.span())], *box) for m, box in zip(matches, boxes, strict=True)
    ]


def _characters(layer: pypdfium2.PdfTextPage) -> tuple[str, np.ndarray]:
    """The page's text, and PDFium's index of each character."""
    count = max(0, layer.count_chars())
    units = (ctypes.c_ushort * (2 * count + 1))()
    # The quick call leaves some characters out. Only if it left none do its indices hold.
    if pdfium.FPDFText_GetText(layer.raw, 0, count, units) == count + 1:
        codes = np.ctypeslib.as_array(units)[:count].astype(np.uint32)
    else:
        codes = np.array(
            [pdfium.FPDFText_GetUnicode(layer.raw, i) for i in range(count)], np.uint32
        )
    is_high, is_low = codes >> 10 == 0xD800 >> 10, codes >> 10 == 0xDC00 >> 10
    pairs = np.flatnonzero(is_high[:-1] & is_low[1:])
    codes[pairs] = 0x10000 + ((codes[pairs] & 0x3FF) << 10) + (codes[pairs + 1] & 0x3FF)
    is_text = ((codes >= 32) | np.isin(codes, (2, 9, 10, 13))) & (codes >> 11 != 0xD800 >> 11)
    indices = np.flatnonzero(is_text & (codes <= 0x10FFFF))
    return codes[indices].astype("<u4").tobytes().decode("utf-32-le").translate(_REPAIRS), indices


def _edges(layer: pypdfium2.PdfTextPage, indices: list[int]) -> np.ndarray:
    """Each character's left, top, right and bottom, in the PDF's own coordinates."""
    boxes = np.zeros((len(indices), 4), dtype=np.float32)
    handle = ctypes.cast(layer.raw, ctypes.c_void_p)
    rows = range(boxes.ctypes.data, boxes.ctypes.data + boxes.nbytes, 4 * boxes.itemsize)
    list(map(_get_char_box, repeat(handle), indices, rows))
    return boxes


def _turn(boxes: np.ndarray, quarters: int) -> np.ndarray:
    """Boxes, in shares of the page, after the page is turned clockwise."""
    for _ in range(quarters):
        left, top, right, bottom = boxes.T
        boxes = np.stack([1 - bottom, left, 1 - top, right], axis=1)
    return boxes
