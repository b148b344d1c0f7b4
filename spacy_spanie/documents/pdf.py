"""PDF text and page images, through PDFium."""

import io
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image

from ..errors import SpanieError
from . import limits
from .document import Document
from .forms import typed_lines
from .glyphless import keep_glyphless_text
from .images import SIGNATURES, frame, opened_image
from .layout import NUMBER_MARGIN
from .lines import Line
from .order import in_reading_order
from .pages import Pages
from .textlayer import Sheet, text_lines

IMAGE_PIXELS = 1300  # along a page's longer side, for the eye
SCAN_PIXELS = 3_870_000  # in all, for OCR: A4 at 200 dpi
MAX_STAMP = 200  # characters, outside the top and bottom margins
MIN_SCAN_AREA = 0.2  # of the page; a logo is smaller
MIN_OUTLINES = 30  # shapes, on a page whose letters are drawn as such


@contextmanager
def _opened(data: bytes) -> Iterator[pypdfium2.PdfDocument]:
    try:
        with closing(pypdfium2.PdfDocument(data)) as pdf:
            pdf.init_forms()
            yield pdf
    except pypdfium2.PdfiumError as error:
        if "password" in str(error).lower():
            raise SpanieError("the PDF is encrypted; save a copy without its password") from None
        raise SpanieError(f"the file is damaged or is not a PDF: {error}") from None


def read_pdf(data: bytes) -> Document:
    pages = Pages()
    with _opened(data) as pdf:
        limits.check(len(pdf), limits.MAX_PAGES, "pages")
        if pdf.get_formtype() == pdfium.FORMTYPE_XFA_FULL:
            raise SpanieError("the PDF is a dynamic XFA form; print it to a new PDF in Acrobat")
        for index in range(len(pdf)):
            with closing(pdf[index]) as page:
                _read_page(page, Sheet(page, index + 1), pages)
    return pages.document()


def _read_page(page: pypdfium2.PdfPage, sheet: Sheet, pages: Pages) -> None:
    keep_glyphless_text(page)
    with closing(page.get_textpage()) as layer:
        limits.check(layer.count_chars(), limits.MAX_CHARACTERS, "characters")
        own = text_lines(layer, sheet)
    lines = [] if own is None else in_reading_order([*own, *typed_lines(page, sheet)])
    if own is None or _is_scan(page, own):
        longer_side = (SCAN_PIXELS * max(sheet.size) / min(sheet.size)) ** 0.5
        pages.add_scan(_drawn(page, longer_side), sheet.size, lines)
    else:
        pages.add(lines)


def _is_scan(page: pypdfium2.PdfPage, lines: list[Line]) -> bool:
    """Whether its text is at most a stamp, on pictures or shapes that may be the real text."""
    body = sum(len(x.text) for x in lines if NUMBER_MARGIN < x.middle < 1 - NUMBER_MARGIN)
    if body > MAX_STAMP:
        return False
    area, n_shapes = 0.0, 0
    for item in page.get_objects():
        if item.type == pdfium.FPDF_PAGEOBJ_IMAGE:
            area += _area(item)
        n_shapes += item.type == pdfium.FPDF_PAGEOBJ_PATH
    if not lines:
        return bool(area or n_shapes)
    width, height = page.get_size()
    return area > MIN_SCAN_AREA * width * height or (not body and n_shapes > MIN_OUTLINES)


def _area(item: pypdfium2.PdfObject | None) -> float:
    """An image is a unit square, which its own matrix and those of its containers scale."""
    if item is None:
        return 1.0
    a, b, c, d, _, _ = item.get_matrix().get()
    return abs(a * d - b * c) * _area(item.container)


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


def _drawn(page: pypdfium2.PdfPage, longer_side: float) -> Image.Image:
    return page.render(scale=longer_side / max(page.get_size())).to_pil()


def _webp(image: Image.Image) -> bytes:
    file = io.BytesIO()
    image.thumbnail((IMAGE_PIXELS, 3 * IMAGE_PIXELS))  # a receipt is long
    image.save(file, "WEBP", quality=60, method=1)
    return file.getvalue()
