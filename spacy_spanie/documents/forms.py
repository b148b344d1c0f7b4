"""What is typed on a PDF page: its form fields and free-text annotations."""

import ctypes
import unicodedata
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
import pypdfium2
import pypdfium2.raw as pdfium

from .document import TICK_BOXES
from .lines import Line
from .textlayer import Sheet, turn

FONT_SIZE = 10.0  # points. A field does not say where its characters are, so that is estimated.
_UNSEEN = pdfium.FPDF_ANNOT_FLAG_HIDDEN | pdfium.FPDF_ANNOT_FLAG_NOVIEW
_TICKED = (pdfium.FPDF_FORMFIELD_CHECKBOX, pdfium.FPDF_FORMFIELD_RADIOBUTTON)
_CHOSEN = (pdfium.FPDF_FORMFIELD_COMBOBOX, pdfium.FPDF_FORMFIELD_LISTBOX)


def typed_lines(page: pypdfium2.PdfPage, sheet: Sheet) -> Iterator[Line]:
    for index in range(pdfium.FPDFPage_GetAnnotCount(page)):
        annotation, rect = pdfium.FPDFPage_GetAnnot(page, index), pdfium.FS_RECTF()
        try:
            text = _text(page.formenv, annotation)
            pdfium.FPDFAnnot_GetRect(annotation, rect)
        finally:
            pdfium.FPDFPage_CloseAnnot(annotation)
        if text.strip():
            corners = sheet.shares(np.array([rect.left, rect.top, rect.right, rect.bottom]))
            box = np.sort(corners.reshape(2, 2), axis=0)
            if (abs(box.sum(axis=0) - 1) <= 1).all() and (box[0] < box[1]).all():
                yield from _laid_out(text, box.reshape(1, 4), sheet)


def _text(form: Any, annotation: Any) -> str:
    subtype = pdfium.FPDFAnnot_GetSubtype(annotation)
    if pdfium.FPDFAnnot_GetFlags(annotation) & _UNSEEN:
        return ""
    if subtype == pdfium.FPDF_ANNOT_FREETEXT:
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"Contents")
    if subtype != pdfium.FPDF_ANNOT_WIDGET:
        return ""
    if not form:  # merging PDFs often drops the form and keeps its widgets
        is_text = _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"FT") == "Tx"
        return _string(pdfium.FPDFAnnot_GetStringValue, annotation, b"V") if is_text else ""
    kind = pdfium.FPDFAnnot_GetFormFieldType(form, annotation)
    if kind in _TICKED:
        return TICK_BOXES[bool(pdfium.FPDFAnnot_IsChecked(form, annotation))]
    if kind in _CHOSEN:  # an option is shown by its label, and stored by its value
        labels = [
            _string(pdfium.FPDFAnnot_GetOptionLabel, form, annotation, option)
            for option in range(pdfium.FPDFAnnot_GetOptionCount(form, annotation))
            if pdfium.FPDFAnnot_IsOptionSelected(form, annotation, option)
        ]
        if labels:
            return "\n".join(labels)
    elif kind != pdfium.FPDF_FORMFIELD_TEXTFIELD or (
        pdfium.FPDFAnnot_GetFormFieldFlags(form, annotation) & pdfium.FPDF_FORMFLAG_TEXT_PASSWORD
    ):
        return ""
    return _string(pdfium.FPDFAnnot_GetFormFieldValue, form, annotation)


def _string(getter: Callable[..., int], *args: Any) -> str:
    size = getter(*args, None, 0)
    buffer = (ctypes.c_ushort * (size // 2))()
    getter(*args, buffer, size)
    return bytes(buffer)[:-2].decode("utf-16-le", "ignore").replace("\0", "")


def _laid_out(text: str, box: np.ndarray, sheet: Sheet) -> list[Line]:
    """One line is in the middle of a low box. Otherwise they start at the top."""
    size = np.array(sheet.upright_size * 2)
    left, top, right, bottom = turn(box, sheet.quarters)[0] * size
    rows = [row for row in text.splitlines() if row.strip()]
    pitch = (bottom - top) / len(rows)
    pitch = pitch if pitch < 2.5 * FONT_SIZE else 1.4 * FONT_SIZE
    height = min(pitch, 1.2 * FONT_SIZE)
    boxes = []
    for number, row in enumerate(rows):
        widths = np.array([1.0 if unicodedata.east_asian_width(c) in "WF" else 0.55 for c in row])
        widths *= min(FONT_SIZE, (right - left) / widths.sum())
        y = top + (number + 0.5) * pitch
        boxes += [
            (end - width, y - height / 2, end, y + height / 2)
            for character, width, end in zip(row, widths, left + widths.cumsum(), strict=True)
            if not character.isspace()
        ]
    codes = np.array([ord(character) for character in "\n".join(rows)])
    return sheet.lines(codes, turn(np.array(boxes) / size, -sheet.quarters))
