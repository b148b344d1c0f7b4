"""The finished part of a batch, kept on disk so that an interrupted run can go on."""

import hashlib
import json
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ..documents.sources import Source
from ..errors import SpanieError
from ..records.record import Record

ADVICE = {
    "SQLITE_BUSY": "Another run is writing the same file.",
    "SQLITE_NOTADB": "It is damaged. Delete it.",
    "SQLITE_CORRUPT": "It is damaged. Delete it.",
    "SQLITE_CANTOPEN": "Check that its folder may be written to.",
    "SQLITE_READONLY": "Check that it and its folder may be written to.",
}
DISK_ADVICE = "Is the disk full? Make room, and the same command will go on from there."


class Journal:
    """Holds a record for as long as its document and `setting` stay the same."""

    def __init__(self, path: Path, setting: str):
        self.path = path
        self._setting = setting
        with self._explaining():
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
            self._db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS done (source TEXT PRIMARY KEY, stamp, result);"
                "BEGIN EXCLUSIVE; COMMIT;"
            )

    def stamp(self, source: Source) -> str:
        """Take it before the file is read, so that a later change shows."""
        content: object = source.content
        if isinstance(content, Path):
            with suppress(OSError):
                status = content.stat()
                content = status.st_size, status.st_mtime_ns
        return hashlib.sha256(ascii((self._setting, content, source.id)).encode()).hexdigest()

    def has(self, name: str, stamp: str) -> bool:
        return bool(self._run("SELECT 1 FROM done WHERE source = ? AND stamp = ?", name, stamp))

    def put(self, name: str, stamp: str, record: Record, text: str) -> None:
        """An error record gets no stamp, so the next run tries its document again."""
        stamp = "" if "error" in record else stamp
        self._run("REPLACE INTO done VALUES (?, ?, ?)", name, stamp, json.dumps([record, text]))

    def get(self, name: str) -> tuple[Record, str]:
        record, text = json.loads(self._run("SELECT result FROM done WHERE source = ?", name)[0])
        return record, text

    def close(self) -> None:
        self._db.close()

    def _run(self, query: str, *values: str) -> tuple:
        with self._explaining():
            return self._db.execute(query, values).fetchone()

    @contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            kind = "_".join(error.sqlite_errorname.split("_")[:2])
            advice = ADVICE.get(kind, DISK_ADVICE)
            raise SpanieError(f"Cannot keep progress in {self.path}: {error}. {advice}") from None
