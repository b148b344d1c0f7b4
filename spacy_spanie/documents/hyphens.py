"""Making whole the words that are hyphenated at a line's end."""

import re

from .lines import Line, joined

HYPHENS = ("-", "‐", "\xad")
_LETTER = r"[^\W\d_\u2e80-\U0003ffff]"
_HEAD = re.compile(rf"(?<!{_LETTER}){_LETTER}{{2,}}(?=.$)")
_TAIL = re.compile(rf"{_LETTER}{{2,}}")
_KEEPS_HYPHEN = re.compile("non|self|(twen|thir|for|fif|six|seven|eigh|nine)ty")
_SUSPENDED = {"and", "or", "und", "oder"}  # pre- and post-war


def with_whole_words(lines: list[Line]) -> list[Line]:
    """Such a line is joined with the next. A hyphen that belongs to the word stays."""
    runs: list[list[Line]] = []
    words: set[str] = set()
    for line in lines:
        last = runs[-1][-1] if runs else None
        is_broken = last and last.text.endswith(HYPHENS)
        head = _HEAD.search(last.text, last.text.rfind(" ") + 1) if last and is_broken else None
        tail = _TAIL.match(line.text) if head else None
        if not (last and head and tail) or tail[0] in _SUSPENDED:
            runs.append([line])
            continue
        words = words or _unbroken_words(lines)
        token = last.text[:-1].split()[-1] + line.text.split()[0].rstrip(".")
        is_compound = re.search("[-@/.]", token) or _is_compound(head[0], tail[0], words)
        if last.text.endswith("\xad") or not is_compound:
            runs[-1][-1] = last.part(0, len(last.text) - 1)
        runs[-1].append(line)
    return [joined(run, "") for run in runs]


def _unbroken_words(lines: list[Line]) -> set[str]:
    text = re.sub(r"(?<!\S)\S{2,}+(?<=[-‐\xad])\n\S+", " ", "\n".join(line.text for line in lines))
    return {"", *re.findall(r"\w+(?:-\w+)*", text.lower())}


def _is_compound(head: str, tail: str, words: set[str]) -> bool:
    """The document's own spelling decides, where it has the word elsewhere."""
    if tail[0].isupper() and not head.isupper():
        return True
    head, tail = head.lower(), tail.lower()
    if head + tail in words:
        return False
    both_are_words = {head, tail} <= words and min(len(head), len(tail)) > 3
    return f"{head}-{tail}" in words or both_are_words or bool(_KEEPS_HYPHEN.fullmatch(head))
