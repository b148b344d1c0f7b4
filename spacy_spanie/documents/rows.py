"""Sorting pieces of text into rows, and keeping a table's wrapped cells whole."""

import math
import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..text import UNSPACED
from .lines import LEFT, MIDDLE, Line, Row, joined

LEVEL = 0.6  # of a line's height: middles that are nearer than this may share a row
TIGHT = 0.8  # of a line's height: the widest gap between the lines of one cell
MAX_CELL_LINES = 30
NUMBERING = re.compile(r"[(（]?\s?(?:(?:\d{1,2}\.)*\d{1,2}|\w)\s?(?:[.)）．]|\s|$)|[•・※①-⑳]")
LABELLED = re.compile(r"[^\W\d][^:：\d]{0,25}[:：](?!//)")
_BLANK = re.compile(r"[_＿…]|\.\.|(?<=\.)\.")
_IS_UNSPACED = re.compile(f"[{UNSPACED}]").match


def in_rows(pieces: list[Line]) -> list[Row]:
    """From top to bottom. A row of uneven pieces is cut where their heights differ most."""
    rows: list[Row] = []
    waiting = [sorted(pieces, key=MIDDLE)] if pieces else []
    while waiting:
        group = waiting.pop()
        if len(group) == 1 or _is_level(group):
            rows.append(sorted(group, key=LEFT))
            continue
        steps = [(b.middle - a.middle) / max(a.height, b.height, 1e-6) for a, b in pairwise(group)]
        widest = min(0.8 * max(steps), LEVEL)
        cuts = [0, *(i for i, step in enumerate(steps, start=1) if step >= widest), len(group)]
        waiting += [group[start:end] for start, end in pairwise(cuts)][::-1]
    return rows


def _is_level(group: list[Line]) -> bool:
    first, last = group[0], group[-1]
    return last.middle - first.middle <= LEVEL * max(first.height, last.height)


def is_label(piece: Line) -> bool:
    return piece.text.endswith((":", "："))


def with_whole_cells(rows: list[Row]) -> list[Row]:
    """The lines of a wrapped cell follow each other, before the next cell of their row."""
    rows = _labels_first(list(_unstaggered(rows)))
    result: list[Row] = []
    start = 0
    while start < len(rows):
        row, end = rows[start], start + 1
        cells = [[piece] for piece in row]
        while len(cells) > 1 and end < len(rows):
            if len(rows[end]) >= len(cells) and not rows[end][0].text[0].islower():
                break
            if not _continue_cells(cells, rows[end], _is_one_cell(rows, start, end)):
                break
            end += 1
        result += [row] if end == start + 1 else _cell_by_cell(cells)
        start = end
    return result


def _cell_by_cell(cells: list[list[Line]]) -> list[Row]:
    rows: list[Row] = [[]]
    for first, *rest in cells:
        rows[-1].append(first)
        rows += [[piece] for piece in rest]
    return rows


def _is_one_cell(rows: list[Row], start: int, end: int) -> bool:
    """Whether the lines at `end` stand closer than the row at `start` does to its neighbours."""

    def pitch(i: int) -> float:
        return rows[i][-1].middle - rows[i - 1][-1].middle if 0 < i < len(rows) else math.inf

    following = range(end + 1, min(len(rows), start + MAX_CELL_LINES))
    after = next((i for i in following if len(rows[i]) >= len(rows[start])), 0)
    return 1.15 * pitch(end) < min(pitch(start), pitch(after)) < math.inf


def _continue_cells(cells: list[list[Line]], row: Row, is_close: bool) -> bool:
    """Adds the row's pieces to the cells above them, if they are their wrapped ends."""
    if len(row) >= len(cells) and not is_close:
        return False
    homes: list[int] = []
    for piece in row:
        left, right = piece.left, piece.right
        above = [i for i, cell in enumerate(cells) if left < cell[0].right and cell[0].left < right]
        if len(above) != 1 or above[0] in homes:
            return False
        last = cells[home := above[0]][-1]
        if piece.top - last.bottom > TIGHT * piece.height:
            return False
        if home + 1 < len(cells) and not _wraps(last, piece, cells[home + 1][0].left, is_close):
            return False
        homes.append(home)
    for home, piece in zip(homes, row, strict=True):
        cells[home].append(piece)
    return True


