"""The documents in some files and folders."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from .formats import READERS
from .sources import Source, sources_in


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
