"""A page's reading order. A PDF's order of drawing is trusted as far as it makes sense."""

from bisect import bisect
from collections.abc import Iterator
from itertools import accumulate, groupby, pairwise

from .columns import are_apart, arranged
from .lines import Line, usual_height
from .rows import TIGHT, as_line, in_rows, is_label

FOOTER = 0.85  # of the page's height
MAX_ARRANGED = 3000  # pieces; more are read row by row


def by_position(pieces: list[Line], is_drawn: bool = False) -> list[Line]:
    ranks = {piece: rank for rank, piece in enumerate(pieces)} if is_drawn else {}
    rows = arranged(pieces, ranks) if 0 < len(pieces) <= MAX_ARRANGED else in_rows(pieces)
    return [as_line(row) for row in rows]


def in_ruled_order(pieces: list[Line], rules: list[float]) -> list[Line]:
    """A scan's lines. Between two rules, a label that is centred beside a cell comes first."""
    pieces = sorted(pieces, key=lambda piece: piece.middle)
    ordered: list[Line] = []
    waiting: list[Line] = []
    for index, group in groupby(pieces, key=lambda piece: bisect(rules, piece.middle)):
        slab = list(group)
        label = _centred_label(slab) if 0 < index < len(rules) else []
        if label:
            cell = [piece for piece in slab if piece not in label]
            ordered += by_position(waiting) + by_position(label) + by_position(cell)
        waiting = [] if label else waiting + slab
    return ordered + by_position(waiting)


def _centred_label(slab: list[Line]) -> list[Line]:
    label: list[Line] = []
    for piece in sorted(slab, key=lambda piece: piece.left):
        is_spaced_out = len(piece.text) == 1  # 件　名
        if label and not is_spaced_out and piece.left > max(x.right for x in label):
            break
        label.append(piece)
    rows = in_rows(label)
    top, bottom = rows[0][0].middle - slab[0].middle, slab[-1].middle - rows[-1][0].middle
    height = usual_height(slab)
    is_centred = min(top, bottom) > height / 3 and abs(top - bottom) < height
    return label if is_centred and len(rows) <= 4 else []


def in_reading_order(lines: list[Line]) -> list[Line]:
    """A text layer's lines, which come as they were drawn."""
    body = next((i for i, line in enumerate(lines) if line.middle < FOOTER), 0)
    slabs = list(_slabs(lines[body:] + lines[:body]))  # word processors draw the footer first
    ordered: list[Line] = []
    for is_plain, group in groupby(range(len(slabs)), key=lambda i: _descends(slabs[i])):
        if is_plain:
            ordered += _plain([line for i in group for line in slabs[i]])
            continue
        for i in group:
            around = [line for j in (i - 1, i + 1) if 0 <= j < len(slabs) for line in slabs[j]]
            is_right = _is_in_order(slabs[i], around)
            ordered += slabs[i] if is_right else by_position(_pieces(slabs[i]), is_drawn=True)
    return ordered


def _pieces(lines: list[Line]) -> list[Line]:
    return [piece for line in lines for piece in line.pieces()]


def _slabs(lines: list[Line]) -> Iterator[list[Line]]:
    """Cut wherever all that is drawn later lies lower: a line, a table's row, a page of columns."""
    highest_to_come = list(accumulate((line.middle for line in reversed(lines)), min))[::-1]
    start, lowest = 0, float("-inf")
    for end, line in enumerate(lines, start=1):
        lowest = max(lowest, line.middle + line.height / 2)
        if end == len(lines) or highest_to_come[end] > lowest:
            yield lines[start:end]
            start = end


def _descends(slab: list[Line]) -> bool:
    return len(slab) == 1 or all(b.middle > a.middle for a, b in pairwise(slab))


def _plain(lines: list[Line]) -> list[Line]:
    """Lines that were drawn from top to bottom may still cross columns, where they have gaps."""
    gapped = [
        i for i, line in enumerate(lines) if line.cuts or (i and line.middle < lines[i - 1].bottom)
    ]
    if all(b - a > 3 for a, b in pairwise(gapped)) and all(lines[i].cuts for i in gapped):
        return lines
    pieces = _pieces(lines)
    rows = arranged(pieces, {})
    return lines if [piece for row in rows for piece in row] == pieces else list(map(as_line, rows))


def _is_in_order(slab: list[Line], around: list[Line]) -> bool:
    """Whether it was drawn from left to right, as one row's cells or as columns."""
    cells = [[slab[0]]]
    for last, line in pairwise(slab):
        step = (line.bottom - last.bottom) / (min(line.height, last.height) or 1)
        if step > 0.4:
            cells[-1].append(line)
        elif line.left >= last.right - last.height / 2:
            cells.append([line])
        else:
            return False
    if len(cells) == 1:
        return False
    first, second = cells[0], cells[1]
    label = first[0].pieces()[0]
    heads = [line for line in first if line.left < label.right]
    if len(heads) == 1:
        return len(second) > 1 or len(first) > 1 or len(cells) > 2
    height, start = usual_height(heads), min(line.left for line in second)
    if max(line.right for line in first) > start:
        return False
    ranks = {line: rank for rank, line in enumerate(slab)}
    if are_apart([[line] for line in first], [[line] for line in second], ranks, only_prose=True):
        return True
    # Is the first column one wrapped cell, or the heads of several rows?
    if any(is_label(a) or b.top - a.bottom > TIGHT * height for a, b in pairwise(heads)):
        return False
    offset = (first[0].top + first[-1].bottom - second[0].top - second[-1].bottom) / 2
    if len(second) != len(first) < 5 and abs(offset) < height / 4:
        return True  # centred on each other
    has_sibling = any(abs(piece.left - start) < height / 2 for piece in _pieces(around))
    is_grid = len(heads) > 2 and all(len(cell) == len(heads) for cell in cells)
    return all(line.text[0].islower() for line in heads[1:]) or (has_sibling and not is_grid)
