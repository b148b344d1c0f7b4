"""Addresses that lead from an output to a record's file."""

import os
import re
from pathlib import Path
from urllib.parse import quote

_LINE = re.compile(r"(?<=\.jsonl):\d+$", re.IGNORECASE)
# Other scripts stay as they are, as in Excel's own links to files.
_UNSAFE = re.compile(r"[^\w/.,()&'!~+=@\xa0-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff-]", re.ASCII)


def file_of(source: str) -> Path:
    """The absolute path of a record's source, without a JSONL line's number."""
    path = Path(_LINE.sub("", source))
    return Path(os.path.realpath(path.parent), path.name)


def address_of(file: Path, folder: Path | None = None) -> str | None:
    """Relative to `folder` if they share one below the root, so that they can move together.

    None if there is no such file.
    """
    if not os.path.isfile(file):  # noqa: PTH113  Path's own raises where it may not look
        return None
    if folder and folder.parts[:2] == file.parts[:2]:
        return _escaped(Path(os.path.relpath(file, folder)).as_posix())
    root = file.anchor.replace("\\", "/")  # /, C:/ or //server/share/
    scheme = "file:" if root.startswith("//") else "file:///"
    return scheme + root * (root != "/") + _escaped("/".join(file.parts[1:]))


def _escaped(path: str) -> str:
    return _UNSAFE.sub(lambda match: quote(os.fsencode(match[0])), path)
