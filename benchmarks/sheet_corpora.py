"""Three public corpora, each as a user would bring it: `docs/`, `train.csv` and `dev.csv`.

nda       Kleister NDA, labelled by Applica.ai: its 254 training contracts
ads       TV advertising orders, with values by Project Deepform and PDFs from VRDU: the first 200
receipts  ICDAR 2019 SROIE, labelled by its organisers: a seeded 150
"""

import csv
import json
import lzma
import shutil
from collections.abc import Callable
from pathlib import Path
from random import Random

from spacy_spanie.corpus.datasets.fetch import fetch
from spacy_spanie.text import decode

Rows = list[tuple[Path, dict[str, str]]]
Download = Callable[[str], Path]
COMMITS = {
    "applicaai/kleister-nda": "c2c7bf069b",
    "project-deepform/deepform": "e6e1ff5a78e49cbc3c0625e4373b5b26f669e79f",
    "google-research-datasets/vrdu": "04a4df7ac5cc694e51c48115c03fe428f0e240cc",
    "zzzDavid/ICDAR-2019-SROIE": "27be4271b2",
}
FIELDS = {
    "nda": ["effective_date", "jurisdiction", "party", "term"],
    "ads": ["contract_num", "advertiser", "gross_amount", "flight_from", "flight_to"],
    "receipts": ["company", "date", "address", "total"],
}


def prepare(name: str, root: Path) -> Path:
    """The corpus's folder in `root`, fetched unless it is there. Its last fifth is dev."""

    def download(repository: str) -> Path:
        target = root / "upstream" / repository.partition("/")[2]
        url = f"https://codeload.github.com/{repository}/zip/{COMMITS[repository]}"
        fetch(url, target, target.with_suffix(".zip"))
        return next(path for path in target.iterdir() if path.is_dir())

    folder = root / name
    if not (folder / "dev.csv").is_file():
        rows = {"nda": _nda, "ads": _ads, "receipts": _receipts}[name](download)
        (folder / "docs").mkdir(parents=True, exist_ok=True)
        for path, _ in rows:
            shutil.copy(path, folder / "docs")
        cells = [[path.name, *(row.get(key, "") for key in FIELDS[name])] for path, row in rows]
        header, n_train = ["file", *FIELDS[name]], len(rows) - len(rows) // 5
        write_csv(folder / "train.csv", [header, *cells[:n_train]])
        write_csv(folder / "dev.csv", [header, *cells[n_train:]])
    return folder


def write_csv(path: Path, rows: list[list[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def _nda(download: Download) -> Rows:
    source, rows = download("applicaai/kleister-nda"), []
    with (
        lzma.open(source / "train/in.tsv.xz", "rt", encoding="utf-8", newline="\n") as inputs,
        (source / "train/expected.tsv").open(encoding="utf-8") as answers,
    ):
        for line, pairs in zip(inputs, answers, strict=True):
            values: dict[str, list[str]] = {}
            for key, _, value in (pair.partition("=") for pair in pairs.split()):
                values.setdefault(key, []).append(value.replace("_", " "))
            cells = {key: "\n".join(each) for key, each in values.items()}
            rows.append((source / "documents" / line.partition("\t")[0], cells))
    return rows


def _ads(download: Download) -> Rows:
    manifest = download("project-deepform/deepform") / "data/2020_manifest.csv"
    with manifest.open(encoding="utf-8-sig", newline="") as file:
        values = {row["file_id"]: row for row in csv.DictReader(file)}
    pdfs = sorted(download("google-research-datasets/vrdu").glob("ad-buy-form/main/pdfs/*.pdf"))
    return [(pdf, values[pdf.stem]) for pdf in pdfs if pdf.stem in values][:200]


def _receipts(download: Download) -> Rows:
    data = download("zzzDavid/ICDAR-2019-SROIE") / "data"
    keys = sorted(data.glob("key/*.json"))
    Random(0).shuffle(keys)
    return [(data / f"img/{k.stem}.jpg", json.loads(decode(k.read_bytes()))) for k in keys[:150]]
