"""DOCX and HTML text. A table is read row by row, with a tab between cells."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from lxml import etree

from ..errors import SpanieError
from ..text import decode
from . import limits
from .document import Document

CELL = "\x00"  # stands for a cell's edge until the lines are tidied; neither format allows it
DOCX_SKIPPED = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "instrText"}
DOCX_MARKS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "noBreakHyphen": "-", "tc": CELL}
HTML_SKIPPED = {"head", "script", "style", "template", "noscript", "rt", "rp", "del"}
HTML_BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|d[dlt]|div|fieldset|figcaption|figure|footer"
    "|form|h[1-6r]|header|li|main|nav|[ou]l|option|p|pre|section|table|tr"
)


def read_docx(data: bytes) -> Document:
    """The body as it reads with tracked changes accepted."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SpanieError("the file is encrypted or an old .doc; save it as a plain .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            parts = (
                p for p in archive.infolist() if re.fullmatch(r"word/document\d*\.xml", p.filename)
            )
            part = next(parts)
            limits.check(part.file_size, limits.MAX_UNZIPPED_BYTES, "bytes when unzipped")
            root = etree.fromstring(archive.read(part), etree.XMLParser(resolve_entities=False))
    except (zipfile.BadZipFile, zlib.error, StopIteration, RuntimeError, etree.XMLSyntaxError):
        raise SpanieError("the file is damaged or is not a DOCX") from None
    return Document(_tidy("".join(_docx_text(root))))


def read_html(data: bytes) -> Document:
    parser = etree.HTMLParser(encoding="utf-8", remove_comments=True, remove_pis=True)
    root = etree.fromstring(decode(data).encode(), parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise SpanieError("the HTML is nested too deeply, or is damaged")
    return Document("" if root is None else _tidy("".join(_html_text(root, False))))


def _docx_text(element: etree._Element) -> Iterator[str]:
    name = etree.QName(element).localname if isinstance(element.tag, str) else ""
    is_deleted_row = name == "tr" and element.find("{*}trPr/{*}del") is not None
    if name in DOCX_SKIPPED or is_deleted_row:
        return
    if name == "t":
        yield element.text or ""
    for child in element:
        yield from _docx_text(child)
    yield f"{CELL}{CELL}" if name == "tr" else DOCX_MARKS.get(name, "")


def _html_text(element: etree._Element, in_pre: bool) -> Iterator[str]:
    tag = str(element.tag)
    if tag in HTML_SKIPPED or "hidden" in element.attrib:
        return
    in_pre |= tag == "pre"

    def flow(text: str | None) -> str:
        return (text or "") if in_pre else re.sub(r"[ \t\r\n]+", " ", text or "")

    edge = "\n" if HTML_BLOCKS.fullmatch(tag) else ""
    yield edge + flow(element.text)
    for child in element:
        yield from _html_text(child, in_pre)
        yield flow(child.tail)
    yield {"td": CELL, "th": CELL, "tr": f"{CELL}{CELL}"}.get(tag, edge)


def _tidy(text: str) -> str:
    """A row ends with its last cell's edge and two of its own."""
    rows = text.split(CELL * 3)
    text = "\n".join("\t".join(cell.strip() for cell in row.split(CELL)) for row in rows)
    return "".join(line.strip() + "\n" for line in text.splitlines() if line.strip())
