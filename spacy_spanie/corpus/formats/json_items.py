"""The records of a JSON or JSONL file, each with the place to name in an error."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...errors import SpanieError
from ...text import decode

_SPACE = re.compile(r"\s*")


def read_text(path: Path) -> str:
    try:
        return decode(path.read_bytes())
    except (OSError, SpanieError) as error:
        raise SpanieError(f"{path} cannot be read: {error}") from None


def read_items(path: Path) -> Iterator[tuple[str, Any]]:
    """One JSON value after another. A lone list of records is unpacked."""
    text, decoder = read_text(path), json.JSONDecoder()
    position = end = 0
    line = 1
    while (start := _SPACE.match(text, end).end()) < len(text):  # type: ignore[union-attr]
        line, position = line + text.count("\n", position, start), start
        try:
            item, end = decoder.raw_decode(text, start)
        except (ValueError, RecursionError) as error:
            where = f"{path}, line {getattr(error, 'lineno', line)}"
            raise SpanieError(f"{where}: this is not JSON ({error}). Mend or remove it.") from None
        if isinstance(item, list) and not (item and isinstance(item[0], str)):
            yield from ((f"{path}, record {i}", entry) for i, entry in enumerate(item, start=1))
        else:
            yield f"{path}, line {line}", item
