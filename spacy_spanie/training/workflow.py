"""A project's project.yml, and the lines that the review desk adds to it."""

import json
import os
import re
from pathlib import Path
from typing import Any

import yaml

from ..errors import SpanieError
from ..records.writers import drafted
from ..text import decode

PROJECT_FILES = ("project.yml", "config.cfg", "schema.yml", "meta.json")
ADD_APPROVED = "python -m spacy_spanie add-approved . corpus"
CONVERT = re.compile(r"^( *- )python -m spacy_spanie convert .*$", re.MULTILINE)
_TRAIN = re.compile(r"^ *- python -m spacy_spanie train (?!.*--start-from).*$", re.MULTILINE)


class Workflow:
    """The file is edited as text, which keeps its comments and its layout."""

    def __init__(self, project: Path):
        self.project, self.path = project, project / "project.yml"

    def exists(self) -> bool:
        return self.path.is_file()

    def check(self) -> None:
        """The folder must hold a whole project, or none of one."""
        missing = [name for name in PROJECT_FILES if not (self.project / name).is_file()]
        if 0 < len(missing) < len(PROJECT_FILES):
            raise SpanieError(
                f"{self.project} is not a project of `spanie init`: it has no {missing[0]}. "
                "Name one that is, or a new folder."
            )
        if not missing and "lang" not in self.variables():
            raise SpanieError(f"{self.path} needs the variable `lang`, such as en or ja.")

    def variables(self) -> dict[str, Any]:
        try:
            return dict(yaml.safe_load(self._read())["vars"])
        except (yaml.YAMLError, LookupError, TypeError) as error:
            raise SpanieError(f"{self.path} has no `vars` that can be read: {error}") from None

    def path_to(self, path: Path) -> str:
        return Path(os.path.relpath(path.resolve(), self.project.resolve())).as_posix()

    def include_approved(self) -> None:
        """Make `convert` add what was approved at the desk to the project's own labels."""
        if "spacy_spanie add-approved" not in (text := self._read()):
            if not CONVERT.search(text):
                raise SpanieError(
                    f"Add this to the command `convert` in {self.path}: {ADD_APPROVED}"
                )
            self._write(CONVERT.sub(rf"\g<0>\n\1{ADD_APPROVED}", text, count=1))

    def start_from(self, model: str) -> None:
        """Make `fit` begin with this model, so that it keeps what the model knew."""
        text = re.sub(r"(?m)^ +start_from:.*\n", "", self._read())
        text = _TRAIN.sub(r'\g<0> --start-from "${vars.start_from}"', text, count=1)
        line = f"start_from: {json.dumps(model, ensure_ascii=False)}"
        self._write(re.sub(r"(?m)^( +)lang:.*$", lambda m: f"{m[0]}\n{m[1]}{line}", text, count=1))

    def _read(self) -> str:
        return decode(self.path.read_bytes()).replace("\r\n", "\n")

    def _write(self, text: str) -> None:
        with drafted(self.path) as draft:
            draft.write_text(text, "utf-8")
