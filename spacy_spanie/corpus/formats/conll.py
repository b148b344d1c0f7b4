"""Tokens with BIO or BILOU tags, as in CoNLL files."""

import re
from collections.abc import Iterator
from pathlib import Path

from ...annotations import Mention
from ...errors import SpanieError
from ...text import UNSPACED
from ..labelled import Labelled
from .json_items import read_text

_TAG = re.compile(r"O|[BILUES]-.+")
SENTENCE_END = "\n"


def read_conll(path: Path) -> Iterator[Labelled]:
    """`-DOCSTART-` parts documents; without it, each sentence is one. The tag comes last."""
    lines = read_text(path).splitlines()
    has_documents = any(line.startswith("-DOCSTART-") for line in lines)
    tokens: list[str] = []
    tags: list[str] = []
    for number, line in enumerate([*lines, "-DOCSTART-"], start=1):
        columns = line.split()
        if line.startswith("-DOCSTART-") or not (columns or has_documents):
            if tokens:
                yield from_bio(f"{path}, before line {number}", tokens, tags)
            tokens, tags = [], []
        elif not columns:
            if tokens:
                tokens.append(SENTENCE_END)
                tags.append("O")
        elif len(columns) > 1 and all(map(_TAG.fullmatch, columns[-1].split("|"))):
            tokens.append(columns[0])
            tags.append(columns[-1])
        elif not line.startswith("# ") and not (columns == ["O"] and line[0].isspace()):
            raise SpanieError(
                f"{path}, line {number}: expected a token, then a tag like B-name or O."
            )


def from_bio(source: str, tokens: list[str], tags: list[str]) -> Labelled:
    """A token in several spans has their tags joined by |."""
    record = Labelled(source, "", [])
    parts: list[str] = []
    length = 0
    running: dict[str, int] = {}  # each open span's index in `mentions`
    for token, joined in zip(tokens, tags, strict=True):
        edges = parts[-1][-1:] + token[:1] if parts else SENTENCE_END
        parts.append(token if re.search(f"[{UNSPACED}\n]", edges) else " " + token)
        length += len(parts[-1])
        still_running = {}
        for tag in joined.split("|"):
            if not _TAG.fullmatch(tag):
                raise SpanieError(f"{tag!r} is not a tag. Use O, or one like B-name.")
            if key := tag[2:]:
                index = running.get(key) if tag[0] in "ILE" else None
                if index is None:
                    index = len(record.mentions)
                    record.mentions.append(Mention(length - len(token), length, key))
                record.mentions[index] = record.mentions[index]._replace(end=length)
                if tag[0] in "BI":
                    still_running[key] = index
        running = still_running
    record.text = "".join(parts)
    return record
