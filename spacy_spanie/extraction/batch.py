"""Extracting many documents into one output file, resumably."""

import hashlib
import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from .. import __version__
from ..documents.folders import find_inputs
from ..documents.sources import Source
from ..errors import SpanieError
from ..pipeline.threads import in_threads
from ..records.events import dated_fields, title_fields
from ..records.picking import Narrowed, narrowed, pick_fields
from ..records.record import Entry, Record
from ..records.writers import WRITERS
from ..review.offline import MAX_REVIEWED, Reviewed, page_images, write_review
from ..schema import Schema
from .extractor import Extractor
from .journal import Journal
from .output import Output

FORMATS = (*WRITERS, ".html")
OnRecord = Callable[[Record], object]


class Batch:
    """The documents to extract. Building one checks the arguments, before a model is loaded."""

    def __init__(
        self,
        paths: Iterable[str | Path],
        output: Path | None = None,
        formats: Sequence[str] | None = FORMATS,
    ):
        """`formats` are the extensions that `output` may have, or None for any."""
        named = [Path(path) for path in paths]
        if missing := [str(path) for path in named if not path.exists()]:
            raise SpanieError(f"No such file or folder: {', '.join(missing)}")
        if output and formats and output.suffix.lower() not in formats:
            raise SpanieError(f"Cannot write {output}. End its name with {' or '.join(formats)}.")
        skipped: list[Path] = []
        inputs = list(find_inputs(named, skipped.append))
        own = _status(output) if output else None
        if any(_is_same(found.path, own) for found in inputs) and own and own.st_size:
            raise SpanieError(f"{output} is one of the inputs. Write to another file.")
        self.output = Output(output) if output else None
        own = own if output else _status(1)  # the shell may be sending the records into the folder
        self.inputs = [found for found in inputs if not _is_same(found.path, own)]
        self.skipped = [path for path in skipped if not _is_same(path, own)]
        self.count = sum(1 for _ in self)
        if not self.count:
            raise SpanieError("Found no PDF, image, DOCX, HTML, text or JSONL document there.")
        if self.output and self.output.suffix == ".html" and self.count > MAX_REVIEWED:
            raise SpanieError(f"A review page holds {MAX_REVIEWED} documents. Use .xlsx for more.")

    def __iter__(self) -> Iterator[Source]:
        return (source for found in self.inputs for source in found.sources())


def _status(file: Path | int) -> os.stat_result | None:
    with suppress(OSError):
        status = os.stat(file)  # noqa: PTH116
        return status if status.st_ino else None  # some network drives number no file
    return None


def _is_same(path: Path, other: os.stat_result | None) -> bool:
    return bool(other and (status := _status(path)) and os.path.samestat(status, other))


@dataclass
class Results:
    """A finished batch in its order, read from the journal as often as it is needed."""

    journal: Journal
    sources: list[Source]

    def __iter__(self) -> Iterator[Record]:
        return (record for _, record, _ in self.with_texts())

    def with_texts(self) -> Iterator[tuple[Source, Record, str]]:
        return ((source, *self.journal.get(source.name)) for source in self.sources)


@contextmanager
def run_batch(
    extractor: Extractor, batch: Batch, on_record: OnRecord, *, keep_texts: bool
) -> Iterator[tuple[Path, Results]]:
    """Extract, then give the results and a path to write them to.

    The output appears whole or not at all. Until then, each record goes into a journal as soon as
    it is made, so `on_record` sees them in no fixed order.
    """
    output = batch.output
    assert output
    output.target.parent.mkdir(parents=True, exist_ok=True)
    with closing(Journal(output.journal, _setting(extractor, keep_texts))) as journal:
        results, stamps = Results(journal, []), {}

        def pending() -> Iterator[Source]:
            for source in batch:
                is_text = isinstance(source.content, str)
                results.sources.append(replace(source, content="") if is_text else source)
                if journal.has(source.name, stamp := journal.stamp(source)):
                    on_record(journal.get(source.name)[0])
                else:
                    stamps[source.name] = stamp
                    yield source

        with closing(extractor.stream(pending(), ordered=False)) as stream:
            for source, record, text in stream:
                journal.put(source.name, stamps[source.name], record, text if keep_texts else "")
                on_record(record)
        with output.draft() as draft:
            yield draft, results
    output.journal.unlink(missing_ok=True)


def write_batch(
    extractor: Extractor, batch: Batch, on_record: OnRecord, schema: Schema | None = None
) -> list[Record]:
    """Write the records in the format of the output's extension. Returns the errors, in order.

    `schema` has the fields to write. The journal keeps all, so a resumed run may pick others.
    """
    assert batch.output
    suffix, errors, schema = batch.output.suffix, {}, schema or extractor.schema
    if suffix == ".ics":
        shown = dated_fields(schema) + title_fields(extractor.schema)
        schema = pick_fields(extractor.schema, (field.key for field in shown))

    def note(record: Record) -> None:
        if "error" in record:
            errors[record["source"]] = record
        on_record(record)

    with run_batch(extractor, batch, note, keep_texts=suffix == ".html") as (draft, results):
        if suffix == ".html":
            picked = ((s, narrowed(r, schema), text) for s, r, text in results.with_texts())
            n_threads = extractor.pipe.count_threads()
            drawn = in_threads(
                lambda own: page_images(*own[:2], extractor.sandbox), picked, n_threads
            )
            documents = (Reviewed(*own[1:], images.result()) for own, images in drawn)
            write_review(draft, documents, schema)
        else:
            WRITERS[suffix](draft, Narrowed(results, schema), schema)
    return [errors[source.name] for source in results.sources if source.name in errors]


def write(
    extractor: Extractor,
    paths: Iterable[str | Path],
    output: str | Path,
    *,
    fields: Iterable[str] | None = None,
) -> list[Record]:
    """Write the documents' records in the format of `output`'s extension. Returns the errors.

    `fields` are the keys, labels or groups to write. The default is all.
    """
    paths = [paths] if isinstance(paths, str | Path) else paths
    fields = [fields] if isinstance(fields, str) else fields
    schema = None if fields is None else pick_fields(extractor.schema, fields)
    return write_batch(extractor, Batch(paths, Path(output)), lambda _: None, schema)


def _setting(extractor: Extractor, keep_texts: bool) -> str:
    """Changes with the record's form, the model's settings and what it has learned."""
    parts = __version__, list(Entry.__annotations__), keep_texts, extractor.nlp.config.to_str()
    return hashlib.sha256(ascii(parts).encode() + extractor.pipe.fingerprint()).hexdigest()
