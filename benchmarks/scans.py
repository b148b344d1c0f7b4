"""What is lost, and what it costs, when the Bidding corpus's PDFs arrive as scans.

python -m benchmarks.scans MODEL BIDDING_DIR/dev [NUMBER_OF_NOTICES]
"""

import io
import sys
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pypdfium2
from PIL import Image

from spacy_spanie.documents.alphabet import in_language
from spacy_spanie.documents.formats import read_content
from spacy_spanie.evaluation.metrics import f_score
from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.records.record import Record
from spacy_spanie.text import letters_and_digits

from .bidding_pdfs import gold_records

DPI = 200
MAX_TILT = 1.5  # degrees
PAPER, INK, GRAIN = 235, 30, 6  # grey levels


def scanned(pdf: Path, rng: np.random.Generator) -> bytes:
    """A PDF of grey, grainy and slightly crooked JPEG pages."""
    pages = []
    for page in pypdfium2.PdfDocument(pdf):
        image = page.render(scale=DPI / 72, grayscale=True).to_pil()
        tilt = rng.uniform(-MAX_TILT, MAX_TILT)
        levels = np.asarray(image.rotate(tilt, Image.Resampling.BICUBIC, fillcolor=255)) / 255
        levels = INK + (PAPER - INK) * levels + rng.normal(0, GRAIN, levels.shape)
        pages.append(Image.fromarray(levels.clip(0, 255).astype(np.uint8)))
    file = io.BytesIO()
    pages[0].save(file, "PDF", resolution=DPI, save_all=True, append_images=pages[1:])
    return file.getvalue()


def values(records: list[Record], keys: list[str]) -> Counter:
    return Counter(
        {
            (i, key, letters_and_digits(str(value)))
            for i, record in enumerate(records)
            for key in keys
            for value in record["fields"][key]["values"]
        }
    )


def main(model: str, split: str, count: str | None = None) -> None:
    extractor, rng = Extractor(model), np.random.default_rng(0)
    golds = [record for record, _ in gold_records(Path(split))][: int(count) if count else None]
    pdfs = [Path(split, "pdf_data", record["source"]) for record in golds]
    scans, seconds, n_pages = [], 0.0, 0
    for pdf in pdfs:
        data, start = scanned(pdf, rng), time.process_time()
        document = in_language(read_content(pdf.name, data), extractor.nlp.lang)
        seconds += time.process_time() - start
        n_pages += len(document.recognised)
        scans.append(extractor.record(pdf.name, document))
    labelled = {key for r in golds for key, entry in r["fields"].items() if entry["spans"]}
    keys = [key for key in extractor.schema.keys if key in labelled]
    gold, scores = values(golds, keys), []
    for name, records in (("PDFs", list(extractor.extract(*pdfs))), ("scans", scans)):
        ours = values(records, keys)
        scores.append(f_score((ours & gold).total(), ours.total(), gold.total()))
        print(f"{name}: value F1 {scores[-1]:.3f}")
    print(f"kept: {scores[1] / scores[0]:.1%}")
    print(f"{seconds / n_pages:.2f} core-seconds a page, over {n_pages} pages")


if __name__ == "__main__":
    main(*sys.argv[1:])
