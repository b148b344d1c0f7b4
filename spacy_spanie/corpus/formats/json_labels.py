"""Labels in JSON: spaCy and Prodigy, doccano, Label Studio, SQuAD and CUAD, and BIO tokens."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...errors import SpanieError
from ...text import require_unicode
from ..labelled import Labelled
from . import doccano, label_studio
from .conll import from_bio
from .json_items import read_items
from .offsets import Utf16, add_span

SPAN_LISTS = ("spans", "ents", "entities", "label", "labels")


def read_json_labels(path: Path) -> Iterator[Labelled]:
    """Each record's shape tells its format."""
    for where, item in _with_tasks_for_rows(list(read_items(path))):
        with _blaming(where):
            yield from map(_checked, _read_item(where, item))


@contextmanager
def _blaming(where: str) -> Iterator[None]:
    try:
        yield
    except SpanieError as error:
        raise SpanieError(f"{where}: {error}") from None
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError) as error:
        raise SpanieError(
            f"{where}: the record is in no known label format ({error!r}). The simplest is "
            '{"text": "…", "spans": [{"start": 0, "end": 4, "label": "name"}]}.'
        ) from None


def _with_tasks_for_rows(items: list[tuple[str, Any]]) -> list[tuple[str, Any]]:
    """Gather the rows of Label Studio's JSON-MIN into the tasks of its full JSON."""
    objects = (item for _, item in items if isinstance(item, dict))
    if not any("annotation_id" in item or label_studio.regions_in(item) for item in objects):
        return items
    tasks: dict[object, Any] = {}
    gathered = []
    for where, item in items:
        with _blaming(where):
            if not _is_row(item):
                gathered.append((where, item))
            elif task := label_studio.add_row(tasks, item):
                gathered.append((where, task))
    return gathered


def _is_row(item: Any) -> bool:
    if not isinstance(item, dict) or isinstance(item.get("data"), list | dict):
        return False
    has_spans = any(isinstance(item.get(name), list | dict) and item[name] for name in SPAN_LISTS)
    return bool(label_studio.regions_in(item)) or ("id" in item and not has_spans)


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
                    add_span(record, start, start + len(answer["text"]), name, answer["text"])
            yield record


def _read_item(where: str, item: Any) -> Iterator[Labelled]:
    if isinstance(item, list):  # spaCy's (text, {"entities": […]})
        item = {"text": item[0]} | item[1]
    if isinstance(item.get("data"), list):
        yield from read_squad(item)
    elif isinstance(item.get("data"), dict):
        yield from label_studio.read_task(where, item)
    elif "text" not in item and "tokens" in item:
        yield from_bio(str(item.get("id", where)), item["tokens"], item["labels"])
    elif item.get("answer", "accept") == "accept":  # Prodigy's verdict
        yield _read_offsets(where, item)


def _read_offsets(where: str, item: dict[str, Any]) -> Labelled:
    text = item["text"] if "text" in item else item["data"]
    record = _checked(Labelled(str(item.get("source", where)), text, []))
    if isinstance(cats := item.get("cats"), dict):
        record.cats = {name: float(truth) for name, truth in cats.items()}
    utf16 = Utf16(text)
    for span in item.get("unsure", ()):
        add_span(record, span["start"], span["end"], span["label"])
    record.mentions, record.unsure = [], record.mentions
    for name in SPAN_LISTS:
        spans = item.get(name) or []
        groups = spans.items() if isinstance(spans, dict) else [(None, spans)]
        for key, span in ((key, span) for key, group in groups for span in group):
            if doccano.is_span(name, span):
                doccano.read_span(record, span, utf16)
            elif isinstance(span, list):
                add_span(record, span[0], span[1], span[2])
            else:
                label = span.get("label") or key
                add_span(record, span["start"], span["end"], label, span.get("text"))
    return record


def _checked(record: Labelled) -> Labelled:
    if not isinstance(record.text, str):
        raise SpanieError("the text is not a string. Put it in quotes.")
    require_unicode(record.text)
    return record
