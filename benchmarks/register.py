"""Can a register of other issuers' notices be trusted? Cells, flags and the five key fields.

    python -m benchmarks.register MODEL VALUES.jsonl [VALUES.jsonl ...]

Each file lists acceptable values, as for `spanie evaluate`. Its documents lie beside it, or in
a folder `docs` there.
"""

import sys
from pathlib import Path
from statistics import mean

from spacy_spanie.evaluation.tally import cell_metrics
from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.training.evaluate import Evaluation

KEY_FIELDS = {
    "bid_subject",
    "announcement_date",
    "bid_deadline",
    "opening_datetime",
    "procurement_end",
}
BUYER_FIELDS = {"kind", "issuer", "grade", "estimated_price", "award_method"}


def measure(extractor: Extractor, files: list[Path]) -> dict[str, float]:
    evaluation = Evaluation(extractor)
    for file in files:
        evaluation.add_file(file, docs if (docs := file.with_name("docs")).is_dir() else None)
    rows = evaluation.tally.cells
    notices = [[row[key] for key in KEY_FIELDS & row.keys()] for row in rows]
    return {
        "key_cells_all_right": mean(all(cell.is_right for cell in own) for own in notices if own),
        "kind_and_buyer": mean(
            row[key].is_right for row in rows for key in BUYER_FIELDS & row.keys()
        ),
        **cell_metrics([cell for row in rows for cell in row.values()]),
        "calibration_error": evaluation.tally.summary()["value_calibration_error"],
    }


if __name__ == "__main__":
    figures = measure(Extractor(sys.argv[1]), list(map(Path, sys.argv[2:])))
    print(", ".join(f"{name.replace('_', ' ')} {figure:.3f}" for name, figure in figures.items()))
