"""The review desk in a browser."""

import csv
import json
import re

import pytest
from openpyxl import load_workbook
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import expect

from benchmarks.desk_client import command
from spacy_spanie.corpus.samples.files import write_pdf
from spacy_spanie.schema import Schema

from . import toy
from .desk import order, orders_desk, running
from .serving import drop

expect.set_options(timeout=20_000)


@pytest.fixture
def page(page):
    page.set_viewport_size({"width": 1280, "height": 800})
    return page


@pytest.fixture
def desk(tmp_path):
    with orders_desk(tmp_path) as desk:
        yield desk


def cell(page, key):
    return page.locator(f'.field[data-field="{key}"]')


def shows(page, key, *values):
    """The page says that these values are saved."""
    inputs = cell(page, key).locator("textarea")
    expect(inputs).to_have_count(len(values))
    for i, value in enumerate(values):
        expect(inputs.nth(i)).to_have_value(value)
    expect(page.locator(".saving")).to_have_text("Saved")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def visit(page, desk, name):
    page.goto(f"{desk.url}/#document={desk.view(name)['id']}")
    expect(page.locator(".title h2")).to_have_text(name)
    expect(page.locator(".selectable")).to_be_visible()


def point(page, desk, name, word, x=0.5, y=0.5):
    """Where on the screen a word is, or a place beside it."""
    view = desk.view(name)
    words = desk.get(f"documents/{view['id']}/words")
    start = view["text"].index(word)
    *_, number, left, top, right, bottom = next(w for w in words if w[0] <= start < w[1])
    frame, size = page.locator(".page").nth(int(number) - 1).bounding_box(), view["pages"][0]
    scale = frame["width"] / size["width"]
    across, down = left + x * (right - left), top + y * (bottom - top)
    return frame["x"] + scale * across, frame["y"] + scale * down


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_from_nothing_to_a_spreadsheet_by_keyboard(tmp_path, page):
    (documents := tmp_path / "in").mkdir()
    (documents / "0.txt").write_text(order(0), "utf-8")
    with running(tmp_path / "new", documents) as desk:
        page.goto(desk.url)
        expect(page.get_by_label("Name")).to_be_focused()
        page.keyboard.type("Customer\nDay")
        press(page, "Tab", "D")
        page.get_by_role("button", name="Begin").press("Enter")
        expect(page.locator("tbody .badge")).to_have_text(["To review"])
        schema = Schema.load(tmp_path / "new" / "schema.yml")
        assert [(f.key, f.type) for f in schema.fields] == [("customer", "text"), ("day", "date")]
        drop(page, {"a.txt": order(1), "b.txt": order(2), "c.exe": "x"})
        expect(page.get_by_role("alert")).to_contain_text("c.exe: this is not a known format")
        (documents / "later.txt").write_text(order(3), "utf-8")
        expect(page.locator("tbody .badge")).to_have_text(["To review"] * 4)

        page.get_by_role("button", name="Start reviewing").press("Enter")
        expect(page.locator(".text")).to_contain_text("<img src=x")
        expect(page.locator("main img")).to_have_count(0)
        press(page, "Alt+s")
        expect(page.locator("mark.chosen")).to_have_text("Order")
        press(page, "ArrowDown", "End", "Shift+ArrowLeft", "Enter")
        shows(page, "customer", "Acme0 Ltd")
        press(page, "Enter")
        page.keyboard.type("soon\n")
        expect(cell(page, "day")).to_contain_text("This is no date value")
        press(page, "Control+Enter")
        expect(page.locator(".saving")).to_have_text("Not saved")
        press(page, "Escape")
        page.keyboard.type("3/1/20")
        expect(cell(page, "day")).to_contain_text("→ 2020-03-01 · found")
        expect(page.locator("mark.chosen")).to_have_text("March 1, 2020")
        press(page, "Enter")
        expect(page.locator("#approve")).to_be_focused()
        press(page, "Enter")
        expect(page.locator(".title h2")).to_contain_text("a.txt")
        press(page, "Control+z")  # reaches back to the approval
        expect(page.locator(".title h2")).to_have_text("0.txt")
        expect(page.locator(".title .badge")).to_have_text("To review")
        press(page, "Control+Enter")
        expect(page.locator("header")).to_contain_text("1 of 4 approved")

        def export(name):
            page.get_by_role("button", name="Export").click()
            with page.expect_download() as download:
                page.get_by_label(name).click()
            download.value.save_as(path := tmp_path / download.value.suggested_filename)
            return path

        rows = list(
            csv.DictReader(export("Every document: CSV").read_text("utf-8-sig").splitlines())
        )
        assert [(r["source"], r["customer"], r["approved"]) for r in rows][:2] == [
            ("0.txt", "Acme0 Ltd", "TRUE"),
            ("dropped/a.txt", "", "FALSE"),
        ]
        header, first, *_ = load_workbook(export("Every document: XLSX")).active.values
        row = dict(zip(header, first, strict=True))
        assert row["approved"] is True and row["day"].isoformat() == "2020-03-01T00:00:00"
        record = json.loads(export("Approved only: JSONL").read_bytes())
        assert record["approved"] and record["fields"]["day"]["spans"][0]["text"] == "March 1, 2020"


