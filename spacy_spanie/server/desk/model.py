"""The model's own process. PyTorch and spaCy stay out of the server, which so answers quickly."""

import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from dataclasses import replace
from functools import lru_cache
from multiprocessing import get_context, parent_process
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from ...documents.document import Document
from ...errors import SpanieError
from ...schema import Schema

if TYPE_CHECKING:
    from ...extraction.extractor import Extractor


class Model(NamedTuple):
    name: str  # an installed package, or a folder
    version: int  # differs when the folder's model does

    @classmethod
    def named(cls, name: str) -> Model:
        meta = Path(name, "meta.json")
        return cls(name, meta.stat().st_mtime_ns if meta.is_file() else 0)

    def stamp(self, schema: Schema) -> str:
        """Differs whenever its suggestions may. A project that is moved keeps it."""
        settings = schema.date_order, schema.decimal_mark, schema.currency
        return repr((Path(self.name).name, self.version, *settings))


class ModelProcess:
    """Runs this module's functions. It starts on first use, and again after a crash."""

    def __init__(self) -> None:
        self._pool = self._start()

    def run[T](self, function: Callable[..., T], *args: Any) -> T:
        pool = self._pool
        try:
            return pool.submit(function, *args).result()
        except BrokenExecutor:
            if pool is self._pool:
                self._pool = self._start()
            raise SpanieError("the model's process crashed") from None

    def close(self) -> None:
        self._pool.shutdown(cancel_futures=True)

    def _start(self) -> Executor:
        return ProcessPoolExecutor(1, get_context("spawn"), _settle_in)


def work_in_background(wait_for_parent: Callable[[], object], end: Callable[[], object]) -> None:
    """Give this process one thread and a low priority, and end it even if its parent is killed."""
    os.environ["OMP_NUM_THREADS"] = "1"
    if hasattr(os, "nice"):
        os.nice(5)
    threading.Thread(target=lambda: (wait_for_parent(), end()), daemon=True).start()


def _settle_in() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is for the server
    if parent := parent_process():
        work_in_background(parent.join, lambda: os._exit(1))


@lru_cache(maxsize=1)
def _load(model: Model) -> Extractor:
    from ...extraction.extractor import Extractor

    return Extractor(model.name)


def describe(model: Model) -> tuple[Schema, str]:
    """Its fields and its language."""
    extractor = _load(model)
    return extractor.pipe.schema, str(extractor.nlp.lang)


def suggest(model: Model, schema: Schema, document: Document) -> dict[str, Any]:
    """The record of those fields that the model knows, read under the project's settings."""
    extractor = _load(model)
    own = extractor.pipe.schema
    extractor.schema = replace(schema, fields=own.fields)
    record = extractor.record("", document)
    fields = {f.key: {**record["fields"][f.key], "type": f.type} for f in own.fields}
    return {key: value for key, value in record.items() if key != "source"} | {"fields": fields}


def start_project(folder: Path, schema: Schema, lang: str) -> None:
    from ...corpus.convert import tokenizing
    from ...training.project import write_project

    tokenizing(lang)  # refuses a language that cannot be tokenized here
    write_project(folder, schema, lang, "values", {})
