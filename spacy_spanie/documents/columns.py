"""Finding columns and side-by-side blocks, and telling them from the columns of a table.

Lengths are in line heights.
"""

import re
from bisect import bisect, bisect_left, insort
from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import pairwise
from statistics import median

from .lines import LEFT, RIGHT, Line, Row, usual_height
from .rows import LABELLED, NUMBERING, TIGHT, in_rows, is_label, with_whole_cells

MIN_GUTTER = 0.6
PROSE_WIDTH = 9  # a column of prose is at least this wide
BLOCK_DISTANCE = 13  # from one block's left edge to that of the next; a value is nearer its label
PROSE_GAP, BLOCK_GAP = 3.0, 1.3  # a taller blank across both sides ends them
MAX_PIECES = 5  # a row with more is a table's, and starts no columns
MAX_DEPTH = 8
_NUMBERING = re.compile(rf"^(?:{NUMBERING.pattern})(?=\D+$)")

Ranks = Mapping[Line, int]  # the order in which a PDF draws its pieces; empty for a scan


def arranged(pieces: list[Line], ranks: Ranks, depth: int = 0) -> list[Row]:
    """Rows in reading order: a column or block to its end, and anything else row by row."""
    rows, result, done = in_rows(pieces), [], 0
    height = usual_height(pieces)
    tried: list[list[float]] = [[] for _ in rows]  # the gutters that are known to run past a row
    for index in range(len(rows) - 1 if depth < MAX_DEPTH else 0):
        if index < done or max(len(rows[index]), len(rows[index + 1])) > MAX_PIECES:
            continue
        for gutter in _gaps(rows[index] + rows[index + 1], height):
            if bisect(tried[index], gutter[1]) > bisect_left(tried[index], gutter[0]):
                continue
            for max_gap in (PROSE_GAP, BLOCK_GAP):
                start, end, x, tallest = _follow(rows, index, done, gutter, height, max_gap)
                is_block = tallest <= (1 + BLOCK_GAP) * height  # so a second pass ends here too
                left, right = _sides(rows[start:end], x)
                if are_apart(left, right, ranks, only_prose=not is_block):
                    result += with_whole_cells(rows[done:start])
                    for side in (left, right):
                        result += arranged([p for row in side for p in row], ranks, depth + 1)
                    done = end
                if is_block or done > index:
                    break
            if done > index:
                break
            for known in tried[index:end]:
                insort(known, x)
    return result + with_whole_cells(rows[done:])


