"""Keeping the store in step with the files: new ones, changed ones, renamed ones and lost ones."""

import hashlib
import json
import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ...documents.cache import READER_VERSION
from ...documents.document import Document
from ...documents.folders import find_inputs
from ...documents.sources import Source, sources_in
from ...errors import SpanieError
from .store import Store

DROPPED = Path("desk", "dropped")  # in a project


class File(NamedTuple):
    """A document's file. `line` is its line if that is JSONL, and otherwise 0."""

    path: Path
    line: int
    stamp: str | None  # differs whenever it must be read again; None if it is gone

    @property
    def is_in_jsonl(self) -> bool:
        return self.path.suffix.lower() == ".jsonl"

    def source(self) -> Source:
        if not self.is_in_jsonl:
            return Source(self.path.name, self.path)
        lost = Source(self.path.name, SpanieError("the file no longer has this line"))
        return _lines(self.path, _stamp(self.path)).get(self.line, lost)

    def content(self) -> bytes:
        """Raises `SpanieError` if it cannot be opened."""
        return _content(self.source())


def digest_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


class Files:
    """The files in `folder`, those that were dropped, and any that people have worked on."""

    def __init__(self, store: Store, project: Path, folder: Path):
        self.store, self.db = store, store.db
        self.project, self.folder = project.resolve(), folder.resolve()
        self.problems: list[str] = []  # folders that cannot be looked into

    def get(self, id_: int) -> File | None:
        rows = self.db.run("SELECT path, line, stamp FROM documents WHERE id = ?", id_)
        return next((File(self._path(path), line, stamp) for path, line, stamp in rows), None)

    def unread(self, limit: int) -> dict[int, File]:
        """Those that were dropped or changed come first."""
        rows = self.db.run(
            "SELECT id, path, line, stamp FROM documents"
            " WHERE stamp IS NOT NULL AND stamp IS NOT read_stamp"
            " ORDER BY digest IS NULL, instr(path, ?) != 1, id LIMIT ?",
            os.fsencode(DROPPED.as_posix()),
            limit,
        )
        return {id_: File(self._path(path), line, stamp) for id_, path, line, stamp in rows}

    def scan(self) -> bool:
        """Note what has come, changed and gone. Returns whether anything has."""
        rows = self.db.run(
            "SELECT path, line, id, name, stamp, work.id NOTNULL AS has_work"
            " FROM documents LEFT JOIN work USING (id)"
        )
        known = {(row["path"], row["line"]): row for row in rows}
        worked_on = {self._path(row["path"]) for row in rows if row["has_work"]}
        found = {(key, line): rest for key, line, *rest in self._walk(worked_on)}
        changed = {
            key: (name, stamp)
            for key, (name, stamp) in found.items()
            if key not in known or (known[key]["name"], known[key]["stamp"]) != (name, stamp)
        }
        gone = [row["id"] for key, row in known.items() if key not in found and row["stamp"]]
        for id_ in gone:
            with self.db.writing():
                if self.db.value("SELECT 1 FROM work WHERE id = ?", id_):
                    self.db.run("UPDATE documents SET stamp = NULL WHERE id = ?", id_)
                    self.store.revise(id_)
                else:
                    self.db.run("DELETE FROM documents WHERE id = ?", id_)
        for key, (name, stamp) in changed.items():
            with self.db.writing():
                id_ = self.db.value(
                    "INSERT INTO documents (path, line, name, stamp) VALUES (?, ?, ?, ?)"
                    " ON CONFLICT (path, line) DO UPDATE"
                    " SET name = excluded.name, stamp = excluded.stamp RETURNING id",
                    *key,
                    name,
                    stamp,
                )
                if key not in known or known[key]["name"] != name or not known[key]["stamp"]:
                    self.store.revise(id_)
        return bool(changed or gone)

    def retry_errors(self) -> None:
        """A file may have been locked, or its reader short of time."""
        with self.db.writing():
            self.db.run("UPDATE documents SET read_stamp = NULL WHERE error NOTNULL")

    def put(self, id_: int, file: File, result: Document | SpanieError) -> None:
        """Keep what was read from a file."""
        source = file.source()
        record: dict[str, Any] = {} if source.id is None else {"id": source.id}
        try:
            digest = digest_of(_content(source))
        except SpanieError as error:  # not being able to open a file is no change to it
            digest, result = self.db.value("SELECT digest FROM documents WHERE id = ?", id_), error
        if isinstance(result, SpanieError):
            text, record["error"] = "", str(result)
        else:
            text, record["warnings"] = result.text, result.warnings
        with self.db.writing():
            if not self.db.run(
                "UPDATE documents SET read_stamp = ? WHERE id = ? RETURNING id", file.stamp, id_
            ):
                return
            case = self.store.case(id_ := self._renamed(id_, digest))
            if digest and digest == case.digest and (text == case.text or not text):
                return
            self.db.run("REPLACE INTO contents VALUES (?, ?, ?)", id_, json.dumps(record), text)
            self.db.run(
                "UPDATE documents SET digest = ?, error = ?, model = NULL WHERE id = ?",
                digest or "unopened",
                record.get("error"),
                id_,
            )
            self.store.revise(id_)

    def _renamed(self, id_: int, digest: str | None) -> int:
        """The work on a lost file goes on with a new one that has the same content."""
        lost = self.db.value("SELECT id FROM documents WHERE digest = ? AND stamp ISNULL", digest)
        if lost in (None, id_) or self.db.value("SELECT 1 FROM work WHERE id = ?", id_):
            return id_
        columns = "path, line, name, stamp, read_stamp"
        (new,) = self.db.run(f"DELETE FROM documents WHERE id = ? RETURNING {columns}", id_)
        self.db.run(f"UPDATE documents SET ({columns}) = (?, ?, ?, ?, ?) WHERE id = ?", *new, lost)
        return self.store.revise(lost).id

    def _walk(self, worked_on: set[Path]) -> Iterator[tuple[bytes, int, str, str]]:
        """Each document's path from the project, its line, its name and its stamp."""
        dropped = self.project / DROPPED
        inputs = list(find_inputs([self.folder, dropped], lambda _: None))
        self.problems = [f"{path}: {error}" for path, error in inputs if error][:5]
        paths: Iterable[Path] = (path for path, error in inputs if not error)
        if self.project.is_relative_to(self.folder):  # the project's own files are no documents
            made = (
                "desk/models",
                "desk/training",
                "corpus",
                "training",
                "metrics",
                "packages",
                "assets",
            )
            skipped = tuple(f"{self.project / name}{os.sep}" for name in made)
            paths = (path for path in paths if not str(path).startswith(skipped))
        for path in dict.fromkeys([*paths, *worked_on]):
            if stamp := _stamp(path):
                key = _relative(path, self.project)
                name = _relative(path, dropped.parent if path.parent == dropped else self.folder)
                is_jsonl = File(path, 0, stamp).is_in_jsonl
                for line, source in (_lines(path, stamp) if is_jsonl else {0: None}).items():
                    full = name.decode(errors="backslashreplace") + f":{line}" * bool(line)
                    own = source and digest_of(ascii((source.content, source.id)).encode())
                    yield key, line, full, own or stamp

    def _path(self, key: bytes) -> Path:
        return Path(os.path.normpath(self.project / os.fsdecode(key)))


def _content(source: Source) -> bytes:
    if isinstance(source.content, SpanieError):
        raise source.content
    if isinstance(source.content, str):
        return source.content.encode(errors="surrogatepass")
    return source.read_bytes()


def _relative(path: Path, start: Path) -> bytes:
    try:
        return os.fsencode(os.path.relpath(path, start).replace(os.sep, "/"))
    except ValueError:  # on another drive
        return os.fsencode(path)


def _stamp(path: Path) -> str | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return f"{status.st_size} {status.st_mtime_ns} {status.st_ctime_ns} {READER_VERSION}"


@lru_cache(maxsize=16)
def _lines(path: Path, stamp: str | None) -> dict[int, Source]:
    """A JSONL file's documents by line. A file that cannot be read has one, at 0."""
    numbers = ((source.name.rpartition(":")[2], source) for source in sources_in(path))
    return {int(number) if number.isdecimal() else 0: source for number, source in numbers}
