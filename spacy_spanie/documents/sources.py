"""Where a document comes from. A JSONL file holds one a line."""

import io
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from ..errors import SpanieError
from ..text import decode
from . import limits
from .alphabet import in_language
from .document import Document
from .formats import checked, read_content
from .sandbox import Sandbox

PLAIN = (".txt", ".md")  # no library parses these, so they need no sandbox


@dataclass(frozen=True)
class Source:
    """A file on disk, an uploaded file's bytes, a line of JSONL, or a bare text."""

    name: str
    content: Path | bytes | str | SpanieError
    id: object = None  # a JSONL line's own

    def read(self, sandbox: Sandbox, lang: str | None = None) -> Document:
        """`lang` is the language that a scan is expected in."""
        if isinstance(self.content, SpanieError):
            raise self.content
        if isinstance(self.content, str):
            return checked(Document(self.content))
        if self.name.lower().endswith(PLAIN):
            return read_content(self.name, self.read_bytes())
        return in_language(sandbox.run(read_content, self.name, self.read_bytes()), lang)

    def read_bytes(self) -> bytes:
        if isinstance(self.content, bytes):
            return self.content
        assert isinstance(self.content, Path)
        return _read_file(self.content)


def read_document(path: str | Path, *, lang: str | None = None) -> Document:
    """What `extract` reads from a file. `lang` is the language that a scan is expected in."""
    sandbox = Sandbox()
    try:
        return Source(str(path), Path(path)).read(sandbox, lang)
    finally:
        sandbox.close()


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
    item = item if isinstance(item, dict) else {}
    if not isinstance(item.get("text"), str):
        return Source(name, SpanieError('the line needs a string under "text"'), item.get("id"))
    return Source(name, item["text"], item.get("id"))
