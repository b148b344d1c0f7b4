"""Narrowing records to some of their fields."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from difflib import get_close_matches

from ..errors import SpanieError
from ..schema import Schema
from ..text import fold, heading_key
from .record import Record


def pick_fields(schema: Schema, names: Iterable[str]) -> Schema:
    """The fields with these keys, labels or groups, in that order. Commas part names."""
    fields = {field.key: field for field in schema.fields}
    keys = [key for name in names for key in _keys_named(schema, name)]
    if not keys:
        raise SpanieError(f"Name at least one field of: {', '.join(schema.keys)}.")
    picked = (
        field if field.not_before in keys else replace(field, not_before=None)
        for field in map(fields.__getitem__, dict.fromkeys(keys))
    )
    return replace(schema, fields=tuple(picked))


def narrowed(record: Record, schema: Schema) -> Record:
    """With only the schema's fields, and without the warnings about the others."""
    if "fields" not in record:
        return record
    others = tuple(f"{key}: " for key in record["fields"].keys() - set(schema.keys))
    return record | {
        "warnings": [warning for warning in record["warnings"] if not warning.startswith(others)],
        "fields": {key: record["fields"][key] for key in schema.keys},
    }


@dataclass
class Narrowed:
    """Can be read as often as `records` can."""

    records: Iterable[Record]
    schema: Schema

    def __iter__(self) -> Iterator[Record]:
        return (narrowed(record, self.schema) for record in self.records)


def _keys_named(schema: Schema, name: str) -> list[str]:
    if name in schema.groups:
        return schema.groups[name]
    if field := schema.find(name):
        return [field.key]
    for group, keys in schema.groups.items():
        if heading_key(group) == heading_key(name):
            return keys
    parts = fold(name).replace("、", ",").split(",")
    if len(parts) > 1 or not name.strip():
        return [key for part in map(str.strip, parts) if part for key in _keys_named(schema, part)]
    known = [*schema.keys, *schema.groups]
    close = get_close_matches(name, known + [field.label for field in schema.fields], n=1)
    hint = f" Did you mean {close[0]!r}?" if close else ""
    raise SpanieError(f"The model has no field {name!r}.{hint} It has: {', '.join(known)}.")
