"""An HTML file's visible text."""

import codecs
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from ..errors import SpanieError
from ..text import decode
from .document import TICK_BOXES, Document
from .markup import CELL, LOWERED, RAISED, ROW, tidy

type Element = etree._Element
Style = dict[str, str]

SKIPPED = {"head", "script", "style", "template", "noscript", "rt", "rp", "datalist"}
SKIPPED |= {"del", "s", "strike"}
BLOCKS = re.compile(
    "address|article|aside|blockquote|br|caption|center|d[dlt]|details|div|fieldset|figcaption"
    "|figure|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|p|pre|section|summary|table|tr"
)
EDGES = {"td": ("", CELL), "th": ("", CELL), "tr": ("\n", ROW), "sup": (RAISED, LOWERED)}
EDGES |= dict.fromkeys(("button", "input", "select", "textarea"), (" ", " "))
UNTYPED = {"hidden", "password", "file", "image", "submit", "reset", "button"}
# What browsers read for these names.
SUPERSETS = {
    "ascii": "cp1252",
    "iso8859-1": "cp1252",
    "shift_jis": "cp932",
    "iso2022_jp": "iso2022_jp_ext",
    "gb2312": "gb18030",
    "euc_kr": "cp949",
    "utf-16": "utf-8",  # or its declaration could not have been read
}
_DECLARATION = re.compile(r"(?<![\w-])(display|visibility|text-decoration)(?:-line)?\s*:([^;!]*)")
_RULE = re.compile(r"@[^{};@]*+(?:;|\{(?:[^{}]|\{[^{}]*\})*+\})|([^{}@]++)\{([^{}]*+)\}|[^{}@]++")


def read_html(data: bytes) -> Document:
    root = _parse(_decoded(data).encode(), "utf-8")
    return Document("" if root is None else tidy("".join(_walk(root, _Styles(root), False))))


def _parse(data: bytes, encoding: str) -> Element | None:
    parser = etree.HTMLParser(encoding=encoding, remove_comments=True, remove_pis=True)
    root = etree.fromstring(data, parser)
    if any(error.level == etree.ErrorLevels.FATAL for error in parser.error_log):
        raise SpanieError("the HTML is nested too deeply, or is damaged")
    return root


def _decoded(data: bytes) -> str:
    """In the declared charset. A file that has none, or is not in it, is read as plain text is."""
    has_mark = data.startswith((codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    head = None if has_mark else _parse(data[: 2**16], "iso-8859-1")
    for meta in () if head is None else head.iter("meta"):
        content = meta.get("content", "") if meta.get("http-equiv") else ""
        if name := meta.get("charset") or content.lower().partition("charset=")[2]:
            with suppress(LookupError, ValueError):
                name = codecs.lookup(name.strip("\"'; ")).name
                return data.decode(SUPERSETS.get(name, name))
    return decode(data)


class _Styles:
    """The rules of the file's own style sheets that hide, show or strike out text."""

    def __init__(self, root: Element):
        # By one of the names in their selector, such as `p`, `.note` or `#total`.
        self.rules: dict[str, list[tuple[tuple[int, ...], set[str], Style]]] = defaultdict(list)
        sheets = (x.text or "" for x in root.iter("style") if x.get("media") != "print")
        css = re.sub(r"/\*.*?(?:\*/|$)|<!--|-->", "", "\n".join(sheets), flags=re.DOTALL)
        for order, (selectors, body) in enumerate(_RULE.findall(css)):
            style = _declared(body)
            for selector in selectors.split(",") if style else ():
                *context, subject = re.split(r"[\s>+~]+", selector.strip())
                # Context is not checked, so such a rule may only show text.
                if re.fullmatch(r"[\w.#-]+", subject) and not (context and _hides(style)):
                    names = re.findall(r"[.#]?[\w-]+", subject)
                    weight = (selector.count("#"), selector.count("."), len(context), order)
                    for name in names[-1:]:
                        self.rules[name].append((weight, set(names), style))

    def hide(self, element: Element) -> bool:
        names = {element.tag, f"#{element.get('id')}"}
        names.update(f".{name}" for name in element.get("class", "").split())
        rules = [rule for name in names for rule in self.rules.get(name, ()) if rule[1] <= names]
        style = {"display": "none"} if "hidden" in element.attrib else {}
        for _, _, declared in sorted(rules, key=lambda rule: rule[0]):
            style |= declared
        # A page that hides its whole body shows it again with a script.
        is_whole = element.tag in ("html", "body")
        return not is_whole and _hides(style | _declared(element.get("style", "")))


def _declared(css: str) -> Style:
    return {name: value.strip() for name, value in _DECLARATION.findall(css.lower())}


def _hides(style: Style) -> bool:
    return (
        style.get("display") == "none"
        or style.get("visibility") in ("hidden", "collapse")
        or "line-through" in style.get("text-decoration", "")
    )


def _walk(element: Element, styles: _Styles, in_pre: bool) -> Iterator[str]:
    tag = str(element.tag)
    if tag in SKIPPED or styles.hide(element):
        return
    in_pre |= tag in ("pre", "textarea")

    def flow(text: str | None) -> str:
        return re.sub(r"[\0-\3]" if in_pre else r"[\0-\3 \t\r\n]+", " ", text or "")

    start, end = EDGES.get(tag) or (("\n", "\n") if BLOCKS.fullmatch(tag) else ("", ""))
    if re.search(r"vertical-align\s*:\s*super", element.get("style", "")):
        start, end = start + RAISED, LOWERED + end
    if tag in ("input", "select"):
        yield start + flow(_filled_in(element)) + end
        return
    yield start + flow(element.text)
    for child in element:
        yield from _walk(child, styles, in_pre)
        yield flow(child.tail)
    yield end


def _filled_in(control: Element) -> str:
    if control.tag == "select":
        options = list(control.iter("option"))
        chosen = [option for option in options if "selected" in option.attrib]
        shown = chosen or options[: "multiple" not in control.attrib]
        return ", ".join((option.text or "").strip() for option in shown)
    kind = control.get("type", "text").lower()
    if kind in ("checkbox", "radio"):
        return TICK_BOXES["checked" in control.attrib]
    return "" if kind in UNTYPED else control.get("value", "")
