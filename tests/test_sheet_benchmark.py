"""The benchmark's corpora, from small synthetic archives in upstream's layout."""

import lzma
import zipfile

from benchmarks.sheet_corpora import prepare
from benchmarks.sheets import write_sample

IDS = "abcde"
ARCHIVES = {
    "kleister-nda": {
        "train/in.tsv.xz": lzma.compress("".join(f"{i}.pdf\tparty\tx\ry\n" for i in IDS).encode()),
        "train/expected.tsv": "party=Ash_Inc. party=Elm term=2_years\n" * 5,
        **{f"documents/{i}.pdf": i for i in IDS},
    },
    "deepform": {"data/2020_manifest.csv": "file_id,advertiser\n" + ",Ash\n".join(IDS + "y")},
    "vrdu": {f"ad-buy-form/main/pdfs/{i}.pdf": i for i in IDS + "z"},
    "ICDAR-2019-SROIE": {f"data/img/{i}.jpg": i for i in IDS}
    | {f"data/key/{i}.json": '{"company": "Ash", "total": "9.00"}' for i in IDS},
}


def test_each_corpus_becomes_documents_and_two_sheets(tmp_path):
    (tmp_path / "upstream").mkdir()
    for name, files in ARCHIVES.items():
        with zipfile.ZipFile(tmp_path / "upstream" / f"{name}.zip", "w") as archive:
            for path, content in files.items():
                archive.writestr(f"{name}-commit/{path}", content)
    endings = {"nda": 'e.pdf,,,"Ash Inc.\nElm",2 years', "ads": "e.pdf,,Ash,,,"}
    for name, ending in (endings | {"receipts": ".jpg,Ash,,,9.00"}).items():
        folder = prepare(name, tmp_path)
        assert (folder / "dev.csv").read_text().endswith(f"{ending}\n")
        assert len(list((folder / "docs").iterdir())) == 5
        sizes = [write_sample(folder / "train.csv", tmp_path / "s.csv", n, 0) for n in (2, 0)]
        assert sizes == [2, 4]
