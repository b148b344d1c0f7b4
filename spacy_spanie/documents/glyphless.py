"""Keeping the text of fonts that are neither in the PDF nor on the machine.

Their glyphs are empty, and PDFium leaves out a run of text that has no width: one character that
is placed on its own, or a vertical line. A server without Japanese fonts would lose those.
"""

import ctypes

import pypdfium2
import pypdfium2.raw as pdfium

SAMPLED = 8  # objects of a page, to see whether it has such a font
LEAST_SIZE = 0.01  # points: PDFium's own bound
FULL_WIDTH = 0.9  # of the font's size


def keep_glyphless_text(page: pypdfium2.PdfPage) -> None:
    """Give such runs an outline as wide as their glyphs. Only the page in memory changes."""
    count = pdfium.FPDFPage_CountObjects(page.raw)
    indices = range(0, count, count // SAMPLED + 1)
    sample = (pdfium.FPDFPage_GetObject(page.raw, index) for index in indices)
    if not any(_may_be_glyphless(pypdfium2.PdfObject(raw, page)) for raw in sample):
        return
    for item in page.get_objects([pdfium.FPDF_PAGEOBJ_TEXT]):
        left, _, right, _ = item.get_bounds()
        if right - left < LEAST_SIZE and _may_be_glyphless(item):
            pdfium.FPDFTextObj_SetTextRenderMode(item.raw, pdfium.FPDF_TEXTRENDERMODE_FILL_STROKE)
            pdfium.FPDFPageObj_SetStrokeWidth(item.raw, item.get_font_size())
            item.transform(pypdfium2.PdfMatrix())  # which measures it again


def _may_be_glyphless(item: pypdfium2.PdfObject) -> bool:
    if item.type != pdfium.FPDF_PAGEOBJ_TEXT:
        return False
    left, bottom, right, top = item.get_bounds()
    font, width = pdfium.FPDFTextObj_GetFont(item.raw), ctypes.c_float()
    if min(right - left, top - bottom) >= LEAST_SIZE or pdfium.FPDFFont_GetIsEmbedded(font):
        return False
    # A space is flat in any font, and PDFium brings its own Latin ones.
    pdfium.FPDFFont_GetGlyphWidth(font, ord("一"), 1, width)
    return abs(width.value) > FULL_WIDTH  # a vertical font's is negative
