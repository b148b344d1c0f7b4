"""The HTTP server. It keeps no upload and logs no document text."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from .. import __version__
from ..documents.formats import READERS
from ..documents.limits import TooLargeError
from ..documents.sources import Source
from ..errors import SpanieError
from ..extraction.extractor import Extractor
from ..pipeline.threads import thread_pool
from ..records.writers import to_json_line
from ..review.offline import Reviewed, page_images, render_review
from ..review.pages import TEMPLATES
from .guard import MAX_WAITING, Guard, is_loopback, refusal

SPARE_THREADS = 2  # so that files that hang their readers do not stop the rest
VIEW = "application/vnd.spanie.view+json"  # what the page at / asks /review for


def _object(name: str, **kind: str) -> dict[str, Any]:
    properties = {name: {"type": "string", **kind}}
    return {"schema": {"type": "object", "required": [name], "properties": properties}}


DOCUMENTED: dict[str, Any] = {
    "openapi_extra": {
        "requestBody": {
            "required": True,
            "content": {
                "application/json": _object("text"),
                "multipart/form-data": _object("file", format="binary"),
            },
        }
    },
    "responses": {
        status: {"description": meaning, "content": {"application/json": _object("error")}}
        for status, meaning in {
            413: "Too large",
            422: "Unreadable",
            503: "The queue is full",
        }.items()
    },
}


def serve(model: str, *, host: str, port: int, token: str | None, gpu_id: int) -> None:
    """Run until interrupted, then finish the requests that were accepted."""
    if not token and not is_loopback(host):
        raise SpanieError(f"Listening on {host} needs a token. Set SPANIE_TOKEN.")
    uvicorn.run(create_app(Extractor(model, gpu_id=gpu_id), token), host=host, port=port)


def create_app(
    extractor: Extractor, token: str | None = None, max_waiting: int = MAX_WAITING
) -> FastAPI:
    # FastAPI's own documentation pages load scripts from other sites.
    app = FastAPI(title="spanie", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Guard, token=token, max_waiting=max_waiting)
    pool = thread_pool(extractor.pipe.count_threads() + SPARE_THREADS)

    @app.exception_handler(HTTPException)
    def explain(_: Request, error: HTTPException) -> Response:
        return refusal(error.status_code, error.detail, error.headers)

    async def answer(request: Request, work: Callable[[Source], Response]) -> Response:
        run = asyncio.get_running_loop().run_in_executor
        try:
            if not request.headers.get("content-type", "").lower().startswith("multipart/"):
                return await run(pool, work, _text_source(await request.body()))
            async with request.form(max_files=1, max_fields=10) as form:
                upload = form.get("file")
                if not isinstance(upload, UploadFile):
                    raise SpanieError('the form needs a file under "file"')
                name = upload.filename or ""
                return await run(pool, lambda: work(Source(name, upload.file.read())))
        except SpanieError as error:
            return refusal(413 if isinstance(error, TooLargeError) else 422, error)
        except ClientDisconnect:
            return refusal(400, "the upload was cut off")

    def as_record(source: Source) -> Response:
        return Response(
            to_json_line(extractor.run_source(source)[0]), media_type="application/json"
        )

    def reviewed(source: Source) -> Reviewed:
        record, document = extractor.run_source(source)
        return Reviewed(record, document.text, page_images(source, record, extractor.sandbox))

    def as_page(source: Source) -> Response:
        return HTMLResponse("".join(render_review([reviewed(source)], extractor.schema)))

    def as_view(source: Source) -> Response:
        view, schema = reviewed(source).view(extractor.schema), extractor.schema.to_dict()
        return Response(to_json_line({"view": view, "schema": schema}), 200, None, VIEW)

    @app.post("/extract", **DOCUMENTED)
    async def extract(request: Request) -> Response:
        """One document's record."""
        return await answer(request, as_record)

    @app.post("/review", response_class=HTMLResponse, **DOCUMENTED)
    async def review(request: Request) -> Response:
        """One document's review page."""
        return await answer(request, as_view if request.headers.get("accept") == VIEW else as_page)

    @app.get("/health")
    async def health() -> dict[str, str]:
        return {"status": "ok"}

    @app.get("/fields")
    async def fields() -> dict[str, Any]:
        """The model's schema."""
        return extractor.schema.to_dict()

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        page = TEMPLATES.get_template("upload.html")
        return HTMLResponse(page.render(needs_token=bool(token), suffixes=",".join(READERS)))

    return app


def _text_source(body: bytes) -> Source:
    try:
        text = json.loads(body)["text"]
    except ValueError, LookupError, TypeError, RecursionError:
        text = None
    if not isinstance(text, str):
        raise SpanieError('send a multipart "file", or JSON such as {"text": "…"}')
    return Source("text", text)