def _wraps(line: Line, below: Line, limit: float, is_close: bool) -> bool:
    """Whether `below` goes on where `line` stops, in a cell that ends before `limit`."""
    if is_label(line) or LABELLED.match(below.text) or NUMBERING.match(below.text):
        return False
    if abs(below.left - line.left) > line.height or line.right - line.left < 4 * line.height:
        return False
    if below.text[0].isupper() and line.right - line.left < 9 * line.height:
        return False  # as likely a label of its own
    word = 1 if _IS_UNSPACED(below.text) else len(below.text.split()[0])
    needed = (below.right - below.left) * word / len(below.text)
    is_full = line.right + needed > limit - 3 * line.height
    return (is_full and is_close) or (below.text[0].islower() and (is_full or is_close))


def _unstaggered(rows: list[Row]) -> Iterator[Row]:
    """Two wrapped cells that are centred on each other take turns, half a line apart."""
    cuts = [i for i in range(1, len(rows)) if not _are_staggered(rows[i - 1], rows[i])]
    for start, end in pairwise([0, *cuts, len(rows)]):
        run = rows[start:end]
        if len(run) % 2 and len(run) > 1:
            outer, inner = run[::2], run[1::2]
            left, right = (outer, inner) if outer[0][0].left < inner[0][0].left else (inner, outer)
            if len(left) > 1 and max(x[-1].right for x in left) < min(x[0].left for x in right):
                run = left + right
        yield from run


def _are_staggered(upper: Row, lower: Row) -> bool:
    is_beside = upper[-1].right < lower[0].left or lower[-1].right < upper[0].left
    return is_beside and lower[0].middle - upper[0].middle < 0.95 * upper[0].height


def _labels_first(rows: list[Row]) -> list[Row]:
    """A cell that is centred beside the lines of the next one moves up to the first of them."""
    for index in range(1, len(rows) - 1):
        is_left = rows[index] and rows[index + 1][0].left > rows[index][0].right
        if is_left and (first := _top_of_cell(rows, index)) < index:
            rows[first], rows[index] = [rows[index][0], *rows[first]], rows[index][1:]
    return [row for row in rows if row]


def _top_of_cell(rows: list[Row], index: int) -> int:
    label, *rest = rows[index]
    top = index
    for reach in range(1, min(index, len(rows) - 1 - index, MAX_CELL_LINES // 2) + 1):
        first, last = index - reach, index + reach
        if not all(rows[i] and rows[i][0].left > label.right for i in (first, last)):
            break
        above, below = rows[first][0], rows[last][0]
        pitch = (below.middle - above.middle) / (2 * reach - (not rest))
        is_centred = abs(above.middle + below.middle - 2 * label.middle) < label.height / 2
        is_aligned = all(abs(x.left - above.left) < 2.5 * label.height for x in (below, *rest[:1]))
        if not is_centred or not is_aligned or pitch > (1.2 + TIGHT) * label.height:
            break
        before = rows[first - 1][-1].middle if first and rows[first - 1] else -math.inf
        if above.middle - before > 1.15 * pitch and not NUMBERING.fullmatch(label.text):
            return first
        top = top if rest else index - 1  # it has no line of its own
    return top


def as_line(row: Row) -> Line:
    """Pieces that touch make one word. What is typed over a blank goes into it."""
    if len(row) == 1:
        return row[0]
    words: list[list[Line]] = []
    for piece in _with_blanks_filled(row):
        if words and _touch(words[-1][-1], piece):
            words[-1].append(piece)
        else:
            words.append([piece])
    return joined([joined(word, "") for word in words], " ")


def _touch(last: Line, piece: Line) -> bool:
    gap = (piece.left - last.right) / (last.height if last.height > 1e-6 else 1e-6)
    if gap >= 0.4:
        return False
    if _IS_UNSPACED(last.text[-1]) and _IS_UNSPACED(piece.text):
        return True
    is_letter = last.guesses is None and 1 in (len(last.text), len(piece.text))
    is_raised = last.bottom - piece.bottom > 0.25 * last.height
    return is_letter and abs(gap) < 0.1 and not is_raised


def _with_blanks_filled(row: Row) -> Row:
    filled: Row = []
    waiting = row[::-1]
    while waiting:
        host = waiting.pop()
        if waiting and host.edges is not None and waiting[-1].left < host.right - host.height / 2:
            guest = waiting[-1]
            ink = np.flatnonzero(host.places[:, 0])
            middles = host.edges[ink][:, [0, 2]].mean(axis=1)
            is_word = np.array([not _BLANK.match(host.text, i) for i in ink.tolist()])
            before = ink[is_word & (middles < guest.left)]
            after = ink[is_word & (middles > guest.right)]
            if 0 not in after and len(before) + len(after) == is_word.sum():
                filled += [host.part(0, before[-1] + 1)] if len(before) else []
                waiting += [host.part(after[0], len(host.text))] if len(after) else []
                waiting.sort(key=lambda piece: -piece.left)
                continue
        filled.append(host)
    return filled
