"""Records as Parquet: the JSON record's own shape, with typed columns."""

from collections.abc import Iterable
from itertools import islice
from pathlib import Path

from ..errors import needs_extra
from ..schema import Schema
from .columns import id_as_text
from .record import Record

ROW_GROUP = 1000
REALS = ("number", "percent")


def write_parquet(path: Path, records: Iterable[Record], schema: Schema) -> None:
    with needs_extra("ray"):
        import pyarrow as pa
        from pyarrow.parquet import ParquetWriter

    text, whole, real = pa.string(), pa.int64(), pa.float64()
    box = pa.struct({"page": whole} | dict.fromkeys(("left", "top", "right", "bottom"), real))
    place = {"text": text, "start": whole, "end": whole}
    span = pa.struct(place | {"score": real, "value": whole, "boxes": pa.list_(box)})
    fields = {}
    for field in schema.fields:
        value = real if field.type in REALS else whole if field.type == "year" else text
        alternative = pa.struct({"value": value, "score": real, "spans": pa.list_(span)})
        lists = {"values": value, "scores": real, "spans": span, "flags": text}
        lists["alternatives"] = alternative
        fields[field.key] = pa.struct(
            {name: pa.list_(item) for name, item in lists.items()} | {"absent": real}
        )
    notes = {"error": text, "warnings": pa.list_(text), "recognised_pages": pa.list_(whole)}
    columns = pa.schema({"source": text, "id": text} | notes | {"fields": pa.struct(fields)})
    rows = (_as_row(record, schema) for record in records)
    with ParquetWriter(path, columns) as writer:
        while group := list(islice(rows, ROW_GROUP)):
            writer.write_table(pa.Table.from_pylist(group, columns))


def _as_row(record: Record, schema: Schema) -> Record:
    """A column has one type, so ids become strings and numbers floats."""
    if "id" in record:
        record["id"] = id_as_text(record)
    for field in schema.fields:
        if field.type in REALS and "fields" in record:
            entry = record["fields"][field.key]
            entry["values"] = list(map(float, entry["values"]))
            for alternative in entry["alternatives"]:
                alternative["value"] = float(alternative["value"])
    return record
