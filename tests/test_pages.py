import shutil

import pytest
from playwright.sync_api import expect

from spacy_spanie import write
from spacy_spanie.annotations import Mention
from spacy_spanie.corpus.samples.files import write_pdf
from spacy_spanie.documents.document import Document
from spacy_spanie.evaluation.mistakes import Mistakes
from spacy_spanie.records.build import build_record
from spacy_spanie.review.errors import write_errors
from spacy_spanie.review.offline import Reviewed, write_review
from spacy_spanie.schema import Field, Schema

from . import toy


@pytest.fixture
def folder(tmp_path, pdf):
    folder = tmp_path / "in"
    folder.mkdir()
    shutil.copy(pdf, folder / "a.pdf")
    (folder / "b.pdf").write_bytes(b"broken")
    (folder / "c.txt").write_text(
        toy.notice(101).text + "</script><img src=x onerror=alert(1)>", "cp932"
    )
    return folder


def test_the_review_page_in_a_browser(extractor, folder, tmp_path, page):
    write_pdf(toy.notice(100, 160).text, folder / "d.pdf")
    write(extractor, folder, tmp_path / "review.html")
    page.goto((tmp_path / "review.html").as_uri())
    expect(page.locator(".field", has_text="absent")).to_contain_text("Not found")
    page.locator(".field", has_text="phone").locator(".value").first.click()
    expect(page.locator(".box.chosen")).to_be_in_viewport()
    width = page.locator("img").last.evaluate("it => it.decode().then(() => it.naturalWidth)")
    assert width > 500 and page.locator("img").count() == 2
    page.locator('.box[title="prefecture"]').click()
    expect(page.locator(".value.chosen")).to_have_count(2)  # the address too
    page.get_by_label("Next document").click()
    expect(page.get_by_role("alert")).to_contain_text("damaged")
    page.get_by_label("Next document").click()
    page.get_by_role("button", name="件名").click()
    page.reload()
    expect(page.locator(".text")).to_contain_text("</script><img src=x")
    expect(page.locator("img")).to_have_count(0)
    expect(page.locator("mark.chosen")).to_have_attribute("title", "件名")
    page.get_by_label("Next document").click()
    expect(page.locator(".left-out")).to_contain_text("are not drawn")


def test_the_list_says_what_needs_a_look_and_every_value_has_a_place(tmp_path, page):
    schema, text = Schema((Field("phone", type="phone"),)), "𠮷 03-1234-5678 FAX 03-1234-5679"
    cases = {
        "a/long/" * 30 + "shared.txt": (Document(text), {(2, len(text), "phone"): 0.9}),
        "none.txt": (Document(text), {}),
        "unread.pdf": (Document(text, ["page 2"], unread=[2]), {(2, 14, "phone"): 0.9}),
    }
    records = [build_record(name, *case, schema) for name, case in cases.items()]
    write_review(tmp_path / "r.html", (Reviewed(record, text, []) for record in records), schema)
    page.goto((tmp_path / "r.html").as_uri())
    first, *others = page.locator("option").all_text_contents()
    assert first.startswith("shared.txt · no flags")
    assert others == ["none.txt · nothing found", "unread.pdf · 1 to check, 1 warning"]
    page.get_by_role("button", name="0312345679").click()
    expect(page.locator("mark.chosen")).to_have_text(text[2:])
    page.select_option("#chooser", index=2)
    page.get_by_role("button", name="日本語").click()
    expect(page.locator(".reason")).to_contain_text("読み取れないページ")


def test_the_errors_page_pairs_gold_with_prediction_and_filters(tmp_path, page):
    mistakes, text = Mistakes(), "one two <three> four"
    gold = [Mention(0, 3, "a"), Mention(4, 7, "a"), Mention(16, 20, "b")]
    mistakes.add_spans("doc", text, [Mention(0, 3, "a"), Mention(8, 15, "a")], gold, [])
    write_errors(tmp_path / "e.html", mistakes)
    page.goto((tmp_path / "e.html").as_uri())
    rows = page.locator("tbody tr:visible")
    expect(rows).to_have_count(2)
    page.select_option("[name=field]", "a")
    page.reload()
    expect(rows).to_have_count(1)
    expect(rows.locator("td:nth-child(3) mark")).to_have_text(["one", "two"])
    expect(rows.locator("td:nth-child(4) mark")).to_have_text(["one", "<three>"])
    expect(rows).to_contain_text("missed, spurious")
