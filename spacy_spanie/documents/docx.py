"""A DOCX file as Word shows it with tracked changes accepted."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import PurePosixPath

from lxml import etree

from ..errors import SpanieError
from . import limits
from .document import TICK_BOXES, Document
from .layout import is_page_number
from .markup import CELL, LOWERED, RAISED, ROW, tidy

type Element = etree._Element
Format = dict[str, str]  # the run properties that matter here, with their values

SKIPPED = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr", "sdtPr", "instrText"}
MARKS = {"br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}
MARKS |= {"tc": CELL, "tr": ROW}
UNSEEN = ("vanish", "strike", "dstrike")
OFF = ("0", "false", "off")
# By the last byte of a symbol's code.
SYMBOLS = {
    "Wingdings": dict(zip(b"\x6f\x71\x72\xa8\x78\xfd\xfe\xfb\xfc", "☐☐☐☐☒☒☒✗✓", strict=True)),
    "Wingdings 2": dict(zip(b"\xa3\x2a\x51\x52\x53\x54\x4f\x50", "☐☐☒☒☒☒✗✓", strict=True)),
}


def read_docx(data: bytes) -> Document:
    """Headers come first, then the body, its footnotes and endnotes, and footers."""
    if data.startswith(b"\xd0\xcf\x11\xe0"):
        raise SpanieError("the file is encrypted or an old .doc; save it as a plain .docx")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return Document(_Reader(archive).read())
    except zipfile.BadZipFile, zlib.error, StopIteration, RuntimeError, etree.XMLSyntaxError:
        raise SpanieError("the file is damaged or is not a DOCX") from None


class _Reader:
    def __init__(self, archive: zipfile.ZipFile):
        self.archive, self.n_unzipped = archive, 0
        self.styles = {
            _attribute(style, "styleId"): style
            for style in self._part("styles.xml").iterfind("{*}style")
        }
        self.formats: dict[str | None, Format] = {None: {}}
        self.cited: set[tuple[str, str | None]] = set()

    def read(self) -> str:
        names = self.archive.namelist()
        main = next(n[5:] for n in names if re.fullmatch(r"word/document\d*\.xml", n))
        root = self._part(main)
        body = self._text_of(root)
        notes = "".join(
            self._text_of(note)
            for kind in ("footnote", "endnote")
            for note in self._part(f"{kind}s.xml")
            if (f"{kind}Reference", _attribute(note, "id")) in self.cited
        )
        links = self._part(f"_rels/{main}.rels")
        targets = {link.get("Id"): PurePosixPath(link.get("Target", "")).name for link in links}
        headers, footers = (self._margins(root, kind, targets) for kind in ("header", "footer"))
        return headers + body + notes + footers

    def _part(self, name: str) -> Element:
        """A missing one is empty."""
        try:
            info = self.archive.getinfo(f"word/{name}")
        except KeyError:
            return etree.Element("empty")
        self.n_unzipped += info.file_size
        limits.check(self.n_unzipped, limits.MAX_UNZIPPED_BYTES, "bytes when unzipped")
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.archive.read(info), parser)

    def _margins(self, root: Element, kind: str, targets: dict[str, str]) -> str:
        """Each header or footer that a page shows, once, and without page numbers."""
        shown = {
            "default": True,
            "first": any(map(_is_on, root.iterfind(".//{*}sectPr/{*}titlePg"))),
            "even": _is_on(self._part("settings.xml").find("{*}evenAndOddHeaders")),
        }
        names = dict.fromkeys(
            targets.get(_attribute(link, "id") or "")
            for link in root.iterfind(f".//{{*}}sectPr/{{*}}{kind}Reference")
            if shown.get(_attribute(link, "type") or "default")
        )
        texts = dict.fromkeys(self._text_of(self._part(name)) for name in names if name)
        lines = "".join(texts).splitlines(keepends=True)
        return "".join(line for line in lines if not is_page_number(line))

    def _text_of(self, element: Element) -> str:
        return tidy("".join(self._walk(element, {}, [])))

    def _walk(self, element: Element, inherited: Format, boxes: list[Element]) -> Iterator[str]:
        """`boxes` gathers the text boxes of the paragraph that is being read."""
        name = _name(element)
        if name in SKIPPED or (name == "tr" and element.find("{*}trPr/{*}del") is not None):
            return
        if name == "txbxContent":
            boxes.append(element)
        elif name == "p":
            inherited, boxes = self._style(_value(element.find("{*}pPr/{*}pStyle"))), []
            for child in element:
                yield from self._walk(child, inherited, boxes)
            yield "\n"
            for box in boxes:
                for child in box:
                    yield from self._walk(child, {}, [])
        elif name == "r":
            yield self._run(element, inherited, boxes)
        else:
            if name.endswith("noteReference"):
                self.cited.add((name, _attribute(element, "id")))
            yield _own_text(name, element)
            for child in element:
                yield from self._walk(child, inherited, boxes)
            yield MARKS.get(name, "")

    def _run(self, run: Element, inherited: Format, boxes: list[Element]) -> str:
        own = _format(run.find("{*}rPr"))
        format_ = inherited | self._style(own.get("rStyle")) | own
        if any(format_.get(key, "0") not in OFF for key in UNSEEN):
            return ""
        text = "".join(text for child in run for text in self._walk(child, inherited, boxes))
        if symbols := SYMBOLS.get(format_.get("rFonts", "")):
            text = "".join(symbols.get(ord(c) & ~0xF000, c) for c in text)
        return RAISED + text + LOWERED if format_.get("vertAlign") == "superscript" else text

    def _style(self, name: str | None) -> Format:
        if name not in self.formats:
            self.formats[name] = {}  # ends a circle of styles that are based on each other
            if (style := self.styles.get(name)) is not None:
                base = self._style(_value(style.find("{*}basedOn")))
                self.formats[name] = base | _format(style.find("{*}rPr"))
        return self.formats[name]


def _own_text(name: str, element: Element) -> str:
    if name == "t":
        return element.text or ""
    if name == "sym":
        code = int(_attribute(element, "char") or "0", 16) & 0xFF
        return SYMBOLS.get(_attribute(element, "font") or "", {}).get(code, " ")
    if name == "checkBox":
        state = element.find("{*}checked")
        return TICK_BOXES[_is_on(element.find("{*}default") if state is None else state)]
    if name == "ddList":
        chosen = int(_value(element.find("{*}result")) or _value(element.find("{*}default")) or 0)
        return "".join(_value(x) or "" for x in element.findall("{*}listEntry")[chosen:][:1])
    return ""


def _format(properties: Element | None) -> Format:
    return {
        _name(item): _value(item) or _attribute(item, "ascii") or "1"
        for item in (() if properties is None else properties)
    }


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def _attribute(element: Element, name: str) -> str | None:
    """In any namespace, since strict and transitional files differ in theirs."""
    return next((v for key, v in element.items() if key.rpartition("}")[2] == name), None)


def _value(element: Element | None) -> str | None:
    return None if element is None else _attribute(element, "val")


def _is_on(element: Element | None) -> bool:
    return element is not None and _value(element) not in OFF
