"""The routes of one document: looking at it, reading words in it, and editing it."""

from fastapi import APIRouter, Response
from fastapi.responses import JSONResponse
from pydantic import BaseModel
from starlette.background import BackgroundTask

from ...errors import SpanieError
from ...review.desk.case import Case
from ...review.desk.spelling import fits
from ...review.desk.store import Change, ConflictError
from ...review.view import item_view, page_views
from ...schema import Field
from ...text import require_unicode
from ...values.fields import Range
from ...values.reading import Value
from .workspace import Workspace


class Spelling(BaseModel):
    """What was typed, or else what was selected."""

    key: str
    text: str = ""
    ranges: list[Range] = []


class PlacedValue(BaseModel):
    value: Value
    ranges: list[Range] = []


class CellEdit(BaseModel):
    base: int
    values: list[PlacedValue]


class Edit(BaseModel):
    """It holds the values that the person saw, whatever a newer model has suggested since."""

    digest: str
    cells: dict[str, CellEdit]
    approved: bool


class Undo(BaseModel):
    edit: int


def document_routes(desk: Workspace) -> APIRouter:
    router = APIRouter()

    @router.get("")
    def view(id_: int) -> Response:
        case = desk.opened.store.case(id_)
        pages = page_views(
            desk.opened.shelf.copy(case).sizes,
            lambda number: f"api/documents/{id_}/pages/{number}?of={case.digest}",
        )
        own = {"id": id_, "name": case.name, "text": case.text, "pages": pages}
        return JSONResponse(own | case.standing() | {"schema": case.schema.to_dict()})

    @router.get("/words")
    def words(id_: int) -> Response:
        case = desk.opened.store.case(id_)
        speller = desk.opened.shelf.copy(case).speller
        return JSONResponse(
            speller.words(), background=BackgroundTask(speller.prepare, case.schema)
        )

    @router.get("/pages/{number}")
    def page(id_: int, number: int) -> Response:
        image = desk.opened.shelf.image(desk.opened.store.case(id_), number)
        return Response(image, 200, {"Cache-Control": "no-store"}, "image/webp")

    @router.get("/ahead")
    def draw_ahead(id_: int) -> None:
        """The page asks for this one next."""
        case = desk.opened.store.case(id_)
        if desk.opened.shelf.copy(case).sizes:
            desk.opened.shelf.image(case, 1)

    @router.post("/reading")
    def read(id_: int, spelling: Spelling) -> Response:
        case = desk.opened.store.case(id_)
        field, speller = _field(case, spelling.key), desk.opened.shelf.copy(case).speller
        require_unicode(spelling.text)
        if spelling.ranges:
            meaning = speller.selected(field, _checked(spelling.ranges, case), case.schema)
        else:
            meaning = speller.typed(field, spelling.text, case.schema)
        items = [
            item_view(value, 1, (speller.place(where, 0) for where in ranges))
            for value, ranges in meaning.values.items()
        ]
        reading = {"items": items, "text": meaning.text, "is_ambiguous": meaning.is_ambiguous}
        return JSONResponse(reading)

    @router.post("/edits")
    def edit(id_: int, edit: Edit) -> Response:
        case = desk.opened.store.case(id_)
        if edit.digest != case.digest:
            raise ConflictError("The file has changed.")
        speller, changes = desk.opened.shelf.copy(case).speller, {}
        for key, cell in edit.cells.items():
            field = _field(case, key)
            placed = {each.value: _checked(each.ranges, case) for each in cell.values}
            for value in placed:
                require_unicode(str(value))
                if not fits(field, value):
                    raise SpanieError(f"{key} takes a {field.type}, which {value!r} is not.")
            firsts: dict[Range, int] = {}  # a span names the first value that it feeds
            for index, ranges in enumerate(placed.values()):
                firsts = dict.fromkeys(ranges, index) | firsts
            spans = [speller.place(*span) for span in sorted(firsts.items())]
            changes[key] = Change(cell.base, list(placed), spans)
        case = desk.opened.store.edit(id_, edit.digest, changes, edit.approved)
        return JSONResponse(case.standing())

    @router.post("/undo")
    def undo(id_: int, undo: Undo) -> Response:
        return JSONResponse(desk.opened.store.undo(id_, undo.edit).standing())

    return router


def _field(case: Case, key: str) -> Field:
    if key not in case.schema.keys:
        raise ConflictError(f"The project no longer has the field {key!r}.")
    return case.schema.fields[case.schema.keys.index(key)]


def _checked(ranges: list[Range], case: Case) -> list[Range]:
    if not all(0 <= start < end <= len(case.text) for start, end in ranges):
        raise SpanieError("The selection lies outside the document's text.")
    return sorted(ranges)
