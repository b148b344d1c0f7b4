"""Choosing the reader for a file."""

import re
from collections.abc import Callable
from pathlib import PurePath

from ..errors import SpanieError
from ..text import decode, require_unicode
from . import limits
from .document import Document
from .docx import read_docx
from .html import read_html
from .images import read_image
from .pdf import read_pdf


def read_text(data: bytes) -> Document:
    text = decode(data)
    if "\x00" in text:
        raise SpanieError("the file is not text")
    return Document(re.sub(r"\r\n?", "\n", text))


READERS: dict[str, Callable[[bytes], Document]] = {
    ".pdf": read_pdf,
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".tif", ".tiff"), read_image),
    ".docx": read_docx,
    ".html": read_html,
    ".htm": read_html,
    ".txt": read_text,
    ".md": read_text,
}


def read_content(name: str, data: bytes) -> Document:
    """Read a file's bytes by its name's extension, in this process."""
    suffix = PurePath(name).suffix.lower()
    if suffix not in READERS:
        raise SpanieError(f"{suffix or 'a bare name'} is not a known format: {', '.join(READERS)}")
    limits.check(len(data), limits.MAX_BYTES, "bytes")
    if not data:
        raise SpanieError("the file is empty")
    return checked(READERS[suffix](data))


def checked(document: Document) -> Document:
    limits.check(len(document.text), limits.MAX_CHARACTERS, "characters")
    require_unicode(document.text)
    if not document.text.strip():
        raise SpanieError("the document has no text")
    return document
