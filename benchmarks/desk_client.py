"""Driving the review desk's API as its page does."""

import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import httpx

Json = dict[str, Any]


def until(condition: Callable[[], object], seconds: float = 1200) -> None:
    deadline, pause = time.monotonic() + seconds, 0.02
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError
        time.sleep(pause := min(1, 1.2 * pause))


class Client:
    def __init__(self, http: httpx.Client):
        self.http, self.url = http, str(http.base_url).rstrip("/")

    def get(self, path: str, **query: Any) -> Any:
        return self.http.get(f"/api/{path}", params=query).raise_for_status().json()

    def post(self, path: str, **body: Any) -> Any:
        return self.http.post(f"/api/{path}", json=body).raise_for_status().json()

    def set_fields(self, fields: list[Json], lang: str = "en", **settings: str) -> None:
        body = {"schema": {"fields": fields, **settings}, "lang": lang}
        base = self.get("state")["schema_version"]
        self.http.put("/api/schema", json=body | {"base": base}).raise_for_status()

    def wait_for(self, seconds: float = 90, **counts: int) -> None:
        """Until the documents have these statuses, and the model has read them."""
        until(lambda: (s := self.get("state"))["counts"] == counts and not s["refreshing"], seconds)

    def train(self) -> Json:
        """The outcome."""
        self.post("training")
        until(lambda: not self.get("state")["training"])
        return self.get("state")["outcome"]

    def rows(self, **query: Any) -> dict[str, Json]:
        return {row["name"]: row for row in self.get("queue", **query)["rows"]}

    def view(self, name: str) -> Json:
        return self.get(f"documents/{self.rows(search=name)[name]['id']}")

    def values(self, name: str) -> dict[str, list]:
        cells = self.view(name)["cells"]
        return {key: [item["value"] for item in cell["items"]] for key, cell in cells.items()}

    def send(self, view: Json, approved: bool = False, **values: list) -> httpx.Response:
        """Set cells to values or to items. An approval also holds the others, as in `view`."""
        cells = {
            key: {
                "base": cell["version"],
                "values": list(map(_placed, values.get(key, cell["items"]))),
            }
            for key, cell in view["cells"].items()
            if approved or key in values
        }
        edit = {"digest": view["digest"], "cells": cells, "approved": approved}
        return self.http.post(f"/api/documents/{view['id']}/edits", json=edit)

    def edit(self, name: str, approved: bool = False, **values: list) -> Json:
        return self.send(self.view(name), approved, **values).raise_for_status().json()


def _placed(item: Any) -> Json:
    if not isinstance(item, dict):
        return {"value": item}
    return {"value": item["value"], "ranges": [[p["start"], p["end"]] for p in item["places"]]}


@contextmanager
def command(
    project: Path, documents: Path, *options: str, port: int = 0
) -> Iterator[tuple[subprocess.Popen, Client]]:
    """Run `spanie review`."""
    words = ["-m", "spacy_spanie", "review", project, "--documents", documents, "--port", port]
    arguments = [sys.executable, *map(str, words), *options]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True) as process:
        try:
            assert process.stdout
            url = next(word for word in process.stdout.readline().split() if "://" in word)
            with httpx.Client(base_url=url, timeout=120, trust_env=False) as http:
                yield process, Client(http)
        finally:
            process.terminate()
