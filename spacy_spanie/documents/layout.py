"""A PDF page's lines: their reading order, and which are running headers or page numbers."""

import re
from collections import Counter

from ..text import squeeze
from .lines import Line, joined

RUNNING_MARGIN = 0.1  # of the page's height
NUMBER_MARGIN = 0.15
NARROW_CELL = 0.25  # of its width: a column of prose is wider
MAX_ORDERED_LINES = 500
_PAGE_NUMBER = re.compile(
    r"[-‐–—―−(\[]*(?:page|p\.?)?\d{1,4}(?:(?:/|of)\d{1,4})?(?:ページ|頁)?[-‐–—―−)\]]*",
    re.IGNORECASE,
)


def in_rows(lines: list[Line]) -> list[Line]:
    """Recognised lines, with those at one height joined from left to right."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.middle):
        if rows and all(
            abs(line.middle - other.middle) < 0.6 * max(line.height, other.height)
            and min(line.right, other.right) - max(line.left, other.left)
            < 0.5 * min(line.right - line.left, other.right - other.left)
            for other in rows[-1]
        ):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [joined(sorted(row, key=lambda line: line.left), " ") for row in rows]


def in_reading_order(lines: list[Line]) -> list[Line]:
    """The order of drawing, except that a table drawn column by column is read row by row."""
    if len(lines) > MAX_ORDERED_LINES:
        return lines
    ordered: list[Line] = []
    position, lowest = 0, 0.0
    for line in lines:
        beside = [
            i
            for i, other in enumerate(ordered if line.middle < lowest else ())
            if other.top < line.middle < other.bottom
            and other.right <= line.left
            and other.right - other.left < NARROW_CELL
        ]
        if beside:
            position = beside[-1] + 1
        elif position < len(ordered) and line.middle > ordered[position].top:
            position = len(ordered)  # not the next line of the same cell
        ordered.insert(position, line)
        position, lowest = position + 1, max(lowest, line.bottom)
    return ordered


def body_lines(pages: list[list[Line]]) -> list[Line]:
    """Every page's lines, without page numbers.

    A running header or footer stands once, at the start or end, where it splits no value.
    """
    keys = {
        line: _running_key(line, number)
        for number, page in enumerate(pages, start=1)
        for line in page
        if not RUNNING_MARGIN < line.middle < 1 - RUNNING_MARGIN
    }
    counts = Counter(key for page in pages for key in {keys.get(line) for line in page} if key)
    # The first page often has none, and odd and even pages may differ.
    needed = max(2, (sum(map(bool, pages)) - 1) // 2)
    running: dict[tuple[str, int], Line] = {}
    body = []
    for page in pages:
        for line in page:
            if _is_page_number(line, page):
                continue
            if line in keys and counts[keys[line]] >= needed:
                running.setdefault(keys[line], line)
            else:
                body.append(line)
    headers = [line for line in running.values() if line.middle < 0.5]
    return headers + body + [line for line in running.values() if line.middle >= 0.5]


def _running_key(line: Line, page_number: int) -> tuple[str, int]:
    """Alike for the same words at the same height, whatever page number they hold."""
    text = squeeze(line.text)
    has_count = re.search(r"page|頁|ページ|\d/\d+$|-\d+-", text, re.IGNORECASE)
    numbers = r"\d+" if has_count else rf"^{page_number}(?!\d)|(?<!\d){page_number}$"
    return re.sub(numbers, "", text), round(line.middle * 100)


def _is_page_number(line: Line, page: list[Line]) -> bool:
    if NUMBER_MARGIN < line.middle < 1 - NUMBER_MARGIN:
        return False
    if not _PAGE_NUMBER.fullmatch(squeeze(line.text)):
        return False
    others = [other for other in page if other is not line]
    if line.middle < 0.5:
        body = (other.top for other in others if other.middle > RUNNING_MARGIN)
        return min(body, default=1) - line.bottom > 0 and line.middle < RUNNING_MARGIN
    # The wrapped end of a phone number stands right under its line, and not in the margin.
    above = max((other.bottom for other in others if other.middle < line.top), default=0)
    is_last = all(other.middle < line.bottom for other in others)
    return line.middle > 1 - RUNNING_MARGIN or (
        is_last and line.top - above > line.bottom - line.top
    )
