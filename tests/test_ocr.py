import io
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pypdfium2
import pytest
from PIL import Image, ImageDraw, ImageFont
from reportlab.lib.utils import ImageReader
from reportlab.pdfbase import pdfmetrics, ttfonts
from reportlab.pdfgen.canvas import Canvas

import spacy_spanie
from spacy_spanie.documents import cache, limits, ocr, pages, pdf
from spacy_spanie.documents.alphabet import in_language
from spacy_spanie.documents.document import N_GUESSES, Document
from spacy_spanie.documents.formats import read_content
from spacy_spanie.documents.sandbox import Sandbox
from spacy_spanie.errors import SpanieError
from spacy_spanie.records.build import build_record
from spacy_spanie.schema import Schema

from .test_documents import make_pdf

TEXT = "Ardle Mills Limited\nDate: 14 May 2027\nTOTAL 86.40\n"


@pytest.fixture(autouse=True)
def small_pages(monkeypatch):
    monkeypatch.setattr(ocr, "DETECTED_PIXELS", 150_000)
    monkeypatch.setattr(pdf, "SCAN_PIXELS", 250_000)


def receipt(only=None):
    image = Image.new("L", (520, 260), 255)
    cells = [(30, 40, "Ardle Mills Limited"), (30, 95, "Date: 14 May 2027")]
    for x, y, text in [*cells, (30, 150, "TOTAL"), (400, 150, "86.40")]:
        if only is None or text == only:
            ImageDraw.Draw(image).text((x, y), text, font=ImageFont.load_default(28))
    return image


def saved(image, format_="PNG", **options):
    image.save(file := io.BytesIO(), format_, **options)
    return file.getvalue()


def ink_box(image):
    return Image.eval(image.convert("L"), lambda level: 255 * (level < 128)).getbbox()


def total_box(document):
    start = document.text.rindex("86.40")
    (box,) = document.boxes(start, start + 5)
    return list(box.values())


def scan_pdf(stamp=None):
    canvas = Canvas(file := io.BytesIO(), pagesize=(260, 130))
    canvas.drawImage(ImageReader(receipt()), 0, 0, 260, 130)
    if stamp:
        canvas.drawString(15, 10, stamp)
    canvas.save()
    return file.getvalue()


@pytest.mark.parametrize("angle", [0, 3, 90, 178, 270])
def test_a_turned_page_reads_in_rows_with_boxes_on_its_ink(angle):
    def turned(image):
        return image.rotate(angle, Image.Resampling.BICUBIC, expand=True, fillcolor=255)

    document = read_content("a.png", saved(turned(receipt())))
    assert (document.text, document.recognised) == (TEXT, [1])
    assert total_box(document) == pytest.approx([1, *ink_box(turned(receipt("86.40")))], abs=10)
    assert document.certainty(0, len(TEXT)) == 1


def test_a_ruled_row_starts_with_its_centred_label():
    image = Image.new("L", (600, 280), 255)
    draw, font = ImageDraw.Draw(image), ImageFont.load_default(24)
    for i, text in enumerate(["Paper", "North depot", "Dock Street", "Frome", "Monday"]):
        draw.text((220, 30 + 44 * i), text, font=font)
    for y, text in ((30, "Title"), (118, "Place"), (206, "Day")):
        draw.text((30, y), text, font=font)
    for y in (22, 66, 198, 242):
        draw.line((20, y, 580, y))
    data = saved(image.rotate(181, Image.Resampling.BICUBIC, fillcolor=255))
    text = "Title Paper\nPlace\nNorth depot\nDock Street\nFrome\nDay Monday\n"
    assert read_content("a.png", data).text == text


@pytest.mark.parametrize(
    ("text", "n_reads"), [("WMWMWHOMEWORKMW", 1), ("fill it till I sit", 2), ("fill it 111", 3)]
)
def test_a_line_of_narrow_characters_is_read_again_unsqueezed(monkeypatch, text, n_reads):
    font = ImageFont.load_default(36)
    image = Image.new("RGB", (round(font.getlength(text)) + 16, ocr.STRIP_HEIGHT), "white")
    ImageDraw.Draw(image).text((8, 2), text, "black", font)
    squeezes, read = [], ocr._read
    monkeypatch.setattr(ocr, "_read", lambda s, by=1: squeezes.append(by) or read(s, by))
    assert ocr._read_squeezed(np.asarray(image), 32).text == text
    assert [by < 1 for by in squeezes] == [True, False, False][:n_reads]


