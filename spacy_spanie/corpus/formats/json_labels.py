"""Labels in JSON: spaCy and Prodigy, doccano, Label Studio, SQuAD and CUAD, and BIO tokens."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...annotations import Mention
from ...errors import SpanieError
from ...text import require_unicode
from ..labelled import Labelled
from .conll import from_bio
from .json_items import read_items

SPAN_LISTS = ("spans", "ents", "entities", "label", "labels")


def read_json_labels(path: Path) -> Iterator[Labelled]:
    """Each record's shape tells its format."""
    for where, item in read_items(path):
        try:
            for record in _read_item(where, item):
                yield _checked(record)
        except SpanieError as error:
            raise SpanieError(f"{where}: {error}") from None
        except (LookupError, TypeError, AttributeError, ValueError) as error:
            raise SpanieError(
                f"{where}: the record is in no known label format ({error!r}). The simplest is "
                '{"text": "…", "spans": [{"start": 0, "end": 4, "label": "name"}]}.'
            ) from None


def read_squad(data: dict[str, Any]) -> Iterator[Labelled]:
    """A field is named by the end of a question's id, as in CUAD, or else by the question."""
    for article in data["data"]:
        for paragraph in article["paragraphs"]:
            record = Labelled(str(article.get("title", "")), paragraph["context"], [])
            for question in paragraph["qas"]:
                _, is_cuad, category = str(question.get("id", "")).rpartition("__")
                stem, _, number = category.rpartition("_")  # Parties_0 in CUAD's training file
                name = (stem if number.isdigit() else category) if is_cuad else question["question"]
                for answer in question["answers"]:
                    start = answer["answer_start"]
                    _add(record, start, start + len(answer["text"]), name, answer["text"])
            yield record


def _read_item(where: str, item: Any) -> Iterator[Labelled]:
    if isinstance(item, list):  # spaCy's (text, {"entities": […]})
        item = {"text": item[0]} | item[1]
    if isinstance(item.get("data"), list):
        yield from read_squad(item)
    elif isinstance(item.get("data"), dict):
        yield from _read_label_studio(where, item)
    elif "text" not in item and "tokens" in item:
        yield from_bio(str(item.get("id", where)), item["tokens"], item["labels"])
    elif item.get("answer", "accept") == "accept":  # Prodigy's verdict
        yield _read_offsets(where, item)


def _read_offsets(where: str, item: dict[str, Any]) -> Labelled:
    text = item["text"] if "text" in item else item["data"]
    record = Labelled(str(item.get("source", where)), text, [])
    for span in item.get("unsure", ()):
        _add(record, span["start"], span["end"], span["label"])
    record.mentions, record.unsure = [], record.mentions
    for name in SPAN_LISTS:
        spans = item.get(name) or []
        groups = spans.items() if isinstance(spans, dict) else [(None, spans)]
        for key, span in ((key, span) for key, group in groups for span in group):
            if isinstance(span, list):
                _add(record, span[0], span[1], span[2])
            elif "labels" in span:  # Label Studio's JSON-MIN
                _add_utf16(record, span)
            elif "start_offset" in span:
                _add(record, span["start_offset"], span["end_offset"], span["label"])
            else:
                _add(record, span["start"], span["end"], span.get("label") or key, span.get("text"))
    return record


def _read_label_studio(where: str, task: dict[str, Any]) -> Iterator[Labelled]:
    """The newest annotation counts. A task that nobody has finished teaches nothing."""
    data = task["data"]
    text = data["text"] if "text" in data else max(map(str, data.values()), key=len)
    record = Labelled(str(data.get("source", where)), text, [])
    finished = [a for a in task.get("annotations", []) if not a.get("was_cancelled")]
    if finished:
        for result in finished[-1]["result"]:
            if "labels" in result.get("value", {}):
                _add_utf16(record, result["value"])
        yield record


def _add_utf16(record: Labelled, value: dict[str, Any]) -> None:
    """Label Studio counts UTF-16 units, unless the span's own text shows otherwise."""
    units, quoted = record.text.encode("utf-16-le"), value.get("text")
    raw = value["start"], value["end"]
    start, end = (len(units[: 2 * offset].decode("utf-16-le", "ignore")) for offset in raw)
    quoted = quoted and quoted.replace("\\n", "\n")
    is_outside = not 0 <= raw[0] <= raw[1] <= len(units) // 2
    if is_outside or (record.text[start:end] != quoted == record.text[slice(*raw)]):
        start, end = raw
    for label in value["labels"]:
        _add(record, start, end, label, quoted)


def _add(record: Labelled, start: Any, end: Any, label: Any, quoted: str | None = None) -> None:
    start, end = (int(n) if isinstance(n, float) and n.is_integer() else n for n in (start, end))
    if type(start) is not int or type(end) is not int or not 0 <= start <= end <= len(record.text):
        raise SpanieError(
            f"the span {start!r} to {end!r} lies outside its text of {len(record.text)} "
            "characters. Give whole-number offsets in characters."
        )
    if not isinstance(label, str) or not label.strip():
        raise SpanieError(f"the span {start} to {end} has no label. Name its field.")
    if quoted is not None and quoted.split() != record.text[start:end].split():
        raise SpanieError(
            f"the span {start} to {end} is {record.text[start:end]!r}, not {quoted!r}. "
            "Export the labels again with the text unchanged."
        )
    record.mentions.append(Mention(start, end, label))


def _checked(record: Labelled) -> Labelled:
    if not isinstance(record.text, str):
        raise SpanieError("the text is not a string. Put it in quotes.")
    require_unicode(record.text)
    return record
