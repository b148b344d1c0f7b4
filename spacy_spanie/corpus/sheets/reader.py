"""From a sheet and its folder to labelled documents, with a schema if none is given."""

import sys
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from rich.console import Console
from rich.progress import track

from ...documents.cache import read_all
from ...documents.document import Document
from ...documents.sandbox import Sandbox
from ...documents.sources import Source, sources_in
from ...errors import SpanieError
from ...schema import Schema
from ..labelled import Labelled
from ..language import guess_language
from .guess import guess_schema
from .place import Finder, label_sheet
from .sheet import Row, read_sheet

LANGUAGE_SAMPLE = 12  # documents


@dataclass
class SheetReader:
    """`lang` is guessed if it is None. `notes` gathers what a user must hear of."""

    lang: str | None = None
    cache: Path | None = None
    notes: list[str] = field(default_factory=list)

    def read(
        self, path: Path, folder: Path, schema: Schema | None
    ) -> tuple[list[Labelled], Schema]:
        sheet = read_sheet(path, folder, schema)
        if not self.lang:
            sample = sheet.rows[:: len(sheet.rows) // LANGUAGE_SAMPLE + 1]
            self.lang = guess_language([d.text for d in self._read(sample) if type(d) is Document])
        rows, finders, notes = [], [], list(sheet.notes)
        for row, document in zip(sheet.rows, self._read(sheet.rows), strict=True):
            if isinstance(document, SpanieError):
                notes.append(f"left out: {row.name} (row {row.number}): {document}")
            else:
                rows.append(row)
                finders.append(Finder(document.text))
        if not rows:
            raise SpanieError(f"{path} names no document that can be read; {notes[-1]}")
        sheet, doubts = replace(sheet, rows=rows), list[str]()
        if schema is None:
            schema, doubts = guess_schema(sheet, finders, self.lang)
        self.notes += doubts + [f"{path.name}: {note}" for note in notes]
        return label_sheet(replace(sheet, schema=schema), finders), schema

    def _read(self, rows: list[Row]) -> Iterator[Document | SpanieError]:
        documents = read_documents(rows, self.lang, self.cache)
        if not sys.stderr.isatty():
            return documents
        bar = track(documents, "Reading", len(rows), console=Console(stderr=True), transient=True)
        return iter(bar)


def read_documents(
    rows: list[Row], lang: str | None, folder: Path | None
) -> Iterator[Document | SpanieError]:
    """Each row's document or error, through the cache in `folder`."""

    @cache
    def lines(path: Path) -> dict[str, Source]:
        return {source.name.rpartition(":")[2]: source for source in sources_in(path)}

    files, sandbox = (
        read_all([row.document for row in rows if not row.line], lang, folder),
        Sandbox(),
    )
    for row in rows:
        if not row.line:
            yield next(files)
            continue
        missing = Source(row.name, SpanieError("the file has no such line"))
        try:
            yield lines(row.document).get(str(row.line), missing).read(sandbox)
        except SpanieError as error:
            yield error
    yield from files  # nothing is left, but its workers end