def test_words_are_selected_on_pages_scans_and_text(desk, page):
    write_pdf(
        "Buyer North Wind\nand Sons Ltd\nTEL 03-1234-5678 FAX 03-8765-4321\n",
        desk.documents / "a.pdf",
    )
    image = Image.new("RGB", (700, 160), "white")
    ImageDraw.Draw(image).text((40, 50), "TOTAL   $42.50", "black", ImageFont.load_default(44))
    image.save(desk.documents / "scan.png")
    desk.wait_for(review=5)

    def at(*args):
        return point(page, desk, "a.pdf", *args)

    visit(page, desk, "a.pdf")
    drag(page, at("North"), at("Sons"))
    shows(page, "customer", "North Wind and Sons")
    drag(page, at("Buyer", -0.3, -0.3), at("and", 0.6, 0.9))  # a box
    shows(page, "customer", "Buyer and")
    press(page, "Control+z")
    shows(page, "customer", "North Wind and Sons")
    cell(page, "phone").click()
    held = []  # the second click comes before the first is saved
    page.route("**/reading", lambda route: held.append(route), times=1)
    page.mouse.click(*at("03-1234"))
    page.keyboard.down("Shift")
    page.mouse.click(*at("03-8765"))
    page.keyboard.up("Shift")
    while not held:
        page.wait_for_timeout(20)
    held[0].continue_()
    shows(page, "phone", "0312345678", "0387654321")
    press(page, "ArrowUp", "Alt+r")
    shows(page, "phone", "0387654321")
    press(page, "Shift+Enter")
    page.keyboard.type("03-1111-2222\n")
    shows(page, "phone", "0387654321", "0311112222")
    cell(page, "phone").click()
    page.mouse.click(*at("Wind"))  # another field's words lead to that field
    expect(cell(page, "customer").locator("textarea")).to_be_focused()
    press(page, "Alt+0")
    expect(cell(page, "customer").locator("textarea")).to_have_attribute(
        "placeholder", re.compile("Not in")
    )
    assert desk.view("a.pdf")["cells"]["customer"]["checked"]

    visit(page, desk, "scan.png")
    assert page.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
    cell(page, "total").click()
    page.mouse.click(*point(page, desk, "scan.png", "42.50"))
    shows(page, "total", "42.5 USD")

    visit(page, desk, "0.txt")
    box = page.locator(".text").evaluate("""text => {
        const [node, range] = [text.firstChild.firstChild, new Range()];
        range.setStart(node, node.data.indexOf("Acme0"));
        range.setEnd(node, node.data.indexOf("Ltd") + 3);
        return range.getBoundingClientRect().toJSON();
    }""")
    drag(page, (box["left"] + 1, box["top"] + 8), (box["right"] - 1, box["top"] + 8))
    shows(page, "customer", "Acme0 Ltd")


