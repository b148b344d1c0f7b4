"""Documents in, records out. The command, the server and the cluster all go through this."""

from collections.abc import Generator, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from spacy.language import Language

from ..documents.document import Document
from ..documents.folders import find_sources
from ..documents.formats import read_text
from ..documents.limits import MAX_SECONDS
from ..documents.sandbox import Sandbox
from ..documents.sources import Source
from ..errors import SpanieError
from ..pipeline.fields import field_pipe
from ..pipeline.threads import Device, in_threads
from ..records.build import record_of
from ..records.record import Record, error_record
from .loading import load_pipeline

Stream = Generator[tuple[Source, Record, str]]


class Extractor:
    """A loaded model. Its methods may be called from several threads at once."""

    def __init__(self, model: Any, *, gpu_id: int = -1, timeout: float = MAX_SECONDS):
        self.sandbox = Sandbox(timeout)
        with ThreadPoolExecutor(1) as meanwhile:
            if not isinstance(model, Language):  # a reader starts while the model loads
                meanwhile.submit(self.sandbox.run, read_text, b"ready")
            self.nlp = load_pipeline(model, gpu_id)
        self.device = Device.current()
        self.pipe = field_pipe(self.nlp)
        self.schema = self.pipe.schema

    def extract(self, *paths: str | Path) -> Iterator[Record]:
        """A record for each document in these files and folders, in order."""
        return (record for _, record, _ in self.stream(find_sources(paths)))

    def extract_text(self, text: str, source: str = "text") -> Record:
        return self.try_source(Source(source, text))[0]

    def stream(self, sources: Iterable[Source], *, ordered: bool = True) -> Stream:
        """Each source with its record and its text, a document to a core."""
        n_threads = self.pipe.count_threads()
        n_threads += n_threads > 1  # one is mostly waiting for its file's reader
        results = in_threads(self.try_source, sources, n_threads, ordered=ordered, abandon=True)
        try:
            for source, result in results:
                yield source, *result.result()
        except KeyboardInterrupt:
            self.sandbox.interrupt()
            raise
        finally:
            results.close()

    def try_source(self, source: Source) -> tuple[Record, str]:
        """The record, which is an error record for a bad document, and the text."""
        try:
            record, document = self.run_source(source)
            text = document.text
        except SpanieError as error:
            record, text = error_record(source.name, error), ""
        except Exception as error:  # a fault of ours must not cost the rest of the batch
            record, text = error_record(source.name, f"extraction failed: {error!r}"), ""
        return with_id(record, source), text

    def run_source(self, source: Source) -> tuple[Record, Document]:
        """Raises `SpanieError` for a bad document."""
        document = source.read(self.sandbox, self.nlp.lang)
        return self.record(source.name, document), document

    def record(self, name: str, document: Document) -> Record:
        """The record of a document that has been read already."""
        with self.device.borrowed():
            doc = self.nlp(document.text)
        record = record_of(name, document, doc, self.schema)
        doc.spans.clear()  # frees the doc at once
        return record


def with_id(record: Record, source: Source) -> Record:
    if source.id is not None:
        record["id"] = source.id
    return record


def extract(model: Any, *paths: str | Path) -> Iterator[Record]:
    """Load `model` and yield a record for each document in these files and folders."""
    return Extractor(model).extract(*paths)
