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
CREATE INDEX by_status ON documents (status, model);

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
    """One connection, which threads take in turn."""

    def __init__(self, path: Path):
        path.parent.mkdir(parents=True, exist_ok=True)
        self.lock = threading.RLock()
        try:
            self._db = sqlite3.connect(path, isolation_level=None, check_same_thread=False)
            self._db.row_factory = sqlite3.Row
            version = self.value("PRAGMA user_version")
            if version > FORMAT:
                raise SpanieError(
                    f"{path} has format {version}, and this version reads format {FORMAT}. "
                    "Upgrade spacy-spanie."
                )
            self._db.executescript("PRAGMA journal_mode = WAL; PRAGMA foreign_keys = ON;")
            if not version:
                self._db.executescript(TABLES)
        except sqlite3.Error as error:
            raise SpanieError(f"The desk's store {path} cannot be opened: {error}") from None

    def close(self) -> None:
        with self.lock:
            self._db.close()

    @property
    def n_changes(self) -> int:
        return self._db.total_changes

    def run(self, sql: str, *values: object) -> list[sqlite3.Row]:
        with self.lock:
            return self._db.execute(sql, values).fetchall()

    def value(self, sql: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        return next((row[0] for row in self.run(sql, *values)), None)

    @contextmanager
    def writing(self, *, durably: bool = False) -> Iterator[None]:
        """A transaction. A durable one outlasts a power cut too, and costs a wait for the disk."""
        with self.lock:
            self.run(f"PRAGMA synchronous = {'FULL' if durably else 'NORMAL'}")
            self.run("BEGIN IMMEDIATE")
            with self._db:
                yield

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set(self, **settings: object) -> None:
        with self.writing(durably=True):
            for name, value in settings.items():
                self.run("REPLACE INTO settings VALUES (?, ?)", name, json.dumps(value))
