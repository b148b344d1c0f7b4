"""The finished part of a batch, kept on disk so that an interrupted run can go on."""

import hashlib
import json
import sqlite3
from pathlib import Path

from ..documents.sources import Source
from ..errors import SpanieError
from ..records.record import Record


class Journal:
    """Holds a record for as long as its document and the model stay the same."""

    def __init__(self, path: Path, model_digest: str):
        self.path = path
        self._model_digest = model_digest
        try:
            self._db = sqlite3.connect(path, timeout=0, isolation_level=None)
            self._db.executescript(
                "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = WAL;"
                "PRAGMA synchronous = NORMAL;"
                "CREATE TABLE IF NOT EXISTS done (source TEXT PRIMARY KEY, stamp, result);"
                "BEGIN EXCLUSIVE; COMMIT;"
            )
        except sqlite3.Error as error:
            raise SpanieError(
                f"Cannot keep progress in {path}: {error}. Is another run writing the same file?"
            ) from None

    def is_done(self, source: Source) -> bool:
        query = "SELECT 1 FROM done WHERE source = ? AND stamp = ?"
        return bool(self._db.execute(query, (source.name, self._stamp(source))).fetchone())

    def put(self, source: Source, record: Record, text: str) -> None:
        """An error record gets no stamp, so the next run tries its document again."""
        stamp = "" if "error" in record else self._stamp(source)
        row = (source.name, stamp, json.dumps([record, text]))
        self._db.execute("REPLACE INTO done VALUES (?, ?, ?)", row)

    def get(self, source: Source) -> tuple[Record, str]:
        query = "SELECT result FROM done WHERE source = ?"
        row = self._db.execute(query, (source.name,)).fetchone()
        if row is None:
            raise SpanieError(f"{source.name} appeared during the run. Run the command again.")
        record, text = json.loads(row[0])
        return record, text

    def close(self) -> None:
        self._db.close()

    def _stamp(self, source: Source) -> str:
        content: object = source.content
        if isinstance(content, Path) and content.is_file():
            content = (content.stat().st_size, content.stat().st_mtime_ns)
        return hashlib.sha256(ascii((self._model_digest, content, source.id)).encode()).hexdigest()
