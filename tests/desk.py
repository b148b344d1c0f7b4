"""A running desk, and a client that edits as the page does."""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from unittest.mock import patch

from spacy_spanie.server.desk.app import create_desk
from spacy_spanie.server.desk.model import ModelProcess
from spacy_spanie.server.desk.workspace import Workspace

from .serving import serving

FIELDS = [
    {"label": "Customer", "many": False},
    {"label": "Day", "type": "date", "many": False},
    {"label": "Total", "type": "money", "many": False, "required": True},
    {"label": "Phone", "type": "phone"},
]


def order(number):
    return (
        f"Order {number} 𠮷 <img src=x onerror=alert(1)>\nCustomer: Acme{number} Ltd\n"
        f"Day: March {number + 1}, 2020\nTotal ${number + 1}00.50\nCall 03-1234-5678 or 03-8765-4321\n"
    )


def until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.03)
    return result


class Client:
    def __init__(self, http):
        self.http, self.url = http, str(http.base_url)

    def get(self, path, **query):
        return self.http.get(f"/api/{path}", params=query).raise_for_status().json()

    def set_fields(self, fields, lang="en", **settings):
        body = {"schema": {"fields": fields, **settings}, "lang": lang}
        base = self.get("state")["schema_version"]
        self.http.put("/api/schema", json=body | {"base": base}).raise_for_status()

    def wait_for(self, **counts):
        """Until the documents have these statuses, and the model has read them."""
        until(lambda: (s := self.get("state"))["counts"] == counts and not s["refreshing"])

    def rows(self, **query):
        return {row["name"]: row for row in self.get("queue", **query)["rows"]}

    def view(self, name):
        return self.get(f"documents/{self.rows(limit=1000)[name]['id']}")

    def values(self, name):
        return {k: [i["value"] for i in c["items"]] for k, c in self.view(name)["cells"].items()}

    def send(self, view, approved=False, **values):
        """An approval also holds the other cells, as they are in `view`."""
        cells = {}
        for key, cell in view["cells"].items():
            if key in values:
                cells[key] = {
                    "base": cell["version"],
                    "values": [{"value": v} for v in values[key]],
                }
            elif approved:
                items = [
                    {"value": i["value"], "ranges": [[p["start"], p["end"]] for p in i["places"]]}
                    for i in cell["items"]
                ]
                cells[key] = {"base": cell["version"], "values": items}
        edit = {"digest": view["digest"], "cells": cells, "approved": approved}
        return self.http.post(f"/api/documents/{view['id']}/edits", json=edit)

    def edit(self, name, approved=False, **values):
        return self.send(self.view(name), approved, **values).raise_for_status().json()


@contextmanager
def running(project, documents, model=None):
    """In this process. The model gets a thread, which spares importing PyTorch again."""
    with patch.object(ModelProcess, "_start", lambda _: ThreadPoolExecutor(1)):
        workspace = Workspace(project, documents, model and str(model))
    with serving(create_desk(workspace)) as http:
        client = Client(http)
        client.workspace, client.project, client.documents = workspace, project, documents
        yield client


@contextmanager
def orders_desk(folder, count=3):
    """From nothing, with `FIELDS`."""
    (documents := folder / "documents").mkdir()
    for number in range(count):
        (documents / f"{number}.txt").write_text(order(number), "utf-8")
    with running(folder / "project", documents) as desk:
        desk.set_fields(FIELDS)
        desk.wait_for(review=count)
        yield desk


@contextmanager
def command(project, documents, *options):
    """`spanie review` itself. Gives its process and its address."""
    words = [sys.executable, "-m", "spacy_spanie", "review", project, "--documents", documents]
    with subprocess.Popen([*words, *map(str, options)], stdout=subprocess.PIPE, text=True) as child:
        try:
            yield child, next(w for w in child.stdout.readline().split() if w.startswith("http"))
        finally:
            child.terminate()
