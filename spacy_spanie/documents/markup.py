"""What DOCX and HTML share. A table is read row by row, with a tab between cells."""

import re

# Marks that stand in the text until it is tidied. Neither format allows these characters.
CELL, ROW, RAISED, LOWERED = "\x00", "\x01", "\x02", "\x03"
_SUPERSCRIPT = re.compile(f"{RAISED}([^{RAISED}{LOWERED}]*){LOWERED}")
_ORDINAL = re.compile("st|nd|rd|th|er|re|e|ème|[oaº°]", re.IGNORECASE)


def tidy(text: str) -> str:
    text = _SUPERSCRIPT.sub(_set_apart, text.replace(LOWERED + RAISED, ""))
    text = re.sub(f"[{RAISED}{LOWERED}]", "", text)  # of a superscript within another
    rows = ("\t".join(cell.strip() for cell in row.split(CELL)) for row in text.split(ROW))
    return "".join(line.strip() + "\n" for line in "\n".join(rows).splitlines() if line.strip())


def _set_apart(match: re.Match[str]) -> str:
    """$24⁹⁵ and a footnote's number get spaces, but 18ᵗʰ is one word."""
    before = match.string[max(0, match.start() - 1) : match.start()]
    after = match.string[match.end() : match.end() + 1]
    if not any(map(str.isalnum, match[1])):  # the $ of a price, or ®
        return match[1]
    is_joined = (before.isdigit() and _ORDINAL.fullmatch(match[1].strip())) or not before.strip()
    return ("" if is_joined else " ") + match[1] + (" " if after.isalnum() else "")
