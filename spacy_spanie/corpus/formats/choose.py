"""Choosing the reader for a file or folder of labels."""

from collections.abc import Iterator
from pathlib import Path

from spacy.vocab import Vocab

from ...annotations import Mention, unsure_mentions
from ...errors import SpanieError
from ...schema import Schema
from ..labelled import SOURCE, Labelled, read_docs
from ..sheets.reader import SheetReader
from ..sheets.sheet import SHEETS
from .conll import read_conll
from .json_labels import read_json_labels
from .workbooks import read_bidding


def read_docbin(path: Path) -> Iterator[Labelled]:
    """Entities and span groups. A span without a label belongs to its group's key."""
    for number, doc in enumerate(read_docs(path, Vocab()), start=1):
        groups = [("", doc.ents), *doc.spans.items()]
        found = {Mention(s.start_char, s.end_char, s.label_ or key) for key, g in groups for s in g}
        source = doc.user_data.get(SOURCE) or f"{path}, document {number}"
        unsure = unsure_mentions(doc, list(doc.spans))
        yield Labelled(source, doc.text, sorted(found), unsure, cats=dict(doc.cats))


READERS = {
    ".json": read_json_labels,
    ".jsonl": read_json_labels,
    ".spacy": read_docbin,
    ".conll": read_conll,
    ".bio": read_conll,
    ".iob": read_conll,
    ".txt": read_conll,
}


def read_labels(
    path: Path,
    schema: Schema | None = None,
    documents: Path | None = None,
    sheets: SheetReader | None = None,
) -> tuple[list[Labelled], Schema | None]:
    """The labelled documents, and the schema, which a sheet makes if none is given."""
    suffix = path.suffix.lower()
    if not path.exists():
        raise SpanieError(f"There are no labels at {path}.")
    if path.is_dir():
        records = list(read_bidding(path))
    elif suffix in SHEETS:
        records, schema = (sheets or SheetReader()).read(path, documents or path.parent, schema)
    elif suffix in READERS:
        records = list(READERS[suffix](path))
    else:
        raise SpanieError(f"{path} is in no known label format: {', '.join([*READERS, *SHEETS])}.")
    if not records:
        raise SpanieError(f"{path} holds no labelled documents. See docs/labels.md for formats.")
    return records, schema
