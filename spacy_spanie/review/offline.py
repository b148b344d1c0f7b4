"""The review page that is one file: each document's fields beside its pages or its text."""

from base64 import b64encode
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..documents.pdf import render_pages
from ..documents.sandbox import Sandbox
from ..documents.sources import Source
from ..errors import SpanieError
from ..records.record import Record
from ..schema import Schema
from .images import has_pages, page_sizes
from .pages import TEMPLATES
from .view import View, findings_view, page_views

MAX_REVIEWED = 500
MAX_IMAGES = 50  # a document; an answer on a later page is shown in the text
FEW_PAGES = 8  # up to so many are drawn, answer or not


class Reviewed(NamedTuple):
    record: Record
    text: str
    pages: list[View]

    def view(self, schema: Schema) -> View:
        record = self.record
        found = findings_view(
            record.get("fields", {}), record.get("warnings", []), self.text, schema
        )
        about = {"name": record["source"], "error": record.get("error")}
        return about | found | {"text": self.text, "pages": self.pages}


def page_images(source: Source, record: Record, sandbox: Sandbox) -> list[View]:
    """Every page, with an image of those that hold an answer and of the first others."""
    if "error" in record or isinstance(source.content, str):
        return []
    spans = (span for entry in record["fields"].values() for span in entry["spans"])
    answered = sorted({box["page"] for span in spans for box in span["boxes"]})[:MAX_IMAGES]
    try:
        if not has_pages(source.name, data := source.read_bytes()):
            return []
        sizes = sandbox.run(page_sizes, data)
        others = [number for number in range(1, len(sizes) + 1) if number not in answered]
        numbers = answered + others[: max(0, FEW_PAGES - len(answered))]
        images = sandbox.run(render_pages, data, numbers)
    except SpanieError:  # the page shows the text
        return []
    addresses = {
        number: f"data:image/webp;base64,{b64encode(image).decode()}"
        for number, (_, _, image) in images.items()
    }
    return page_views(sizes, addresses.get)


def render_review(documents: Iterable[Reviewed], schema: Schema) -> Iterator[str]:
    views = (document.view(schema) for document in documents)
    return TEMPLATES.get_template("review.html").generate(views=views, schema=schema.to_dict())


def write_review(path: Path, documents: Iterable[Reviewed], schema: Schema) -> None:
    with path.open("w", encoding="utf-8", errors="backslashreplace") as file:
        file.writelines(render_review(documents, schema))
