"""Documents in, records out. The command, the server and the cluster all go through this."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from ..annotations import scored_mentions
from ..documents.document import Document
from ..documents.limits import MAX_SECONDS
from ..documents.sandbox import Sandbox
from ..documents.sources import Source, find_sources
from ..errors import SpanieError
from ..pipeline.fields import field_pipe
from ..pipeline.threads import in_threads
from ..records.record import Record, build_record, error_record
from .models import load_pipeline


class Extractor:
    """A loaded model. Its methods may be called from several threads at once."""

    def __init__(self, model: Any, *, gpu_id: int = -1, timeout: float = MAX_SECONDS):
        self.nlp = load_pipeline(model, gpu_id)
        self.pipe = field_pipe(self.nlp)
        self.schema = self.pipe.schema
        self.sandbox = Sandbox(timeout)

    def extract(self, *paths: str | Path) -> Iterator[Record]:
        """A record for each document in these files and folders, in order."""
        return (record for _, record, _ in self.stream(find_sources(paths)))

    def extract_text(self, text: str, source: str = "text") -> Record:
        return self.try_source(Source(source, text))[0]

    def stream(self, sources: Iterable[Source]) -> Iterator[tuple[Source, Record, str]]:
        """Each source with its record and its text, a document to a core."""
        for source, result in in_threads(self.try_source, sources, self.pipe.count_threads()):
            yield source, *result.result()

    def try_source(self, source: Source) -> tuple[Record, str]:
        """The record, which is an error record for a bad document, and the text."""
        try:
            record, document = self.run_source(source)
            text = document.text
        except SpanieError as error:
            record, text = error_record(source.name, error), ""
        except Exception as error:  # a fault of ours must not cost the rest of the batch
            record, text = error_record(source.name, f"extraction failed: {error!r}"), ""
        return record if source.id is None else record | {"id": source.id}, text

    def run_source(self, source: Source) -> tuple[Record, Document]:
        """Raises `SpanieError` for a bad document."""
        document = source.read(self.sandbox)
        doc = self.nlp(document.text)
        found = scored_mentions(doc, self.schema.keys)
        doc.spans.clear()  # frees the doc at once
        return build_record(source.name, document, found, self.schema), document


def extract(model: Any, *paths: str | Path) -> Iterator[Record]:
    """Load `model` and yield a record for each document in these files and folders."""
    return Extractor(model).extract(*paths)
