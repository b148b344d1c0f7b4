"""The files that a sheet's cells name."""

import os
import re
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
        self._above = parse_name(f"{os.path.abspath(folder)}/").folders  # noqa: PTH100
        self._files: dict[str, list[Path]] = {}
        others: list[Path] = []  # in no known format, which reading them will report
        for file in find_files([folder], others.append):
            stem = parse_name(file.stem).file
            for key in {parse_name(file.name).file, stem, _as_number(stem)}:
                self._files.setdefault(key, []).append(file)
        for file in others:
            self._files.setdefault(parse_name(file.name).file, []).append(file)

    def has_name(self, cell: str) -> bool:
        return parse_name(cell).file in self._files

    def find(self, cell: str) -> list[Path]:
        """The files whose path ends as the cell does. Of several, the closest in spelling."""
        name = parse_name(cell)
        found = [
            file
            for file in self._files.get(name.file, ())
            if _ends_with(self._above + self._folders(file), name.folders)
        ]
        found = [file for file in found if self._folders(file) == name.folders] or found
        return [file for file in found if cell.endswith((file.name, file.stem))] or found

    def find_moved(self, cell: str) -> list[Path]:
        """The files that the cell names by their path in a folder that has since been moved."""
        name = parse_name(cell)
        depths = {
            file: len(folders)
            for file in self._files.get(name.file, ())
            if _ends_with(name.folders, folders := self._folders(file))
        }
        return [file for file, depth in depths.items() if depth == max(depths.values())]

    def _folders(self, file: Path) -> tuple[str, ...]:
        return parse_name(file.relative_to(self.folder).as_posix()).folders


def _as_number(stem: str) -> str:
    """A spreadsheet turns 007 into 7."""
    return stem.lstrip("0") or "0" if stem.isdecimal() else stem


def _ends_with(folders: tuple[str, ...], end: tuple[str, ...]) -> bool:
    return folders[max(0, len(folders) - len(end)) :] == end
