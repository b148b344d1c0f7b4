"""The desk's SQLite file: its tables, its format version and its transactions."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import SpanieError

FORMAT = 1
STORE = Path("desk", "desk.sqlite")  # in a project
TABLES = f"""
BEGIN IMMEDIATE;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE documents (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    path BLOB NOT NULL,  -- from the project's folder
    line INTEGER NOT NULL,  -- of a JSONL file; otherwise 0
    name TEXT NOT NULL,
    stamp TEXT,  -- the file as it was last seen; null if it is gone
    read_stamp TEXT,  -- the file as it was last read
    digest TEXT,  -- of the content that was read
    error TEXT,
    model TEXT,  -- what made the suggestions
    ordinal INTEGER,  -- in the order of first approval
    revision INTEGER NOT NULL DEFAULT 0,
    -- The queue's row, which follows from the rest.
    status TEXT NOT NULL DEFAULT 'waiting',
    doubt REAL NOT NULL DEFAULT 0,
    flagged INTEGER NOT NULL DEFAULT 0,
    flags TEXT NOT NULL DEFAULT '',
    search TEXT NOT NULL DEFAULT '',
    cells TEXT NOT NULL DEFAULT '{{}}',
    UNIQUE (path, line)
);
CREATE INDEX by_digest ON documents (digest);
CREATE INDEX by_ordinal ON documents (ordinal);
CREATE INDEX unread ON documents (id) WHERE stamp IS NOT read_stamp;
CREATE INDEX for_the_queue ON documents (status, model, doubt, name, flagged, flags, error);

CREATE TABLE contents (
    id INTEGER PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    record TEXT NOT NULL,  -- with the model's suggestions
    text TEXT NOT NULL
);

-- What people did. A document that has any of it cannot be deleted.
CREATE TABLE work (id INTEGER PRIMARY KEY REFERENCES documents, work TEXT NOT NULL);
CREATE TABLE edits (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    id INTEGER NOT NULL REFERENCES work,
    earlier TEXT NOT NULL  -- what undo puts back
);
CREATE INDEX by_document ON edits (id);

-- A document that the model has yet to read is not ready for review.
CREATE VIEW queue AS SELECT id, name, error, doubt, flagged, flags, search, cells,
    CASE WHEN status = 'review' AND model IS NULL
        AND EXISTS (SELECT 1 FROM settings WHERE name = 'model')
    THEN 'waiting' ELSE status END AS status
FROM documents;
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class Database:
    """Threads write in turn, on one connection. Reading takes another, and so holds up no edit."""

    def __init__(self, path: Path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.path = path
        self.n_writes = 0
        self._turn = threading.Lock()
        self._writing_thread: int | None = None
        self._readers: list[sqlite3.Connection] = []
        try:
            self._writer = self._connect()
            (version,) = self._writer.execute("PRAGMA user_version").fetchone()
            if version > FORMAT:
                raise SpanieError(
                    f"{path} has format {version}, and this version reads format {FORMAT}. "
                    "Upgrade spacy-spanie."
                )
            self._writer.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")
            if not version:
                self._writer.executescript(TABLES)
        except sqlite3.Error as error:
            raise SpanieError(f"The desk's store {path} cannot be opened: {error}") from None

    def close(self) -> None:
        with self._turn:
            while self._readers:
                self._readers.pop().close()
            self._writer.close()

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        """A statement that changes anything belongs inside `writing`."""
        if self._writing_thread == threading.get_ident():
            return self._writer.execute(sql, values).fetchall()
        try:
            reader = self._readers.pop()
        except IndexError:
            reader = self._connect()
        try:
            return reader.execute(sql, values).fetchall()
        finally:
            self._readers.append(reader)

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.run(sql, *values)), None)

    @contextmanager
    def writing(self, *, durably: bool = False) -> Iterator[None]:
        """A transaction. A durable one outlasts a power cut too, and costs a wait for the disk."""
        with self._turn:
            self._writer.execute(f"PRAGMA synchronous = {'FULL' if durably else 'NORMAL'}")
            self._writer.execute("BEGIN IMMEDIATE")
            self._writing_thread = threading.get_ident()
            try:
                with self._writer:
                    yield
            finally:
                self._writing_thread = None
                self.n_writes += 1

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set(self, **settings: object) -> None:
        with self.writing(durably=True):
            for name, value in settings.items():
                self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))

    def _connect(self) -> sqlite3.Connection:
        connection = sqlite3.connect(self.path, isolation_level=None, check_same_thread=False)
        connection.row_factory = sqlite3.Row
        return connection