def _sides(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    left, right = [], []
    for row in rows:
        cut = bisect(row, x, key=LEFT)
        if cut:
            left.append(row[:cut])
        if cut < len(row):
            right.append(row[cut:])
    return left, right


def _gaps(pieces: list[Line], height: float) -> Iterator[tuple[float, float]]:
    first, *others = sorted(pieces, key=LEFT)
    reached = first.right
    for piece in others:
        if piece.left - reached > MIN_GUTTER * height:
            yield reached, piece.left
        if piece.right > reached:
            reached = piece.right


def _follow(
    rows: list[Row],
    index: int,
    first: int,
    gutter: tuple[float, float],
    height: float,
    max_gap: float,
) -> tuple[int, int, float, float]:
    """The range of rows around `index` that a gutter runs through, its middle, and the tallest
    step between those rows.
    """
    left, right = gutter
    reached, tallest = [], 0.0
    for indices in (range(index + 1, len(rows)), range(index - 1, first - 1, -1)):
        last = index
        for i in indices:
            step = abs(rows[i][0].middle - rows[last][0].middle)
            if step > (1 + max_gap) * height:
                break
            # Text that starts inside the gutter belongs to the nearer side.
            limit, low, high = (left + right) / 2, left, right
            for piece in rows[i]:
                if piece.left >= limit:
                    high = min(high, piece.left)
                    break
                if piece.right > low:
                    low = piece.right
            if high - low < MIN_GUTTER * height:
                break
            left, right, last = low, high, i
            if step > tallest:
                tallest = step
        reached.append(last)
    return reached[1], reached[0] + 1, (left + right) / 2, tallest


def are_apart(left: list[Row], right: list[Row], ranks: Ranks, only_prose: bool = False) -> bool:
    """Whether the two sides of a gutter are read one after the other."""
    if len(left) < 2 or len(right) < 2:
        return False
    if any(len(row) > 1 and _share_of_digits(row[-1].text) == 1 for row in left):
        return False  # the gutter runs on through a table of figures
    ends, starts = [row[-1] for row in left], [row[0] for row in right]
    height = usual_height(ends)
    distance = min(map(LEFT, starts)) - min(map(LEFT, ends))
    if distance < PROSE_WIDTH * height and (only_prose or not is_label(starts[0])):
        return False
    is_prose = len(ends) > 2 and _is_prose(ends, height)
    has_headings = not only_prose and is_label(starts[0])
    if not (is_prose or has_headings or (len(ends) > 2 and not only_prose)):
        return False
    halfway = [(upper.middle + lower.middle) / 2 for upper, lower in pairwise(starts)]
    nearest = [(a, starts[bisect(halfway, a.middle)]) for a in ends]
    pairs = [(a, b) for a, b in nearest if abs(b.middle - a.middle) < height]
    if not pairs:
        return False
    heading = ends[0] if is_label(ends[0]) and not is_label(ends[1]) else None
    bound = sum(a is not heading and _belong_together(a, b) for a, b in pairs) / len(pairs)
    if has_headings and pairs[0] == (heading, starts[0]):
        return bound <= 0.5
    if bound > 0.25:
        return False
    is_drawn_apart = bool(ranks) and max(map(ranks.__getitem__, ends)) < ranks[starts[0]]
    if is_prose:
        edge = min(map(LEFT, starts)) + PROSE_WIDTH * height  # a third column is further off
        if is_drawn_apart or _is_prose([b for b in starts if b.left < edge], height, distance):
            return True
    if only_prose or not _is_block(ends, height):
        return False
    if len(pairs) < 3:
        return False
    if sum(bool(LABELLED.match(b.text)) for b in starts) > len(starts) / 2:
        return True  # the right side has labels of its own
    offsets = [(b.middle - a.middle) / height for a, b in pairs]
    usual = median(offsets)
    # An address has a number in some of its lines, and a column of labels in none.
    is_address = 0 < sum(_share_of_digits(a.text) > 0 for a in ends) < len(ends)
    is_out_of_step = sum(abs(offset - usual) > 0.25 for offset in offsets) >= 0.4 * len(pairs)
    if is_out_of_step and (is_address or is_drawn_apart):
        return True
    is_table = all(len(row) > 1 for row in right) and max(map(abs, offsets)) < 0.2
    return (
        distance > BLOCK_DISTANCE * height
        and all(len(row) == 1 for row in left)
        and (is_drawn_apart or is_address)
        and not is_table
    )


def _belong_together(left: Line, right: Line) -> bool:
    """A label and its value, or a figure and what it counts."""
    if right.text.startswith((":", "：")):
        return True
    if LABELLED.match(right.text):
        return False
    if LABELLED.match(left.text) and not is_label(left):
        return _share_of_digits(right.text) > 0.7
    less, more = sorted((_share_of_digits(left.text), _share_of_digits(right.text)))
    return is_label(left) or more > 0.7 or (less == 0 and more >= 0.4)


@lru_cache(1024)  # a table repeats its cells, and each is asked about for several gutters
def _share_of_digits(text: str) -> float:
    text = _NUMBERING.sub("", text)
    digits = sum(map(str.isdigit, text))
    return digits and digits / (digits + sum(map(str.isalpha, text)))


def _is_block(lines: list[Line], height: float) -> bool:
    gaps = (below.top - above.bottom for above, below in pairwise(lines))
    return median(gaps) < TIGHT * height


def _is_prose(lines: list[Line], height: float, about: float | None = None) -> bool:
    """Whether most lines fill a wide column, which is `about` as wide as that if it is given."""
    start, end = min(map(LEFT, lines)), max(map(RIGHT, lines))
    if end - start < PROSE_WIDTH * height or (about and not 0.6 < (end - start) / about < 1.4):
        return False
    full = sum(line.right - line.left > 0.75 * (end - start) for line in lines)
    return len(lines) > 1 and full >= len(lines) / 2 and _is_block(lines, 1.5 * height)
