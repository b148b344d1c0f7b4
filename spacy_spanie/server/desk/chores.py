"""What goes on while people work: watching the folder, reading files, and running the model."""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress

from ...documents.cache import read_all
from ...documents.document import Document
from ...errors import SpanieError
from ...review.desk.files import File
from ...review.desk.store import UnknownDocumentError
from .model import Model, ModelProcess, suggest
from .shelf import Shelf

REST_SECONDS = 1.5
SCAN_SHARE = 0.03  # of the time, at most, goes to looking through the folder
STOP_SECONDS = 1  # a long scan is left unread, and is read at the next start
BATCH = 500  # files that share their reading processes
FAILED = "failed"  # in place of the model's stamp
_STALE = "status IN ('review', 'changed') AND error ISNULL AND ifnull(model, '') NOT IN (?, ?)"


class Chore(threading.Thread):
    """Runs a step again and again. The step returns how long to rest, unless woken."""

    def __init__(self, step: Callable[[], float]):
        super().__init__(daemon=True)
        self.step = step
        self.alarm = threading.Event()
        self.is_stopped = False
        self.problem: str | None = None

    def run(self) -> None:
        while not self.is_stopped:
            self.alarm.clear()
            try:
                rest, self.problem = self.step(), None
            except Exception as error:  # a full disk, say: show it, and go on trying
                is_known = str(error) == self.problem or isinstance(error, SpanieError)
                if not (is_known or self.is_stopped):
                    logging.getLogger(__name__).exception("Background work failed")
                rest, self.problem = REST_SECONDS, str(error)
            self.alarm.wait(rest)


class Chores:
    """`model` gives the current one. `tend` runs before each look through the folder."""

    def __init__(
        self,
        shelf: Shelf,
        process: ModelProcess,
        model: Callable[[], Model | None],
        tend: Callable[[], None],
    ):
        self.shelf, self.files, self.store = shelf, shelf.files, shelf.files.store
        self.process, self.model, self.tend = process, model, tend
        self.wanted = 0  # the open document, which goes first
        self._stamp = ""
        self._failure: str | None = None
        self._reader, self._suggester = Chore(self._read), Chore(self._suggest)
        self._threads = [Chore(self._watch), self._reader, self._suggester]
        self.files.retry_errors()
        for thread in self._threads:
            thread.start()

    def close(self) -> None:
        for thread in self._threads:
            thread.is_stopped = True
            thread.alarm.set()
        for thread in self._threads:
            thread.join(STOP_SECONDS)

    @property
    def problems(self) -> list[str]:
        own = [*(thread.problem for thread in self._threads), self._failure]
        return [*filter(None, own), *self.files.problems]

    def count_stale(self) -> int:
        """The unapproved documents that the current model has yet to read."""
        sql = f"SELECT count(*) FROM documents WHERE {_STALE}"
        return self.store.db.value(sql, self._stamp, FAILED) if self._stamp else 0

    def wake(self) -> None:
        for thread in self._threads:
            thread.alarm.set()

    def _watch(self) -> float:
        self.tend()
        start = time.thread_time()
        if self.files.scan():
            self._reader.alarm.set()
            return REST_SECONDS
        return max(REST_SECONDS, (time.thread_time() - start) / SCAN_SHARE)

    def _read(self) -> float:
        files = self.files.unread(BATCH)
        paths = [file.path for file in files.values() if not file.is_in_jsonl]
        with closing(read_all(paths, self.shelf.lang, self.shelf.cache)) as results:  # type: ignore[type-var]
            for id_, file in files.items():
                result = self._read_line(file) if file.is_in_jsonl else next(results)
                self.files.put(id_, file, result)
                self._suggester.alarm.set()
                if self._reader.is_stopped or self._is_overtaken(files):
                    break
        return 0 if files else REST_SECONDS

    def _is_overtaken(self, batch: dict[int, File]) -> bool:
        """Whether a file that was dropped or changed waits outside the batch."""
        if not self._reader.alarm.is_set():
            return False
        self._reader.alarm.clear()
        return not self.files.unread(1).keys() <= batch.keys()

    def _read_line(self, file: File) -> Document | SpanieError:
        try:
            return file.source().read(self.shelf.sandbox)
        except SpanieError as error:
            return error

    def _suggest(self) -> float:
        db, schema = self.store.db, self.store.schema
        if not (model := self.model()):
            return REST_SECONDS
        stamp = model.stamp(schema)
        if stamp != self._stamp:
            self._stamp, self._failure = stamp, None
            with db.writing():
                db.run("UPDATE documents SET model = '' WHERE model = ?", FAILED)
        order = "id != ?, model NOTNULL, doubt DESC, name"
        sql = f"SELECT id FROM documents WHERE {_STALE} ORDER BY {order} LIMIT 8"
        for (id_,) in (rows := db.run(sql, stamp, FAILED, self.wanted)):
            with suppress(UnknownDocumentError):
                case = self.store.case(id_)
                try:
                    record = self.process.run(suggest, model, schema, self.shelf.document(case))
                except Exception as error:  # one document must not hold up the rest
                    self._failure = f"The model failed on {case.name}: {error}"
                    self.store.suggest(case, FAILED, {})
                else:
                    self.store.suggest(case, stamp, record)
        return 0 if rows else REST_SECONDS