def test_a_models_flags_lead_the_way_and_the_queue_sorts_by_them(model, tmp_path, page):
    (documents := tmp_path / "in").mkdir()
    for seed in range(3):
        (documents / f"{seed}.txt").write_text(toy.notice(seed).text, "utf-8")
    (documents / "odd.txt").write_text(toy.BOILERPLATE, "utf-8")
    (documents / "bad.pdf").write_text("x")
    with running(tmp_path / "new", documents, model) as desk:
        fields = desk.get("state")["schema"]["fields"]
        rules = {"absent": {"required": True}, "start": {"not_before": "end"}}
        desk.set_fields([field | rules.get(field["key"], {}) for field in fields])
        desk.wait_for(review=4, error=1)
        page.goto(desk.url)
        names = page.locator("tbody th")
        expect(names.first).to_have_text("odd.txt")
        page.select_option("select", "out_of_order")
        expect(names).to_have_count(3)
        page.get_by_role("button", name="start", exact=True).click()
        by_start = sorted(["0.txt", "1.txt", "2.txt"], key=lambda name: desk.values(name)["start"])
        expect(names).to_have_text(by_start)
        page.get_by_role("button", name="start", exact=True).click()
        page.reload()
        expect(names).to_have_text(by_start[::-1])
        page.select_option("select", "")
        page.get_by_role("button", name="Unreadable").click()
        expect(page.locator("tbody tr")).to_contain_text(["damaged"])
        page.get_by_role("button", name="All").click()
        page.keyboard.type("/" + desk.values("1.txt")["phone"][0])
        expect(names).to_have_text(["1.txt"])
        press(page, "ArrowDown", "Enter")

        flagged = [key for key, each in desk.view("1.txt")["cells"].items() if each["flags"]]
        assert {"start", "absent"} <= set(flagged) and len(flagged) < len(fields)
        expect(cell(page, "start")).to_contain_text("before the one that it should follow")
        for key in flagged:
            expect(cell(page, key).locator("textarea").first).to_be_focused()
            press(page, "Enter")
        expect(page.locator("#approve")).to_be_focused()
        (title,) = desk.values("1.txt")["title"]
        cell(page, "title").locator("textarea").fill("別の件名")
        press(page, "ArrowDown", "ArrowUp")  # leaving a cell saves it
        shows(page, "title", "別の件名")
        press(page, "Alt+1")  # the model's value is now an alternative
        shows(page, "title", title)
        page.get_by_role("button", name="日本語").click()
        expect(cell(page, "absent")).to_contain_text("必須の項目が空欄です。")
        expect(cell(page, "title").locator("textarea")).to_be_focused()
        press(page, "F1")
        expect(page.locator("dialog")).to_contain_text("次の要確認の項目へ")


def test_conflicts_and_changed_files_are_shown(desk, page):
    visit(page, desk, "0.txt")
    page.keyboard.type("Mine")
    desk.edit("0.txt", customer=["Theirs"])
    press(page, "Enter")
    expect(cell(page, "customer")).to_contain_text("Yours: Mine")
    expect(cell(page, "customer").locator("textarea")).to_have_value("Theirs")
    assert desk.values("0.txt")["customer"] == ["Theirs"]
    page.get_by_role("button", name="Use mine").click()
    shows(page, "customer", "Mine")
    cell(page, "day").locator("textarea").fill("3/4/2020")
    expect(cell(page, "day").locator(".offer span")).to_have_text(["2020-03-04", "2020-04-03"])
    press(page, "Alt+2")
    shows(page, "day", "2020-04-03")

    (desk.documents / "0.txt").write_text(order(7), "utf-8")
    page.get_by_role("button", name="Show them").click()
    expect(page.locator(".text")).to_contain_text("Acme7")
    expect(cell(page, "customer")).to_contain_text("The file has changed since")
    expect(cell(page, "customer").locator("textarea")).to_have_value("Mine")

    page.get_by_role("link", name="Fields").click()
    page.get_by_role("button", name="Add a field").click()
    page.keyboard.type("Kind")
    press(page, "Tab", "C")
    page.get_by_label("Choices").last.fill("order, invoice")
    page.get_by_role("button", name="Save").click()
    page.locator('td[data-field="kind"]').first.click()
    expect(cell(page, "kind").locator("textarea")).to_be_focused()
    page.keyboard.type("inv\n")
    shows(page, "kind", "invoice")
    assert desk.values("0.txt")["day"] == ["2020-04-03"]


def test_a_kill_between_edits_loses_none(tmp_path, page):
    with orders_desk(tmp_path) as desk:
        folders = desk.project, desk.documents
    with command(*folders) as (process, desk):
        visit(page, desk, "0.txt")
        page.keyboard.type("Before\n")
        shows(page, "customer", "Before")
        process.kill()
    page.keyboard.type("2020-05-06\n")
    expect(page.locator(".saving")).to_contain_text("Not saved yet")
    with command(*folders, port=desk.http.base_url.port) as (process, desk):
        shows(page, "day", "2020-05-06")
        process.kill()
    with command(*folders, port=desk.http.base_url.port) as (_, desk):
        assert desk.values("0.txt")["day"] == ["2020-05-06"]
        page.reload()
        expect(cell(page, "customer").locator("textarea")).to_have_value("Before")
        page.get_by_role("button", name="Undo").click()  # the history is kept too
        shows(page, "day", "")
