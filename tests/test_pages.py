import shutil

import pytest
from playwright.sync_api import expect

from spacy_spanie import write

from . import toy


@pytest.fixture
def folder(tmp_path, pdf):
    folder = tmp_path / "in"
    folder.mkdir()
    shutil.copy(pdf, folder / "a.pdf")
    (folder / "b.pdf").write_bytes(b"broken")
    (folder / "c.txt").write_text(toy.notice(101).text + "<img src=x onerror=alert(1)>", "cp932")
    return folder


def test_the_review_page_in_a_browser(extractor, folder, tmp_path, page):
    write(extractor, folder, tmp_path / "review.html")
    page.goto((tmp_path / "review.html").as_uri())
    shown = page.locator("article:visible")
    expect(shown.locator(".missing")).to_contain_text("absent")
    shown.locator(".field", has_text="phone").locator(".value").first.click()
    expect(shown.locator(".box.chosen")).to_be_in_viewport()
    assert (
        shown.locator("img").evaluate("image => image.decode().then(() => image.naturalWidth)")
        > 500
    )
    shown.locator('.box[title="prefecture"]').click()
    expect(shown.locator(".value.chosen")).to_have_count(2)  # the address too
    page.click("#next")
    expect(shown).to_contain_text("damaged")
    page.click("#next")
    expect(shown.locator(".text")).to_contain_text("<img src=x")
    expect(shown.locator("img")).to_have_count(0)