@pytest.mark.parametrize(("squeezed", "n_reads"), [("額1000円", 2), ("額100円", 3)])
def test_a_squeezed_number_stands_only_if_it_reads_the_same_at_full_width(
    monkeypatch, squeezed, n_reads
):
    def reading(text):
        steps = [16 if character.isascii() else 32 for character in text]
        guesses = np.ones((len(text), 2, N_GUESSES), np.float32)
        guesses[:, 0, 0] = list(map(ord, text))
        return ocr.Reading(guesses, (np.cumsum(steps) - np.divide(steps, 2)) / 400)

    def read(strip, squeeze=1):
        reads.append(squeeze)
        return reading((squeezed if squeeze < 1 else "額1000円") + "とする。以上。")

    reads = []
    monkeypatch.setattr(ocr, "_read", read)
    assert ocr._read_squeezed(np.zeros((48, 400, 3)), 32).text.startswith("額1000円")
    assert len(reads) == n_reads


def test_a_photo_is_read_and_drawn_as_its_exif_turns_it():
    exif = Image.Exif()
    exif[0x0112] = 6
    data = saved(receipt().rotate(90, expand=True), "JPEG", exif=exif)
    assert total_box(read_content("a.JPG", data))[1:] == pytest.approx(
        ink_box(receipt("86.40")), abs=10
    )
    width, height, drawn = pdf.render_pages(data, [1])[1]
    assert (width, height) == (520, 260)
    assert ink_box(Image.open(io.BytesIO(drawn))) == pytest.approx(ink_box(receipt()), abs=2)


def test_a_tiff_has_pages_and_each_restarts_the_clock(monkeypatch):
    restarts = []
    monkeypatch.setattr(pages, "restart_clock", lambda: restarts.append(1))
    more = [Image.new("L", (520, 260), 255), receipt("86.40")]
    data = saved(receipt("TOTAL"), "TIFF", save_all=True, append_images=more)
    document = read_content("a.tif", data)
    assert (document.text, document.recognised, len(restarts)) == ("TOTAL\n86.40\n", [1, 3], 3)
    assert total_box(document)[0] == 3


@pytest.mark.parametrize("kind", ["transparent", "16 bits", "fax"])
def test_unusual_images_look_as_in_a_viewer(kind):
    image = receipt()
    if kind == "transparent":
        data = saved(Image.merge("LA", [image.point(lambda _: 0), image.point(lambda x: 255 - x)]))
    elif kind == "16 bits":
        data = saved(Image.fromarray(np.asarray(image, np.uint16) * 250 + 1000))
    else:
        data = saved(image.resize((520, 130)).convert("1", dither=0), "TIFF", dpi=(200, 100))
    drawn = Image.open(io.BytesIO(pdf.render_pages(data, [1])[1][2]))
    assert ink_box(drawn) == pytest.approx(ink_box(image), abs=3)


@pytest.mark.parametrize("stamp", [None, "Filed 2027"])
def test_only_the_scanned_page_of_a_pdf_is_recognised(stamp):
    file = pypdfium2.PdfDocument(make_pdf([(70, 400, "Cover")]))
    file.import_pages(pypdfium2.PdfDocument(scan_pdf(stamp)))
    file.save(data := io.BytesIO())
    document = read_content("a.pdf", data.getvalue())
    assert document.text == f"Cover\n{TEXT}" + (f"{stamp}\n" if stamp else "")
    assert document.recognised == [2]
    expected = [2, *(x / 2 for x in ink_box(receipt("86.40")))]
    assert total_box(document) == pytest.approx(expected, abs=5)


def test_text_on_a_picture_stays_exact():
    canvas = Canvas(file := io.BytesIO(), pagesize=(260, 130))
    canvas.drawImage(ImageReader(Image.new("L", (9, 9), 230)), 0, 0, 260, 130)
    canvas.drawString(15, 60, "Order Il1 O0")
    canvas.save()
    document = read_content("a.pdf", file.getvalue())
    assert (document.text, document.recognised) == ("Order Il1 O0\n", [])


def test_a_font_without_a_unicode_map_is_recognised():
    pdfmetrics.registerFont(ttfonts.TTFont("Vera", "Vera.ttf", asciiReadable=False))
    canvas = Canvas(file := io.BytesIO(), pagesize=(260, 130))
    canvas.setFont("Vera", 14)
    canvas.drawString(15, 60, "Fee due on 14 May 2027")
    canvas.save()
    document = read_content("a.pdf", file.getvalue().replace(b"/ToUnicode", b"/NoUnicode"))
    assert (document.text, document.recognised) == ("Fee due on 14 May 2027\n", [1])


def test_an_illegible_page_is_named(monkeypatch):
    monkeypatch.setattr(ocr, "MIN_CONFIDENCE", 2)
    document = read_content("a.pdf", scan_pdf("Filed 2027"))
    assert (document.unread, document.warnings) == ([1], ["page 1 could not be read"])


def test_ordinary_pdfs_never_import_ocr():
    code = """import sys; from spacy_spanie.documents.formats import read_content
read_content("a.pdf", sys.stdin.buffer.read())
print({"cv2", "onnxruntime", "rapidocr"} & set(sys.modules))"""
    data = make_pdf([(70, 400, "a")], [])
    assert subprocess.check_output([sys.executable, "-c", code], input=data).strip() == b"set()"


