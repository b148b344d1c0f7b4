"""Reading many files, and keeping what was read, so that a scan is recognised once."""

import hashlib
import json
import os
import tempfile
import zipfile
import zlib
from collections import deque
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from ..errors import SpanieError
from .alphabet import in_language
from .document import Document
from .sandbox import Sandbox
from .sources import Source

READER_VERSION = 5  # goes up whenever a reader's result changes


def read_all(
    paths: Sequence[Path], lang: str | None, cache: Path | None
) -> Iterator[Document | SpanieError]:
    """Each file's document or error, in order, a file to a core.

    The folder `cache` keeps the documents by their files' content, for every language.
    """
    sandbox = Sandbox()

    def read(path: Path) -> Document | SpanieError:
        try:
            return in_language(_read(path, sandbox, cache), lang)
        except SpanieError as error:
            return error

    n_cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    pool = ThreadPoolExecutor(n_cores)
    pending: deque[Future[Document | SpanieError]] = deque()
    try:
        for path in paths:
            pending.append(pool.submit(read, path))
            if len(pending) > 8 * (n_cores or 1):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        sandbox.interrupt()
        pool.shutdown()
        sandbox.close()


def _read(path: Path, sandbox: Sandbox, cache: Path | None) -> Document:
    data = Source(path.name, path).read_bytes()
    source = Source(path.name, data)
    if cache is None:
        return source.read(sandbox)
    entry = cache / f"{hashlib.sha256(data).hexdigest()}{path.suffix.lower()}.{READER_VERSION}.npz"
    with suppress(OSError, ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error):
        return _load(entry)
    document = source.read(sandbox)
    with suppress(OSError):  # on a full or read-only disk, the file is only read again
        _save(entry, document)
    return document


def _load(entry: Path) -> Document:
    with np.load(entry, allow_pickle=False) as file:
        arrays = dict(file)
    return Document(**json.loads(arrays.pop("json").tobytes()), **arrays)


def _save(entry: Path, document: Document) -> None:
    arrays: dict[str, Any] = {k: v for k, v in vars(document).items() if isinstance(v, np.ndarray)}
    rest = {key: value for key, value in vars(document).items() if key not in arrays}
    arrays["json"] = np.frombuffer(json.dumps(rest).encode(), np.uint8)
    entry.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=entry.parent) as folder:
        np.savez_compressed(draft := Path(folder, entry.name), **arrays)
        draft.replace(entry)
