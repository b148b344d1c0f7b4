"""Records' dates as iCalendar events."""

import datetime as dt
import json
import re
import uuid
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import SpanieError
from ..schema import Field, Schema, key_for
from .columns import id_as_text
from .links import file_of
from .reasons import document_remarks, reasons, title_of
from .record import Record

if TYPE_CHECKING:
    from icalendar import Event

EPOCH = dt.datetime(2025, 1, 1, tzinfo=dt.UTC)
MAX_TITLE = 100  # characters
_TITLE = re.compile(r"(?:^|_)subject$|^(?:document_)?title$|件名$")
_CONTROLS = re.compile(r"[\x00-\x09\x0b-\x1f\x7f]")  # which the format does not allow


def dated_fields(schema: Schema) -> list[Field]:
    if not (fields := [field for field in schema.fields if field.type in ("date", "datetime")]):
        raise SpanieError(
            "A calendar needs a field of type date or datetime, and none of these is one: "
            f"{', '.join(schema.keys)}."
        )
    return fields


def title_fields(schema: Schema) -> list[Field]:
    """The fields that name a document."""
    texts = (field for field in schema.fields if field.type == "text")
    return [f for f in texts if any(_TITLE.search(key_for(name)) for name in (f.key, f.label))]


def write_ics(path: Path, records: Iterable[Record], schema: Schema) -> None:
    """A calendar program replaces an event by one with the same id and a higher sequence."""
    from icalendar import Calendar

    calendar, now = Calendar(), dt.datetime.now(dt.UTC)
    calendar.add("prodid", "-//spacy-spanie//EN")
    calendar.add("version", "2.0")
    start, mark, end = calendar.to_ical().rpartition(b"END:")
    seen: Counter[tuple] = Counter()
    with path.open("wb") as file:  # an event at a time, as there may be a million
        file.write(start)
        for record in (record for record in records if "fields" in record):
            identity = _identity(record)
            for key, event in _events(record, schema):
                name = json.dumps([*identity, key, seen[identity, key]])
                seen[identity, key] += 1
                event.add("uid", f"{uuid.uuid5(uuid.NAMESPACE_URL, name)}@spacy-spanie")
                event.add("dtstamp", now)
                event.add("last-modified", now)
                event.add("sequence", max(0, int((now - EPOCH).total_seconds())))
                file.write(event.to_ical())
        file.write(mark + end)


def _identity(record: Record) -> tuple[str, str]:
    """The file, however it was named; and in JSONL the line's id, or failing that its number."""
    file = file_of(record["source"])
    line = record["source"].rpartition(file.name)[2]
    return str(file), id_as_text(record) if "id" in record else line


def _events(record: Record, schema: Schema) -> Iterator[tuple[str, Event]]:
    from icalendar import Event

    entries, dated = record["fields"], dated_fields(schema)
    titles = (value for field in title_fields(schema) for value in entries[field.key]["values"])
    title = str(next(titles, Path(record["source"]).name))[:MAX_TITLE]
    # A blank has no event, so its flags go with the document's other events.
    about = [
        f"{title_of(field)}: {reason}"
        for field in dated
        if not entries[field.key]["values"]
        for reason in reasons(field, record, schema)
    ]
    about += [*document_remarks(record, schema), record["source"]]
    for field in dated:
        flags, doubts = entries[field.key]["flags"], reasons(field, record, schema)
        lines = [f"Flags: {', '.join(flags)}", *doubts, ""] if flags else []
        for value in map(str, entries[field.key]["values"]):
            event = Event()
            event.add("summary", _plain(f"{'⚠ ' * bool(flags)}{title_of(field)}: {title}"))
            event.add("description", _plain("\n".join(lines + about)))
            event.add("url", file_of(record["source"]).as_uri())
            event.add("transp", "TRANSPARENT")  # it blocks nobody's time
            if "T" in value:  # without a zone, as in the document
                event.add("dtstart", dt.datetime.fromisoformat(value))
            else:
                event.add("dtstart", day := dt.date.fromisoformat(value))
                event.add("dtend", day + dt.timedelta(days=1))
            yield field.key, event


def _plain(text: str) -> str:
    return _CONTROLS.sub(" ", text)
