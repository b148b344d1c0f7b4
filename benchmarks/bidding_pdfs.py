"""What is lost by starting from the Bidding corpus's PDFs, and by having values but no offsets.

python -m benchmarks.bidding_pdfs score MODEL BIDDING_DIR/dev
python -m benchmarks.bidding_pdfs sheet BIDDING_DIR/train values.csv
"""

import csv
import sys
from collections import Counter
from dataclasses import replace
from pathlib import Path

from spacy_spanie.corpus.convert import resolve_fields
from spacy_spanie.corpus.formats.workbooks import read_bidding
from spacy_spanie.documents.document import Document
from spacy_spanie.evaluation.metrics import f_score
from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.records.build import build_record
from spacy_spanie.records.record import Record
from spacy_spanie.schema import Schema
from spacy_spanie.text import squeeze

# The corpus's own fields, with every value that its labels spell.
SCHEMA = Schema(tuple(replace(field, many=True) for field in Schema.load("bidding").fields[:20]))


def gold_records(split: Path) -> list[tuple[Record, str]]:
    labelled = list(read_bidding(split))
    resolve_fields({"all": labelled}, SCHEMA)
    return [
        (build_record(r.source, Document(r.text), dict.fromkeys(r.mentions, 1.0), SCHEMA), r.text)
        for r in labelled
    ]


def span_texts(records: list[Record]) -> Counter:
    return Counter(
        (i, key, squeeze(span["text"]))
        for i, record in enumerate(records)
        for key in SCHEMA.keys
        for span in record["fields"][key]["spans"]
    )


def score(model: str, split: str) -> None:
    """F1 on span texts from each kind of input, then the gold spans that give no clean value."""
    extractor, pairs = Extractor(model), gold_records(Path(split))
    gold = span_texts([record for record, _ in pairs])
    pdfs = [Path(split, "pdf_data", record["source"]) for record, _ in pairs]
    inputs = {
        "annotated text": [extractor.extract_text(text) for _, text in pairs],
        "PDFs": list(extractor.extract(*pdfs)),
    }
    for name, records in inputs.items():
        ours = span_texts(records)
        print(f"{name}: F1 {f_score((ours & gold).total(), ours.total(), gold.total()):.3f}")
    for record, _ in pairs:
        for warning in record["warnings"]:
            print("gold", record["source"], warning)


def sheet(split: str, output: str) -> None:
    """The gold values as an office would keep them: dates in ISO form, no positions."""
    with Path(output).open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(["file", *SCHEMA.keys])
        for record, _ in gold_records(Path(split)):
            cells = ("\n".join(map(str, entry["values"])) for entry in record["fields"].values())
            writer.writerow([record["source"], *cells])


if __name__ == "__main__":
    {"score": score, "sheet": sheet}[sys.argv[1]](*sys.argv[2:])