def test_bad_images_name_their_cause(monkeypatch):
    with pytest.raises(SpanieError, match="damaged"):
        read_content("a.jpg", saved(receipt(), "JPEG")[:900])
    with pytest.raises(SpanieError, match="OCR found none"):
        read_content("a.png", saved(Image.new("L", (1, 900), 255)))
    monkeypatch.setattr(limits, "MAX_PIXELS", 1000)
    with pytest.raises(limits.TooLargeError, match="1,000 pixels"):
        read_content("a.png", saved(receipt()))


def guessed(text, others=None, chance=0.6):
    """A recognised text, with the runner-up of some characters."""
    guesses = np.zeros((len(text), 2, N_GUESSES), np.float32)
    for row, character in zip(guesses, text, strict=True):
        row[0], row[1, 0] = ord(character), 1
        if other := (others or {}).get(character):
            row[0, 1], row[1, :2] = ord(other), (chance, 1 - chance)
    return Document(text, recognised=[1], guesses=guesses)


@pytest.mark.parametrize(
    ("lang", "seen", "others", "text"),
    [
        ("ja", "高压電力", {"压": "圧"}, "高圧電力"),
        ("zh", "高压", {"压": "圧"}, "高压"),
        (None, "高压", {"压": "圧"}, "高压"),
        ("ja", "ガス·テク/ロジー 1/2", None, "ガス・テクノロジー 1/2"),
        ("ja", "ニ丁目のテニス場", None, "二丁目のテニス場"),
        ("ja", "T380-0000 NT380-0000", None, "〒380-0000 NT380-0000"),
        ("ja", "電気の購人と法人", {"人": "入"}, "電気の購入と法人"),
        ("en", "Zoë：5 Н", {"：": ":", "Н": "H", "ë": "e"}, "Zoë:5 H"),
        ("en", "Te1 0123, RM1.50", {"1": "l"}, "Tel 0123, RM1.50"),
        ("en", "to 東京", None, "to 東京"),
    ],
)
def test_guesses_follow_the_language(lang, seen, others, text):
    document = guessed(seen, others)
    assert in_language(document, lang).text == text
    assert in_language(replace(document, guesses=0 * document.guesses), lang).text == seen


@pytest.mark.parametrize(
    ("seen", "middles", "text"),
    [
        ("8 058", [0, 0.35, 0.7, 1.4, 2.1], "8058"),
        ("8 058", [0, 0.7, 1.4, 2.1, 2.8], "8 058"),
        ("1 45", [0, 0.25, 0.5, 0.85], "1 45"),
        ("件名電気", [0, 0.7, 2.1, 2.8], "件名 電気"),
    ],
)
def test_spaces_follow_the_distances_between_characters(seen, middles, text):
    reading = ocr.Reading(guessed(seen).guesses, np.array(middles))
    assert ocr._spaced(ocr._with_whole_numbers(reading, 1), ocr.WIDE_STEP).text == text


def test_unsure_recognition_lowers_a_score():
    document = guessed("17 or else 38", {"3": "9"}, chance=0.4)
    schema = Schema.from_dict({"fields": [{"key": "code", "many": True}]})
    record = build_record("a", document, {(0, 2, "code"): 0.9, (11, 13, "code"): 0.9}, schema)
    assert record["fields"]["code"]["scores"] == [0.9, 0.45]
    assert record["recognised_pages"] == [1]


def test_a_scan_is_recognised_once_for_every_language(tmp_path, monkeypatch):
    paths = [tmp_path / name for name in ("a.png", "missing.pdf", "b.txt")]
    paths[0].write_bytes(saved(receipt()))
    paths[2].write_text("old")
    scan, error, _ = cache.read_all(paths, None, tmp_path / "cache")
    assert scan.text == TEXT and isinstance(error, SpanieError)
    monkeypatch.setattr(Sandbox, "run", lambda *_: pytest.fail("read again"))
    paths[2].write_text("new")
    again, _, changed = cache.read_all(paths, "en", tmp_path / "cache")
    assert (again.text, again.recognised, changed.text) == (TEXT, [1], "new")
    assert again.boxes(0, len(TEXT)) == scan.boxes(0, len(TEXT))
    for entry in (tmp_path / "cache").iterdir():
        entry.write_bytes(entry.read_bytes()[:50])
    assert next(cache.read_all(paths[2:], "en", tmp_path / "cache")).text == "new"


def test_read_document_is_public(tmp_path):
    (tmp_path / "a.pdf").write_bytes(make_pdf([(70, 400, "Hello")]))
    document = spacy_spanie.read_document(str(tmp_path / "a.pdf"))
    assert (document.text, document.warnings) == ("Hello\n", [])
    with pytest.raises(SpanieError, match="cannot be opened"):
        spacy_spanie.read_document(tmp_path / "b.pdf")
