"""Training in a process of its own, and letting the new model take over if it is no worse."""

import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...errors import SpanieError
from ...review.desk.database import Database
from ...review.desk.lessons import count_needed
from ...review.desk.queue import count_by_status
from .model import work_in_background

RUN, MODELS = Path("desk", "training"), Path("desk", "models")  # in a project
PROGRESS, RESULT, LOG = "progress.json", "result.json", "log.txt"  # in the run's folder


class Trainer:
    def __init__(self, project: Path, db: Database, on_adoption: Callable[[], None]):
        self.project, self.db, self.on_adoption = project, db, on_adoption
        self.folder = project / RUN
        self._lock = threading.Lock()
        self._child: subprocess.Popen | None = None
        self._waiter: threading.Thread | None = None
        self._progress: dict[str, Any] = {}

    def start(self, model: str | None) -> None:
        with self._lock:
            if self._child:
                return
            if needed := count_needed(self.db):
                raise SpanieError(f"Approve {needed} more documents before training.")
            approved = count_by_status(self.db).get("approved", 0)
            shutil.rmtree(self.folder, ignore_errors=True)
            self.folder.mkdir(parents=True, exist_ok=True)
            arguments = [self.project, self.folder, *filter(None, [model])]
            with (self.folder / LOG).open("wb") as log:
                self._progress = {"stage": "preparing"}
                self._child = subprocess.Popen(
                    [sys.executable, "-P", "-m", __name__, *map(str, arguments)],
                    stdin=subprocess.PIPE,  # it ends when this closes
                    stdout=log,
                    stderr=log,
                    start_new_session=True,
                )
            self._waiter = threading.Thread(
                target=self._wait, args=[self._child, approved], daemon=True
            )
            self._waiter.start()

    def stop(self) -> None:
        with self._lock:
            child, waiter = self._child, self._waiter
        if child and child.stdin and waiter:
            child.stdin.close()
            waiter.join()

    def progress(self) -> dict[str, Any] | None:
        if not self._child:
            return None
        with suppress(OSError, ValueError):  # not there yet, or half written
            written = json.loads((self.folder / PROGRESS).read_bytes())
            self._progress = {"stage": "training"} | written
        return self._progress

    def _wait(self, child: subprocess.Popen, approved: int) -> None:
        assert child.stdin
        child.wait()
        number = (self.db.setting("outcome") or {"number": 0})["number"] + 1
        try:
            outcome = {"result": "stopped"} if child.stdin.closed else self._conclude(number)
        except OSError, ValueError:
            outcome = {"result": "failed", "error": f"See {self.folder / LOG}."}
        try:
            self.db.set(outcome=outcome | {"number": number, "approved": approved})
        finally:
            child.stdin.close()
            self._child = None

    def _conclude(self, number: int) -> dict[str, Any]:
        result = json.loads((self.folder / RESULT).read_bytes())
        if "error" in result:
            return result | {"result": "failed"}
        if result["before"] is not None and result["after"] < result["before"]:
            return result | {"result": "rejected"}
        earlier, new = self.db.setting("model"), MODELS / str(number)
        shutil.rmtree(self.project / new, ignore_errors=True)
        (self.project / MODELS).mkdir(exist_ok=True)
        (self.folder / "model-best").rename(self.project / new)
        self.db.set(model=new.as_posix())
        self.on_adoption()
        kept = self.project / new, self.project / (earlier or "")  # to go back to
        for folder in (self.project / MODELS).iterdir():
            if folder.name.isdecimal() and folder not in kept:
                shutil.rmtree(folder, ignore_errors=True)
        return result | {"result": "adopted"}


def _end_with_children() -> None:
    if hasattr(os, "killpg"):
        os.killpg(0, signal.SIGKILL)  # this process leads its own group
    os._exit(1)


def _main(project: str, folder: str, model: str | None = None) -> None:
    work_in_background(lambda: os.read(sys.stdin.fileno(), 1), _end_with_children)
    from ...training.teach import teach

    try:
        result = teach(Path(project), Path(folder), model, Path(folder, PROGRESS))
    except SpanieError as error:
        result = {"error": str(error)}
    Path(folder, RESULT).write_text(json.dumps(result), "utf-8")


if __name__ == "__main__":
    _main(*sys.argv[1:])
