"""The documents in some files and folders. A JSONL file holds one a line."""

import io
import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import SpanieError
from ..text import decode
from . import limits
from .document import Document
from .formats import READERS, checked, read_document
from .sandbox import Sandbox

PLAIN = (".txt", ".md")  # no library parses these, so they need no sandbox


@dataclass(frozen=True)
class Source:
    """A file on disk, an uploaded file's bytes, a line of JSONL, or a bare text."""

    name: str
    content: Path | bytes | str | SpanieError
    id: object = None  # a JSONL line's own

    def read(self, sandbox: Sandbox) -> Document:
        if isinstance(self.content, SpanieError):
            raise self.content
        if isinstance(self.content, str):
            return checked(Document(self.content))
        if self.name.lower().endswith(PLAIN):
            return read_document(self.name, self.read_bytes())
        return sandbox.run(read_document, self.name, self.read_bytes())

    def read_bytes(self) -> bytes:
        if isinstance(self.content, bytes):
            return self.content
        assert isinstance(self.content, Path)
        return _read_file(self.content)


def find_sources(
    paths: Iterable[str | Path], on_skip: Callable[[Path], object] = lambda _: None
) -> Iterator[Source]:
    for path in find_files(paths, on_skip):
        yield from sources_in(path)


def find_files(paths: Iterable[str | Path], on_skip: Callable[[Path], object]) -> Iterator[Path]:
    """Each file once. Folders are walked in order, without hidden files and Office's locks."""
    seen = set()
    for path in map(Path, paths):
        for file in _walk(path, on_skip) if path.is_dir() else [path]:
            if (name := str(file.absolute())) not in seen:
                seen.add(name)
                yield file


def sources_in(path: Path) -> Iterator[Source]:
    name = str(path).encode(errors="backslashreplace").decode()  # a name may be in any encoding
    if path.suffix.lower() != ".jsonl":
        yield Source(name, path)
        return
    try:
        text = decode(_read_file(path))
        if not text.strip():
            raise SpanieError("the file is empty")
    except SpanieError as error:
        yield Source(name, error)
        return
    for number, line in enumerate(io.StringIO(text, newline=None), start=1):
        if line.strip():
            yield _parse_line(f"{name}:{number}", line)


def _walk(folder: Path, on_skip: Callable[[Path], object]) -> Iterator[Path]:
    for path in sorted(folder.iterdir()):
        if path.name.startswith((".", "~$")):
            continue
        if path.is_dir() and not path.is_symlink():
            yield from _walk(path, on_skip)
        elif path.suffix.lower() in (*READERS, ".jsonl"):
            yield path
        else:
            on_skip(path)


def _read_file(path: Path) -> bytes:
    try:
        limits.check(path.stat().st_size, limits.MAX_BYTES, "bytes")
        if not path.is_file():
            raise SpanieError("this is not a regular file")
        return path.read_bytes()
    except OSError as error:
        raise SpanieError(f"the file cannot be opened: {error.strerror}") from None


def _parse_line(name: str, line: str) -> Source:
    try:
        item = json.loads(line)
    except (ValueError, RecursionError) as error:
        return Source(name, SpanieError(f"the line is not JSON: {error}"))
    if not isinstance(item, dict) or not isinstance(item.get("text"), str):
        return Source(name, SpanieError('the line needs a string under "text"'))
    return Source(name, item["text"], item.get("id"))
