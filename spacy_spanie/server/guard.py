"""What the server checks before it reads a request's body."""

import asyncio
import hmac
import ipaddress
from collections.abc import Mapping
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ..documents import limits

MAX_WAITING = 64  # requests being uploaded, queued or read
MAX_JSON_BYTES = 13 * limits.MAX_CHARACTERS  # an escaped surrogate pair takes 12
UPLOAD_SECONDS = 120
OPEN_PATHS = ("/", "/health")  # these tell nothing about documents or the model


def is_loopback(host: str | None) -> bool:
    with suppress(ValueError):
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    return False


def refusal(status: int, cause: object, headers: Mapping[str, str] | None = None) -> JSONResponse:
    return JSONResponse({"error": str(cause)}, status, headers)


class Guard:
    """Without a token, only requests addressed to loopback and sent from its own pages pass."""

    def __init__(self, app: ASGIApp, token: str | None, max_waiting: int):
        self.app = app
        self.token = token
        self.max_waiting = max_waiting
        self.waiting = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        headers = Headers(scope=scope)
        is_upload = headers.get("content-type", "").lower().startswith("multipart/")
        limit = limits.MAX_BYTES + 2**16 if is_upload else MAX_JSON_BYTES
        is_work = scope["method"] == "POST"
        if reply := self._refuse(scope["method"], scope["path"], headers, limit):
            return await reply(scope, receive, send)
        self.waiting += is_work
        try:
            await self.app(scope, _bounded(receive, limit), send)
        finally:
            self.waiting -= is_work

    def _refuse(self, method: str, path: str, headers: Headers, limit: int) -> JSONResponse | None:
        host = headers.get("host", "")
        if self.token:
            scheme, _, given = headers.get("authorization", "").partition(" ")
            is_right = hmac.compare_digest(given.encode("latin-1"), self.token.encode())
            if path not in OPEN_PATHS and not (is_right and scheme.lower() == "bearer"):
                return refusal(401, "the token is missing or wrong", {"WWW-Authenticate": "Bearer"})
        elif not is_loopback(_hostname(host)):
            return refusal(400, "the Host header must name this machine's loopback address")
        elif _is_from_elsewhere(method, headers):
            return refusal(403, "requests from other sites' pages are refused")
        if int(headers.get("content-length", 0)) > limit:
            return refusal(413, f"the request has more than {limit:,} bytes")
        if method == "POST" and self.waiting >= self.max_waiting:
            return refusal(503, "the queue is full; try again", {"Retry-After": "1"})
        return None


def _is_from_elsewhere(method: str, headers: Headers) -> bool:
    """Another site's page may link to ours, and do nothing else."""
    host = headers.get("host", "")
    is_link = method == "GET" and headers.get("sec-fetch-dest") == "document"
    if headers.get("sec-fetch-site") in ("cross-site", "same-site") and not is_link:
        return True
    return headers.get("origin", f"//{host}").partition("//")[2] != host


def _hostname(host: str) -> str | None:
    with suppress(ValueError):
        return urlsplit(f"//{host}").hostname
    return None


def _bounded(receive: Receive, limit: int) -> Receive:
    """A body without a stated length is cut off at the limit, and a slow one in time."""
    deadline, size = asyncio.get_running_loop().time() + UPLOAD_SECONDS, 0

    async def receive_part() -> Message:
        nonlocal size
        try:
            async with asyncio.timeout_at(deadline):
                message = await receive()
        except TimeoutError:
            raise HTTPException(408, f"the upload took over {UPLOAD_SECONDS} seconds") from None
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, f"the request has more than {limit:,} bytes")
        return message

    return receive_part
