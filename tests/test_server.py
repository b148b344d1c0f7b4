import json
import re
import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from playwright.sync_api import expect

from spacy_spanie.corpus.samples.files import write_pdf
from spacy_spanie.documents import limits
from spacy_spanie.server.app import create_app

from . import toy
from .serving import drop, serving


@pytest.fixture(scope="module")
def client(extractor):
    with serving(create_app(extractor)) as client:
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
    with serving(create_app(extractor, token="secret")) as client:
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
    with serving(create_app(extractor, max_waiting=1)) as client, ThreadPoolExecutor(1) as pool:
        accepted = pool.submit(client.post, "/extract", json={"text": "a"})
        started.wait(20)
        assert client.post("/extract", json={"text": "b"}).status_code == 503
        client.server.should_exit = True
        time.sleep(0.4)
        release.set()
        assert accepted.result().status_code == 200


def test_the_review_route_gives_a_page(client, pdf):
    reply = client.post("/review", files={"file": ("a.pdf", pdf.read_bytes())})
    assert reply.text.startswith("<!doctype html>") and "data:image/webp" in reply.text


def test_an_upload_jumps_to_a_late_page_and_can_be_picked_twice(client, tmp_path, page):
    write_pdf(toy.notice(100, 32).text, pdf := tmp_path / "long.pdf")
    page.goto(str(client.base_url))
    page.set_input_files("#file", pdf)
    page.get_by_role("button", name="件名").click()
    last = page.locator("figure").last
    expect(last).to_contain_text("Page 3 of 3")
    expect(last.locator(".box.chosen")).to_be_in_viewport()
    assert last.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    assert page.locator("#file").input_value() == ""
    page.set_input_files("#file", pdf)
    expect(page.locator("#chooser option")).to_have_count(2)


def test_dropped_files_all_arrive_and_a_slow_one_replaces_none(client, page):
    page.goto(str(client.base_url))
    held = []
    page.route("**/review", lambda route: held.append(route), times=1)
    drop(page, {"slow.txt": "first"})
    drop(page, {"a.txt": "second", "bad.pdf": "x", "b.txt": "second too"})
    expect(page.locator("#chooser option")).to_have_count(2)
    expect(page.locator("#errors")).to_contain_text(re.compile("bad.pdf: .*damaged"))
    held[0].continue_()
    expect(page.locator("#chooser option").last).to_contain_text("slow.txt")
    expect(page.locator(".text")).to_contain_text("second")
