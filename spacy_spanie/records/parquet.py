"""Records as Parquet: the JSON record's own shape, with typed columns."""

import json
from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..errors import needs_extra
from ..schema import Schema
from .record import Record

ROW_GROUP = 1000


def write_parquet(path: Path, records: Iterable[Record], schema: Schema) -> None:
    with needs_extra("ray"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

    text, whole, real = pa.string(), pa.int64(), pa.float64()
    box = pa.struct({"page": whole} | dict.fromkeys(("left", "top", "right", "bottom"), real))
    place = {"text": text, "start": whole, "end": whole}
    span = pa.struct(place | {"score": real, "value": whole, "boxes": pa.list_(box)})
    fields = {
        field.key: pa.struct(
            {
                "values": pa.list_({"year": whole, "number": real}.get(field.type, text)),
                "scores": pa.list_(real),
                "spans": pa.list_(span),
            }
        )
        for field in schema.fields
    }
    notes = {"error": text, "warnings": pa.list_(text)}
    columns = pa.schema({"source": text, "id": text} | notes | {"fields": pa.struct(fields)})
    rows = (_as_row(record, schema) for record in records)
    with ParquetWriter(path, columns) as writer:
        while group := list(islice(rows, ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, columns))


def _as_row(record: Record, schema: Schema) -> Record:
    """A column has one type, so ids become strings and numbers floats."""
    if not isinstance(record.get("id", ""), str):
        record["id"] = json.dumps(record["id"])
    for field in schema.fields:
        if field.type == "number" and "fields" in record:
            entry = record["fields"][field.key]
            entry["values"] = list(map(float, entry["values"]))
    return record
