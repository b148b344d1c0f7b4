"""Telling this product's outputs from a user's own files.

Beside an output lies a hidden receipt with its SHA-256, since CSV and JSONL have no room for one.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from .limits import MAX_BYTES

PAGE_MARK = b'<meta name="generator" content="spacy-spanie">'
RECORD_KEYS = ({"source", "fields", "warnings"}, {"source", "error"}, {"source", "short", "long"})


def receipt_of(output: Path) -> Path:
    return output.with_name(f".{output.name}.written")


def digest_of(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def is_as_written(path: Path) -> bool:
    receipt = receipt_of(path.resolve())
    return receipt.is_file() and digest_of(path).encode() in receipt.read_bytes()


def is_earlier_output(path: Path) -> bool:
    """Records and pages are known by their looks too, as they may be renamed or piped."""
    suffix = path.suffix.lower()
    with suppress(OSError, ValueError, RecursionError):
        if suffix not in (".jsonl", ".html", ".htm") or not path.is_file():
            return False
        if is_as_written(path):
            return True
        with path.open("rb") as file:
            if suffix != ".jsonl":
                return PAGE_MARK in file.read(1000)
            first = json.loads(file.readline(MAX_BYTES))
        if isinstance(first, dict) and "text" not in first:
            return any(keys <= first.keys() for keys in RECORD_KEYS)
    return False
