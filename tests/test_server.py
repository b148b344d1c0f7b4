import json
import socket
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import httpx
import pytest
import uvicorn
from playwright.sync_api import expect

from spacy_spanie.documents import limits
from spacy_spanie.server.app import create_app

from . import toy


@contextmanager
def serving(extractor, **settings):
    server = uvicorn.Server(uvicorn.Config(create_app(extractor, **settings), log_config=None))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        address = f"http://127.0.0.1:{listener.getsockname()[1]}"
        try:
            with httpx.Client(base_url=address, timeout=30, trust_env=False) as client:
                client.server = server
                yield client
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture(scope="module")
def client(extractor):
    with serving(extractor) as client:
        yield client


def test_a_file_gives_the_commands_record(client, extractor, pdf):
    reply = client.post("/extract", files={"file": ("a.pdf", pdf.read_bytes())})
    assert reply.json() == next(extractor.extract(pdf)) | {"source": "a.pdf"}


def test_concurrent_replies_are_not_mixed_up_or_logged(client, extractor, caplog):
    texts = [toy.notice(seed).text for seed in range(32)]
    with caplog.at_level("INFO"), ThreadPoolExecutor(16) as pool:
        replies = list(
            pool.map(lambda text: client.post("/extract", json={"text": text}).json(), texts)
        )
    assert replies == list(map(extractor.extract_text, texts))
    assert "/extract" in caplog.text and "件名" not in caplog.text


def test_health_fields_and_openapi(client):
    assert client.get("/health").json() == {"status": "ok"}
    assert client.get("/fields").json()["fields"][0]["key"] == "title"
    assert "multipart/form-data" in json.dumps(
        client.get("/openapi.json").json()["paths"]["/extract"]
    )


@pytest.mark.parametrize(
    ("request_", "status", "cause"),
    [
        ({"files": {"file": ("a.pdf", b"broken")}}, 422, "damaged"),
        ({"files": {"other": ("a.pdf", b"broken")}}, 422, '"file"'),
        ({"json": {"text": 1}}, 422, "JSON"),
        ({"content": b'{"text": "\\ud800"}'}, 422, "surrogate"),
        ({"json": {"text": "a" * 1_000_001}}, 413, "characters"),
        ({"json": {"text": "a"}, "headers": {"host": "example.com"}}, 400, "Host"),
        ({"json": {"text": "a"}, "headers": {"origin": "http://example.com"}}, 403, "other sites"),
    ],
)
def test_refusals_name_their_cause(client, request_, status, cause):
    reply = client.post("/extract", **request_)
    assert reply.status_code == status and cause in reply.json()["error"]


def test_large_bodies_are_cut_off_with_or_without_a_length(client, monkeypatch):
    monkeypatch.setattr(limits, "MAX_BYTES", 10)
    request = client.build_request("POST", "/extract", files={"file": ("a.txt", b"a" * 70_000)})
    kind = {"content-type": request.headers["content-type"]}
    for content in (request.read(), iter([request.read()])):
        assert client.post("/extract", content=content, headers=kind).status_code == 413


def test_another_address_needs_a_token(spanie, extractor):
    code, _, errors = spanie("serve", "no-such-model", "--host", "0.0.0.0")
    assert code == 2 and "needs a token" in errors
    with serving(extractor, token="secret") as client:
        tries = [{}, {"authorization": "Bearer wrong"}, {"authorization": "Bearer secret"}]
        assert [client.get("/fields", headers=headers).status_code for headers in tries] == [
            401,
            401,
            200,
        ]


def test_a_full_queue_refuses_and_shutdown_finishes_the_rest(extractor, monkeypatch):
    started, release, run = threading.Event(), threading.Event(), extractor.run_source
    monkeypatch.setattr(
        extractor, "run_source", lambda s: (started.set(), release.wait(20), run(s))[-1]
    )
    with serving(extractor, max_waiting=1) as client, ThreadPoolExecutor(1) as pool:
        accepted = pool.submit(client.post, "/extract", json={"text": "a"})
        started.wait(20)
        assert client.post("/extract", json={"text": "b"}).status_code == 503
        client.server.should_exit = True
        time.sleep(0.4)
        release.set()
        assert accepted.result().status_code == 200


def test_uploading_in_a_browser(client, pdf, page):
    page.goto(str(client.base_url))
    page.set_input_files(
        "#file", {"name": "bad.pdf", "mimeType": "application/pdf", "buffer": b"x"}
    )
    expect(page.locator("#error")).to_contain_text("damaged")
    page.set_input_files("#file", pdf)
    review = page.frame_locator("#review")
    review.locator(".value").first.click()
    expect(review.locator(".box.chosen")).to_be_visible()
