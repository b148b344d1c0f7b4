"""The queue: a row for each document, to search, filter and sort."""

import json
from dataclasses import dataclass
from typing import Any

from ...errors import SpanieError
from ...schema import Field
from ...text import fold
from ...values.reading import Value
from .case import Case
from .database import Database

_STATUS_RANK = "instr('changed review error waiting approved', status)"
_BY_DOUBT = f"{_STATUS_RANK}, doubt DESC, name"
_COLUMNS = {"name": "name COLLATE NOCASE", "status": _STATUS_RANK, "flagged": "flagged"}


def summarise(db: Database, case: Case) -> None:
    """Write a document's row."""
    cells, flags, words = {}, set[str](), [case.name]
    has_fields = case.status not in ("waiting", "error")
    for field in case.schema.fields if has_fields else ():
        cell = case.cells[field.key]
        values = cell.entry["values"]
        order = _sort_key(field, values[0]) if values else None
        cells[field.key] = {"values": values, "flags": cell.open_flags, "order": order}
        flags.update(cell.open_flags)
        words += [*map(str, values), *(span["text"] for span in cell.entry["spans"])]
    db.run(
        "UPDATE documents SET status = ?, doubt = ?, flagged = ?, flags = ?, search = ?, cells = ?"
        " WHERE id = ?",
        case.status,
        case.doubt,
        sum(bool(cell["flags"]) for cell in cells.values()),
        f" {' '.join(sorted(flags))} ",
        _searchable("\n".join(dict.fromkeys(words))),
        json.dumps(cells, ensure_ascii=False),
        case.id,
    )


def count_by_status(db: Database) -> dict[str, int]:
    return dict(map(tuple, db.run("SELECT status, count(*) FROM queue GROUP BY status")))


@dataclass(frozen=True)
class Query:
    status: str = ""
    flag: str = ""  # a flag's code, "any" or "none"
    search: str = ""  # words that must all be in the name or the values
    sort: str = ""  # a column, or field:KEY; a minus before it reverses. Default: by doubt

    def page(self, db: Database, offset: int, limit: int) -> dict[str, Any]:
        """Some of the rows that match, and how many do."""
        (condition, values), (order, keys) = self._condition(), self._order()
        ids = f"SELECT id FROM queue WHERE {condition} ORDER BY {order} LIMIT ? OFFSET ?"
        columns = "id, name, status, error, flagged, cells"
        sql = f"SELECT {columns} FROM queue WHERE id IN ({ids}) ORDER BY {order}"
        rows = db.run(sql, *values, *keys, limit, offset, *keys)
        return {
            "rows": [dict(row) | {"cells": json.loads(row["cells"])} for row in rows],
            "total": db.value(f"SELECT count(*) FROM queue WHERE {condition}", *values),
        }

    def ids(self, db: Database) -> dict[str, list[int]]:
        """Of all that match, and of those among them that need a review."""
        (condition, values), (order, keys) = self._condition(), self._order()
        sql = f"SELECT id, status IN ('review', 'changed') FROM queue WHERE {condition}"
        rows = db.run(f"{sql} ORDER BY {order}", *values, *keys)
        return {"all": [row[0] for row in rows], "open": [row[0] for row in rows if row[1]]}

    def _condition(self) -> tuple[str, list[str]]:
        conditions, values = ["TRUE"], list[str]()
        if self.status:
            conditions.append("status = ?")
            values.append(self.status)
        if self.flag in ("any", "none"):
            conditions.append(f"flagged {'>' if self.flag == 'any' else '='} 0")
            conditions.append("status NOT IN ('waiting', 'error')")
        elif self.flag:
            conditions.append("instr(flags, ?)")
            values.append(f" {self.flag} ")
        for word in _searchable(self.search).split()[:20]:
            conditions.append("instr(search, ?)")
            values.append(word)
        return " AND ".join(conditions), values

    def _order(self) -> tuple[str, list[str]]:
        if not (column := self.sort.removeprefix("-")):
            return _BY_DOUBT, []
        rest = f"{'ASC' if column == self.sort else 'DESC'} NULLS LAST, {_BY_DOUBT}"
        if column.startswith("field:"):
            value = "SELECT json_extract(value, '$.order') FROM json_each(cells) WHERE key = ?"
            return f"({value}) {rest}", [column.removeprefix("field:")]
        if column not in _COLUMNS:
            raise SpanieError(f"The queue has no column {column!r} to sort by.")
        return f"{_COLUMNS[column]} {rest}", []


def _searchable(text: str) -> str:
    return fold(text).casefold()


def _sort_key(field: Field, value: Value) -> Value:
    if field.type == "money":
        return float(str(value).split()[0])
    return _searchable(value) if isinstance(value, str) else value
