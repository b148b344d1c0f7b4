"""The desk's routes. The page's scripts are their only client; see static/desk/types.js."""

import signal
import socket
import sqlite3
import sys
import tempfile
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager
from functools import partial
from pathlib import Path
from typing import Annotated, Any, Literal
from urllib.parse import quote

import uvicorn
from fastapi import Depends, FastAPI, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from fastapi.staticfiles import StaticFiles
from pydantic import BaseModel, Field
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException

from ...documents.limits import TooLargeError
from ...errors import SpanieError
from ...records.links import address_of
from ...records.record import Record
from ...records.workbook import write_xlsx
from ...records.writers import WRITERS
from ...review.desk.queue import Query
from ...review.desk.store import ConflictError, UnknownDocumentError
from ...review.pages import STATIC
from ..guard import MAX_WAITING, Guard, refusal
from .documents import document_routes
from .workspace import Workspace

STATUSES = {
    ConflictError: 409,
    UnknownDocumentError: 404,
    OverflowError: 404,  # a number in an address that SQLite cannot hold
    TooLargeError: 413,
    OSError: 507,
    sqlite3.Error: 507,
}
POLICY = (
    "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)


class Fields(BaseModel, extra="allow"):
    fields: list[dict[str, Any]]


class NewSchema(BaseModel):
    schema_: Annotated[Fields, Field(alias="schema")]
    lang: str
    base: str  # the version that the person saw


class Scripts(StaticFiles):
    """A browser asks for these each time, so that an upgrade never mixes old ones with new."""

    def file_response(self, *args: Any, **kwargs: Any) -> Response:
        response = super().file_response(*args, **kwargs)
        response.headers["Cache-Control"] = "no-cache"
        return response


def serve_desk(project: Path, documents: Path, model: str | None, port: int) -> None:
    """Run until interrupted."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        raise SpanieError(f"Cannot listen on port {port}: {error.strerror}. Try --port.") from None
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    sys.setswitchinterval(0.0005)  # an edit does not wait long for the background threads
    with listener:
        app = create_desk(Workspace(project, documents, model))
        address = f"http://127.0.0.1:{listener.getsockname()[1]}/"
        print(f"The desk is at {address} until you press Ctrl-C.", flush=True)
        # Once it has shut down, uvicorn passes Ctrl-C on. That must not wait for a file's reader.
        signal.signal(signal.SIGINT, signal.SIG_DFL)
        uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def create_desk(desk: Workspace) -> FastAPI:
    """The app closes the workspace when it stops."""

    @asynccontextmanager
    async def lifespan(_: FastAPI) -> AsyncIterator[None]:
        yield
        desk.close()

    app = FastAPI(openapi_url=None, lifespan=lifespan)
    app.add_middleware(Guard, token=None, max_waiting=MAX_WAITING)
    app.mount("/static", Scripts(directory=STATIC))
    app.include_router(document_routes(desk), prefix="/api/documents/{id_}")
    for kind in (SpanieError, HTTPException, RequestValidationError, *STATUSES):
        app.add_exception_handler(kind, _explain)

    @app.get("/")
    def home() -> Response:
        headers = {"Content-Security-Policy": POLICY, "Cache-Control": "no-cache"}
        after = BackgroundTask(desk.chores.shelf.warm_up) if desk.chores else None
        return FileResponse(STATIC / "desk" / "index.html", headers=headers, background=after)

    @app.get("/api/state")
    def state(document: int = 0) -> Response:
        return JSONResponse(desk.state(document))

    @app.put("/api/schema")
    def set_schema(new: NewSchema) -> None:
        desk.set_schema(new.schema_.model_dump(), new.lang, new.base)

    @app.get("/api/queue")
    def queue(query: Annotated[Query, Depends()], offset: int = 0, limit: int = 50) -> Response:
        return JSONResponse(query.page(desk.db, offset, limit))

    @app.get("/api/queue/order")
    def queue_order(query: Annotated[Query, Depends()]) -> Response:
        return JSONResponse(query.ids(desk.db))

    @app.post("/api/files")
    def add_file(file: UploadFile) -> None:
        desk.add_file(file.filename or "", file.file.read())

    @app.post("/api/training")
    def train() -> None:
        desk.trainer.start(model.name if (model := desk.model()) else None)

    @app.delete("/api/training")
    def stop_training() -> None:
        desk.trainer.stop()

    @app.get("/api/export.{kind}")
    def export(kind: Literal["xlsx", "csv", "jsonl"], approved: bool = False) -> Response:
        store, files = desk.opened.store, desk.opened.files
        ids: dict[str, int] = {}

        def records() -> Iterator[Record]:
            for case in store.cases("status = 'approved'" if approved else "TRUE"):
                ids[case.name] = case.id
                yield case.record()

        def link_to(name: str) -> str | None:
            """It is absolute, because a download may be saved anywhere."""
            return address_of(file.path) if (file := files.get(ids[name])) else None

        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, f"export.{kind}")
            write = partial(write_xlsx, link_to=link_to) if kind == "xlsx" else WRITERS[path.suffix]
            write(path, records(), store.schema)
            name = quote(f"{desk.project.name}{'-approved' * approved}.{kind}")
            headers = {"Content-Disposition": f"attachment; filename*=utf-8''{name}"}
            return Response(path.read_bytes(), 200, headers, "application/octet-stream")

    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        return refusal(error.status_code, error.detail, error.headers)
    if isinstance(error, RequestValidationError):
        return refusal(422, "; ".join(f"{e['loc'][-1]}: {e['msg']}" for e in error.errors()))
    return refusal(next((n for kind, n in STATUSES.items() if isinstance(error, kind)), 422), error)
