"""The documents in some files and folders."""

import os
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..errors import SpanieError
from .formats import READERS
from .receipts import is_earlier_output
from .sources import Source, sources_in

OnSkip = Callable[[Path], object]


class Input(NamedTuple):
    """A file, or a folder that could not be listed."""

    path: Path
    error: SpanieError | None = None

    def sources(self) -> Iterator[Source]:
        if self.error:
            return iter([Source(next(sources_in(self.path)).name, self.error)])
        return sources_in(self.path)


def find_sources(paths: Iterable[str | Path], on_skip: OnSkip = lambda _: None) -> Iterator[Source]:
    for found in find_inputs(paths, on_skip):
        yield from found.sources()


def find_files(paths: Iterable[str | Path], on_skip: OnSkip) -> Iterator[Path]:
    """The files alone. A folder that cannot be listed counts as skipped."""
    for path, error in find_inputs(paths, on_skip):
        if error:
            on_skip(path)
        else:
            yield path


def find_inputs(paths: Iterable[str | Path], on_skip: OnSkip) -> Iterator[Input]:
    """Each once and in order. `on_skip` gets other formats and this product's own outputs."""
    seen = set()
    for path in map(Path, paths):
        for found in _walk(path, on_skip) if _is_folder(path) else [Input(path)]:
            if (name := str(found.path.absolute())) not in seen:
                seen.add(name)
                yield found


def _walk(root: Path, on_skip: OnSkip) -> Iterator[Input]:
    real_root, walked, stack = root.resolve(), set(), [root]
    while stack:
        path = stack.pop()
        if _is_folder(path):
            real = path.resolve()
            if real in walked or (path is not root and _leads_back(path, real, real_root)):
                continue
            walked.add(real)
            try:
                children = [child for child in path.iterdir() if not _is_hidden(child.name)]
            except OSError as error:
                yield Input(path, SpanieError(f"the folder cannot be opened: {error.strerror}"))
            else:
                stack += sorted(children, reverse=True)
        elif path.suffix.lower() in (*READERS, ".jsonl") and not is_earlier_output(path):
            yield Input(path)
        elif not path.suffix and not os.path.exists(path):  # noqa: PTH110
            yield Input(path, SpanieError("it cannot be reached: a broken link, or no permission"))
        else:
            on_skip(path)


def _is_folder(path: Path) -> bool:
    return os.path.isdir(path)  # noqa: PTH112  Path's own raises where it may not look


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # the second are Office's locks


def _leads_back(path: Path, real: Path, real_root: Path) -> bool:
    """Whether it links to a folder above, or to one that is walked under its own name."""
    parent = path.parent.resolve()
    if real == parent / path.name:
        return False
    if parent.is_relative_to(real) or real_root.is_relative_to(real):
        return True
    is_inside = real.is_relative_to(real_root)
    return is_inside and not any(map(_is_hidden, real.relative_to(real_root).parts))
