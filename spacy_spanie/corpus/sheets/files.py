"""The files that a sheet's cells name."""

import os
import re
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from ...documents.folders import find_files
from ...documents.formats import READERS
from ...text import fold

_LINE = re.compile(r"(?<=\.jsonl):(\d+)$", re.IGNORECASE)


class Name(NamedTuple):
    """What a cell says, without case and width. `line` is that of a JSONL file."""

    folders: tuple[str, ...]
    file: str
    line: int | None

    @property
    def has_extension(self) -> bool:
        return self.file.endswith((*READERS, ".jsonl"))


def parse_name(cell: str) -> Name:
    path, *line = _LINE.split(fold(cell).casefold())
    *folders, file = re.split(r"[/\\]", path)
    named = tuple(folder for folder in folders if folder not in ("", ".", ".."))
    return Name(named, file, int(line[0]) if line else None)


class FileIndex:
    """A folder's files by name. A cell may leave out the extension and the outer folders."""

    def __init__(self, folder: Path):
        self.folder = folder
        self._by_path: dict[tuple[str, ...], list[Path]] = {}  # within the folder
        self._by_end: dict[tuple[str, ...], list[Path]] = {}  # of the absolute path
        above = parse_name(f"{os.path.abspath(folder)}/").folders  # noqa: PTH100
        others: list[Path] = []  # in no known format, which reading them will report
        for file in chain(find_files([folder], others.append), others):
            name, stem = parse_name(file.relative_to(folder).as_posix()), parse_name(file.stem).file
            for key in {name.file, stem, _as_number(stem)} if name.has_extension else {name.file}:
                self._by_path.setdefault((*name.folders, key), []).append(file)
                for end in _ends((*above, *name.folders, key)):
                    self._by_end.setdefault(end, []).append(file)

    def has_name(self, cell: str) -> bool:
        return (parse_name(cell).file,) in self._by_end

    def find(self, cell: str) -> list[Path]:
        """The files whose path ends as the cell does. Of several, the closest in spelling."""
        folders, name, _ = parse_name(cell)
        found = self._by_path.get((*folders, name)) or self._by_end.get((*folders, name), [])
        return [file for file in found if cell.endswith((file.name, file.stem))] or list(found)

    def find_moved(self, cell: str) -> list[Path]:
        """The files that the cell names by their path in a folder that has since been moved."""
        folders, name, _ = parse_name(cell)
        return list(next(filter(None, map(self._by_path.get, _ends((*folders, name)))), []))


def _as_number(stem: str) -> str:
    """A spreadsheet turns 007 into 7."""
    return stem.lstrip("0") or "0" if stem.isdecimal() else stem


def _ends(path: tuple[str, ...]) -> list[tuple[str, ...]]:
    return [path[i:] for i in range(len(path))]
