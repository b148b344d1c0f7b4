"""The character-match rule, after Schwartz and Hearst (2003). Positions count words."""

from collections.abc import Sequence

from ..decoding.tags import Piece

SHORT, LONG = range(2)  # as `Piece.field`


def is_short_form(word: str) -> bool:
    """2 to 10 characters, over 60% of them capitals."""
    return 2 <= len(word) <= 10 and sum(map(str.isupper, word)) > 0.6 * len(word)


def letters_of(short: str) -> str:
    return "".join(filter(str.isalnum, short)).lower()


def window_for(short: str) -> int:
    """The most words that a long form may have."""
    return min(len(short) + 5, 2 * len(short))


def first_word(short: str, words: Sequence[str]) -> int | None:
    """The last of `words` that starts the letters of `short`, which follow it in order."""
    letters = letters_of(short)
    for start in reversed(range(len(words) if letters else 0)):
        if words[start].lower().startswith(letters[0]):
            characters = iter(" ".join(words[start:]).lower())
            if all(letter in characters for letter in letters):
                return start
    return None


def long_form(words: Sequence[str], position: int) -> Piece | None:
    """The long form across the parenthesis next to the short form at `position`."""
    short, window = words[position], window_for(words[position])
    if position and words[position - 1] == "(":
        stop = position - 1
        start = max(0, stop - window)
    elif list(words[position + 1 : position + 2]) == ["("]:
        start = position + 2
        inside = list(words[start : start + window + 1])
        stop = start + (inside.index(")") if ")" in inside else 0)
    else:
        return None
    first = first_word(short, words[start:stop])
    return None if first is None else Piece(start + first, stop, LONG)


def match_acronyms(words: Sequence[str]) -> list[Piece]:
    """Every short form and each long form found, in order and without overlaps."""
    shorts = [i for i, word in enumerate(words) if is_short_form(word)]
    pieces: list[Piece] = []
    taken: set[int] = set()
    for piece in filter(None, (long_form(words, i) for i in shorts)):
        if taken.isdisjoint(range(piece.start, piece.stop)):
            pieces.append(piece)
            taken.update(range(piece.start, piece.stop))
    return sorted(pieces + [Piece(i, i + 1, SHORT) for i in shorts if i not in taken])
