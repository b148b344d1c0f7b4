"""Running headers, footers and page numbers."""

import re
from collections import Counter

from ..text import squeeze
from .lines import Line

RUNNING_MARGIN = 0.1  # of the page's height
NUMBER_MARGIN = 0.15
_HAS_COUNT = re.compile(r"page|頁|ページ|/(?<=\d/)\d+$|-\d+-", re.IGNORECASE)
_PAGE_NUMBER = re.compile(
    r"[-‐–—―−(\[]*(?:page|p\.?)?\d{1,4}(?:(?:/|of)\d{1,4})?(?:ページ|頁)?[-‐–—―−)\]]*",
    re.IGNORECASE,
)


def body_lines(pages: list[list[Line]]) -> list[Line]:
    """Every page's lines, without page numbers.

    A running header or footer stands once, at the start or end, where it splits no value.
    """
    keys = {
        line: _running_key(line, number)
        for number, page in enumerate(pages if len(pages) > 1 else [], start=1)
        for line in page
        if not RUNNING_MARGIN < line.middle < 1 - RUNNING_MARGIN
    }
    counts = Counter(key for page in pages for key in {keys.get(line) for line in page} if key)
    # The first page often has none, and odd and even pages may differ.
    needed = max(2, (sum(map(bool, pages)) - 1) // 2)
    running: dict[tuple[str, int], Line] = {}
    body, in_place = [], set()
    for page in pages:
        for line in page:
            if NUMBER_MARGIN < line.middle < 1 - NUMBER_MARGIN:
                body.append(line)
            elif _numbers_the_page(line, page, is_only_page=len(pages) == 1):
                continue
            elif line in keys and counts[keys[line]] >= needed:
                if page is pages[0] and line.middle < 0.5:  # it is at the start already
                    in_place.add(keys[line])
                    body.append(line)
                elif keys[line] not in in_place:
                    running.setdefault(keys[line], line)
            else:
                body.append(line)
    headers = [line for line in running.values() if line.middle < 0.5]
    return headers + body + [line for line in running.values() if line.middle >= 0.5]


def _running_key(line: Line, page_number: int) -> tuple[str, int]:
    """Alike for the same words at the same height, whatever page number they hold."""
    text = squeeze(line.text)
    if _HAS_COUNT.search(text):
        text = re.sub(r"\d+", "", text)
    elif text.startswith(number := str(page_number)) or text.endswith(number):
        text = re.sub(rf"^{number}(?!\d)|(?<!\d){number}$", "", text)
    return text, round(line.middle * 100)


def is_page_number(text: str) -> bool:
    return bool(_PAGE_NUMBER.fullmatch(squeeze(text)))


def _numbers_the_page(line: Line, page: list[Line], is_only_page: bool) -> bool:
    if not is_page_number(line.text):
        return False
    if is_only_page and squeeze(line.text).isdigit() and squeeze(line.text) != "1":
        return False  # a figure at the edge of a cropped image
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
