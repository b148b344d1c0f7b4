"""An open desk: its project, its store, its model and its background work."""

import hashlib
import os
import re
import sqlite3
import threading
from contextlib import ExitStack, closing
from itertools import count
from pathlib import Path, PureWindowsPath
from typing import Any

from ...documents import limits
from ...documents.formats import READERS
from ...errors import SpanieError
from ...records.writers import drafted
from ...review.desk.database import STORE, Database
from ...review.desk.files import DROPPED, Files
from ...review.desk.lessons import count_needed
from ...review.desk.queue import count_by_status
from ...review.desk.store import ConflictError, Store
from ...schema import Schema, key_for
from ...training.workflow import Workflow
from .chores import Chores
from .model import Model, ModelProcess, describe, start_project
from .shelf import Shelf
from .trainer import Trainer

SUFFIXES = (*READERS, ".jsonl")
CACHE = Path("corpus", "documents")  # the one that the project's `convert` reads through
TRAINED = "training/model-best"  # by the project's workflow


class Workspace:
    """Until the project has fields, it has no store of documents, and reads nothing."""

    def __init__(self, project: Path, documents: Path, model: str | None = None):
        if not documents.is_dir():
            raise SpanieError(f"There is no folder {documents}. Give the documents' folder.")
        self.project, self.documents = project.resolve(), documents
        self.workflow, self.schema_file = Workflow(self.project), self.project / "schema.yml"
        self.chores: Chores | None = None
        self._schema_stamp = 0
        self._lock = threading.RLock()
        self._run = os.urandom(4).hex()
        with ExitStack() as stack:
            self.process = stack.enter_context(closing(ModelProcess()))
            given = self._look_at(model)
            stack.enter_context(closing(_claim(self.project)))
            self.db = stack.enter_context(closing(Database(self.project / STORE)))
            self.trainer = Trainer(self.project, self.db, lambda: self.opened.wake())
            if given:
                self._start_from(*given)
            if self.workflow.exists():
                self._open()
            self._resources = stack.pop_all()

    def close(self) -> None:
        self.trainer.stop()
        if self.chores:
            self.chores.close()
        self._resources.close()

    @property
    def opened(self) -> Chores:
        if not self.chores:
            raise SpanieError("The project has no fields yet.")
        return self.chores

    def model(self) -> Model | None:
        """The one that makes the suggestions."""
        if not (name := self.db.setting("model")):
            return None
        return Model.named(str(self.project / name) if "/" in name else name)

    def state(self, open_id: int) -> dict[str, Any]:
        """See static/desk/types.js."""
        chores = self.chores
        if chores:
            chores.wanted = open_id
        schema = chores.store.schema if chores else None
        return {
            "project": self.project.name,
            "suffixes": ",".join(SUFFIXES),
            "schema": schema and schema.to_dict(),
            "schema_version": _version(schema),
            "changes": f"{self._run} {self.db.n_writes}",
            "training": self.trainer.progress(),  # before its outcome, which ends it
            "outcome": self.db.setting("outcome"),
            "counts": count_by_status(self.db),
            "revision": self.db.value("SELECT revision FROM documents WHERE id = ?", open_id),
            "refreshing": chores.count_stale() if chores else 0,
            "needed": count_needed(self.db),
            "problems": chores.problems if chores else [],
        }

    def set_schema(self, data: dict[str, Any], lang: str, base: str) -> None:
        """A field without a key gets one from its label. The first schema makes the project."""
        for field in data["fields"]:
            field["key"] = field.get("key") or key_for(str(field.get("label", "")))
            if field.get("label") == field["key"]:
                field["label"] = ""
        schema = Schema.from_dict(data)
        with self._lock:
            if self.chores:
                self._follow_schema_file()
            if base != _version(self.chores.store.schema if self.chores else None):
                raise ConflictError("The fields were changed elsewhere. Reload the page.")
            if not self.chores:
                self.process.run(start_project, self.project, schema, lang)
                return self._open()
            with drafted(self.schema_file) as draft:
                schema.save(draft)
            self._schema_stamp = 0
            self._follow_schema_file()

    def add_file(self, name: str, data: bytes) -> None:
        """Keep a dropped file in the project. Another of the same name is never replaced."""
        path = Path(re.sub(r'[\x00-\x1f<>:"|?*]', "_", PureWindowsPath(name).name).lstrip(".~"))
        if path.suffix.lower() not in SUFFIXES:
            raise SpanieError(f"this is not a known format: {', '.join(SUFFIXES)}")
        limits.check(len(data), limits.MAX_BYTES, "bytes")
        stem = path.stem.encode(errors="replace")[:200].decode(errors="ignore")
        with self._lock:
            for number in count(1):
                ending = f" ({number})" * (number > 1) + path.suffix
                target = self.project / DROPPED / (stem + ending)
                if not target.exists():
                    with drafted(target) as draft:
                        draft.write_bytes(data)
                if target.read_bytes() == data:
                    break
        if self.chores:
            self.chores.wake()

    def _look_at(self, model: str | None) -> tuple[str, Schema, str] | None:
        """Check the arguments before anything is written. Gives the model's name and nature."""
        self.workflow.check()
        if model is None:
            return None
        name = model
        if Path(model).is_dir():
            name = self.workflow.path_to(Path(model))
            name, model = name if "/" in name else f"./{name}", str(Path(model).resolve())
        schema, lang = self.process.run(describe, Model.named(model))
        if self.workflow.exists() and not {*schema.keys} & {*Schema.load(self.schema_file).keys}:
            raise SpanieError(f"{model} has none of the fields in {self.schema_file}.")
        return name, schema, lang

    def _start_from(self, name: str, schema: Schema, lang: str) -> None:
        """The same command again keeps what was taught since. Another model takes over."""
        if not self.workflow.exists():
            self.process.run(start_project, self.project, schema, lang)
        is_own = name.startswith(("training/", "desk/"))
        if name != self.db.setting(setting := "given_own_model" if is_own else "given_model"):
            if not is_own:
                self.workflow.start_from(name)
            self.db.set(model=name, **{setting: name})

    def _open(self) -> None:
        self.workflow.include_approved()
        store = Store(self.db, Schema.load(self.schema_file))
        files = Files(store, self.project, self.documents)
        shelf = Shelf(files, self.workflow.variables()["lang"], self.project / CACHE)
        self.chores = Chores(shelf, self.process, self.model, self._tend)

    def _tend(self) -> None:
        """Notice a model that the project's workflow has trained, and an edited schema.yml."""
        if not self.db.setting("model") and (self.project / TRAINED / "meta.json").is_file():
            self.db.set(model=TRAINED)
        if self.chores:
            self._follow_schema_file()

    def _follow_schema_file(self) -> None:
        with self._lock:
            if (stamp := self.schema_file.stat().st_mtime_ns) != self._schema_stamp:
                store = self.opened.store
                store.schema, self._schema_stamp = Schema.load(self.schema_file), stamp
                store.summarise_all()


def _version(schema: Schema | None) -> str:
    return hashlib.sha256(repr(schema).encode()).hexdigest()[:16]


def _claim(project: Path) -> sqlite3.Connection:
    """A lock that ends with this process, on any system."""
    (project / STORE).parent.mkdir(parents=True, exist_ok=True)
    try:
        lock = sqlite3.connect(
            (project / STORE).with_name("lock"), timeout=0, check_same_thread=False
        )
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.OperationalError as error:
        cause = "Another desk has it open" if error.sqlite_errorname == "SQLITE_BUSY" else error
        raise SpanieError(f"{project} cannot be opened. {cause}.") from None
    return lock
