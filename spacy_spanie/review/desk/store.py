"""The documents at a desk, and what people and the model have made of them."""

import json
from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

from ...errors import SpanieError
from ...records.record import Place
from ...schema import Schema
from ...values.reading import Value
from .case import Case, Entered, Work
from .database import Database
from .queue import summarise


class ConflictError(SpanieError):
    """What an edit was based on has changed since."""


class UnknownDocumentError(SpanieError):
    """The desk has no such document, or no longer has it."""


class Change(NamedTuple):
    base: int  # the version of the cell that the person saw
    values: list[Value]
    spans: list[Place]


class Store:
    """Only `edit` and `undo` write what people entered."""

    def __init__(self, db: Database, schema: Schema):
        self.db = db
        self.schema = schema

    def case(self, id_: int) -> Case:
        rows = self.db.run(
            "SELECT name, digest, revision, stamp, record, text, work,"
            " (SELECT max(number) FROM edits WHERE edits.id = documents.id) AS last_edit"
            " FROM documents LEFT JOIN contents USING (id) LEFT JOIN work USING (id) WHERE id = ?",
            id_,
        )
        if not rows:
            raise UnknownDocumentError("This document is no longer at the desk.")
        (row,) = rows
        return Case(
            id=id_,
            name=row["name"],
            schema=self.schema,
            digest=row["digest"],
            text=row["text"] or "",
            suggested=json.loads(row["record"] or "{}"),
            work=json.loads(row["work"]) if row["work"] else Work(cells={}, approved=False),
            revision=row["revision"],
            last_edit=row["last_edit"] or 0,
            is_missing=row["stamp"] is None,
        )

    def cases(self, condition: str = "TRUE", order: str = "name") -> Iterator[Case]:
        for (id_,) in self.db.run(f"SELECT id FROM documents WHERE {condition} ORDER BY {order}"):
            with suppress(UnknownDocumentError):  # its file has just been taken away
                yield self.case(id_)

    def edit(self, id_: int, digest: str, changes: dict[str, Change], approved: bool) -> Case:
        """Set some cells and the approval, all or none. It is on disk when this returns."""
        with self.db.writing(durably=True):
            case = self.case(id_)
            if digest != case.digest:
                raise ConflictError("The file has changed.")
            entered = case.work["cells"]
            news = {key: c for key, c in changes.items() if not _is_stored(case, key, c)}
            for key, change in news.items():
                if change.base != (entered[key]["version"] if key in entered else 0):
                    raise ConflictError(f"Someone else has changed {key}.")
            if approved and any(not c.is_checked for k, c in case.cells.items() if k not in news):
                raise ConflictError("The fields have changed.")
            if changes and not news and not approved:  # sent again, or entered twice alike
                return case
            if not news and approved == case.work["approved"]:
                return case
            earlier = {
                "cells": {k: entered.get(k) for k in news},
                "approved": case.work["approved"],
            }
            self.db.run("INSERT OR IGNORE INTO work VALUES (?, ?)", id_, json.dumps(case.work))
            number = self.db.value(
                "INSERT INTO edits (id, earlier) VALUES (?, ?) RETURNING number",
                id_,
                json.dumps(earlier),
            )
            types = {field.key: field.type for field in case.schema.fields}
            cells = {
                key: Entered(
                    values=values, spans=spans, type=types[key], digest=digest, version=number
                )
                for key, (_, values, spans) in news.items()
            }
            return self._set_work(id_, Work(cells=entered | cells, approved=approved))

    def undo(self, id_: int, number: int) -> Case:
        """Take back an edit, if it is the document's latest."""
        with self.db.writing(durably=True):
            case = self.case(id_)
            if not number or number != case.last_edit:
                raise ConflictError("The document has been edited since.")
            earlier = json.loads(
                self.db.value("DELETE FROM edits WHERE number = ? RETURNING earlier", number)
            )
            cells = {k: cell for k, cell in (case.work["cells"] | earlier["cells"]).items() if cell}
            return self._set_work(id_, Work(cells=cells, approved=earlier["approved"]))

    def suggest(self, case: Case, model: str, record: dict[str, Any]) -> None:
        """Keep the model's record, unless the file was read again in the meantime."""
        with self.db.writing():
            if self.db.value("SELECT digest FROM documents WHERE id = ?", case.id) != case.digest:
                return
            self.db.run("UPDATE documents SET model = ? WHERE id = ?", model, case.id)
            if (suggested := json.dumps(case.suggested | record)) != json.dumps(case.suggested):
                self.db.run("UPDATE contents SET record = ? WHERE id = ?", suggested, case.id)
                self.revise(case.id)

    def summarise_all(self) -> None:
        """Bring the queue's rows in line with the schema, if they are not."""
        if self.db.setting("schema") != (schema := self.schema.to_dict()):
            for (id_,) in self.db.run("SELECT id FROM documents"):
                with self.db.writing(), suppress(UnknownDocumentError):
                    summarise(self.db, self.case(id_))
            self.db.set(schema=schema)

    def revise(self, id_: int) -> Case:
        """After each change to a document, within its transaction."""
        self.db.run("UPDATE documents SET revision = revision + 1 WHERE id = ?", id_)
        summarise(self.db, case := self.case(id_))
        return case

    def _set_work(self, id_: int, work: Work) -> Case:
        self.db.run("UPDATE work SET work = ? WHERE id = ?", json.dumps(work), id_)
        if work["approved"]:
            self.db.run(
                "UPDATE documents SET ordinal = (SELECT ifnull(max(ordinal), 0) + 1 FROM documents)"
                " WHERE id = ? AND ordinal IS NULL",
                id_,
            )
        return self.revise(id_)


def _is_stored(case: Case, key: str, change: Change) -> bool:
    """Checked already, with these values. Other places count only from one who saw the cell."""
    if not case.cells[key].is_checked or case.work["cells"][key]["values"] != change.values:
        return False
    entered = case.work["cells"][key]
    ours, theirs = (
        {(s["start"], s["end"]) for s in each} for each in (entered["spans"], change.spans)
    )
    return ours == theirs or change.base != entered["version"]
