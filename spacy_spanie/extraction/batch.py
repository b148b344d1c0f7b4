"""Extracting many documents into one output file, resumably."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from ..documents.folders import find_files
from ..documents.sources import Source, sources_in
from ..errors import SpanieError
from ..records.record import Record
from ..records.writers import WRITERS, drafted
from ..review.offline import MAX_REVIEWED, Reviewed, page_images, write_review
from .extractor import Extractor
from .journal import Journal

FORMATS = (*WRITERS, ".html")


@dataclass
class Batch:
    """The documents to extract. Building one checks the arguments, before a model is loaded."""

    paths: Iterable[str | Path]
    output: Path | None = None
    files: list[Path] = field(init=False)
    skipped: list[Path] = field(init=False, default_factory=list)
    count: int = field(init=False)

    def __post_init__(self) -> None:
        self.paths = paths = [Path(path) for path in self.paths]
        if missing := [str(path) for path in paths if not path.exists()]:
            raise SpanieError(f"No such file or folder: {', '.join(missing)}")
        self.files = list(find_files(paths, self.skipped.append))
        if self.output:
            self._check_output(self.output, paths)
        self.count = sum(1 for _ in self)
        if not self.count:
            raise SpanieError("Found no PDF, DOCX, HTML, text or JSONL file there.")
        if self.output and self.output.suffix.lower() == ".html" and self.count > MAX_REVIEWED:
            raise SpanieError(f"A review page holds {MAX_REVIEWED} documents. Use .xlsx for more.")

    def __iter__(self) -> Iterator[Source]:
        return (source for file in self.files for source in sources_in(file))

    def _check_output(self, output: Path, paths: list[Path]) -> None:
        if output.suffix.lower() not in FORMATS:
            raise SpanieError(f"Cannot write {output}. End its name with one of {FORMATS}.")
        if output.is_dir():
            raise SpanieError(f"{output} is a folder. Name a file to write.")
        own = {output.resolve(), _journal_path(output).resolve()}
        self.skipped = [file for file in self.skipped if file.resolve() not in own]
        for file in [file for file in self.files if file.resolve() in own]:
            if file in paths or not _is_earlier_output(file):
                raise SpanieError(f"{output} is one of the inputs. Write to another file.")
            self.files.remove(file)


def write(extractor: Extractor, paths: Iterable[str | Path], output: str | Path) -> list[Record]:
    """Write the documents' records in the format of `output`'s extension. Returns the errors."""
    paths = [paths] if isinstance(paths, str | Path) else paths
    errors: list[Record] = []

    def keep_error(record: Record) -> None:
        if "error" in record:
            errors.append(record)

    write_batch(extractor, Batch(paths, Path(output)), keep_error)
    return errors


def write_batch(extractor: Extractor, batch: Batch, on_record: Callable[[Record], object]) -> None:
    """The output appears whole or not at all. Until then, records gather in a journal."""
    output = batch.output
    assert output
    output.parent.mkdir(parents=True, exist_ok=True)
    is_review = output.suffix.lower() == ".html"
    with closing(Journal(_journal_path(output), _digest(extractor))) as journal:

        def pending() -> Iterator[Source]:
            for source in batch:
                if journal.is_done(source):
                    on_record(journal.get(source)[0])
                else:
                    yield source

        for source, record, text in extractor.stream(pending()):
            journal.put(source, record, text if is_review else "")
            on_record(record)
        with drafted(output) as draft:
            if is_review:
                documents = map(partial(_reviewed, extractor, journal), batch)
                write_review(draft, documents, extractor.schema)
            else:
                records = (journal.get(source)[0] for source in batch)
                WRITERS[output.suffix.lower()](draft, records, extractor.schema)
    journal.path.unlink()


def _reviewed(extractor: Extractor, journal: Journal, source: Source) -> Reviewed:
    record, text = journal.get(source)
    return Reviewed(record, text, page_images(source, record, extractor.sandbox))


def _journal_path(output: Path) -> Path:
    return output.with_name(f".{output.name}.progress")


def _is_earlier_output(path: Path) -> bool:
    with path.open("rb") as file:
        start = file.read(400)
    is_records = start.startswith(b'{"source": ') and (
        b'"warnings"' in start or b'"error"' in start
    )
    return is_records or b'content="spacy-spanie"' in start


def _digest(extractor: Extractor) -> str:
    """Changes with the model's settings and with what it has learned."""
    config = extractor.nlp.config.to_str().encode()
    return hashlib.sha256(config + extractor.pipe.fingerprint()).hexdigest()
