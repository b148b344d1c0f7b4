import csv
import json
import re
import shlex
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest
import spacy
import yaml
from openpyxl import load_workbook

from spacy_spanie.corpus.samples import permit
from spacy_spanie.corpus.samples.files import write_pdf

ROOT = Path(__file__).parents[1]


def test_the_tutorial_from_a_spreadsheet_to_a_model(spanie, encoder, tmp_path, monkeypatch):
    """Runs the commands in the docs, with a tiny encoder, installing into a scratch folder."""
    manual = (ROOT / "docs" / "training.md").read_text("utf-8")
    init, train, extract = map(
        shlex.split, re.search("```sh\n(.*?)\n```", manual, re.S)[1].split("\n")
    )
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PIP_TARGET", str(tmp_path / "site"))
    Path("docs").mkdir()
    rows = [["file", "許可番号", "許可年月日"]]
    for seed in range(30):
        record = permit.generate(seed)
        write_pdf(record.text, Path(f"docs/{seed}.pdf"))
        values = {key: record.text[start:end] for start, end, key in record.mentions}
        rows.append([f"{seed}.pdf", values["permit_number"], values["issue_date"]])
    with Path("values.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)

    assert spanie(*init[1:])[0] == 0
    assert "already has" in spanie(*init[1:])[2]
    config = spacy.util.load_config("permits/config.cfg")
    config["components"]["spanie_ner"]["model"]["encoder"]["name"] = str(encoder)
    config["training"] |= {"max_steps": 150, "eval_frequency": 150}
    config.to_disk("permits/config.cfg", interpolate=False)
    run = subprocess.run([sys.executable, "-m", *train], capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr

    monkeypatch.syspath_prepend(tmp_path / "site")
    assert spanie(*extract[1:])[0] == 0
    found = list(load_workbook("found.xlsx").active.values)[1:]
    assert sum(row[2] is not None for row in found) >= 20
    with zipfile.ZipFile(next(Path("permits/packages").glob("ja_permits-*.whl"))) as wheel:
        meta = json.loads(wheel.read("ja_permits/meta.json"))
        assert any(name.endswith("encoder.onnx") for name in wheel.namelist())
    assert meta["performance"]["cross-validation_value_f"] > 0.8
    ours, dictionary, *_ = meta["requirements"]
    assert ours.startswith("spacy-spanie>=") and dictionary.startswith("sudachidict-core==")
    assert run.stdout.splitlines()[-1].startswith("More documents would")


def test_init_from_a_sample(spanie, tmp_path):
    assert spanie("init", tmp_path / "my-task", "--sample", "permit")[0] == 0
    project = yaml.safe_load((tmp_path / "my-task" / "project.yml").read_text("utf-8"))
    assert (tmp_path / "my-task" / project["vars"]["data"]).is_file()
    assert json.loads((tmp_path / "my-task" / "meta.json").read_text())["name"] == "my_task"


@pytest.mark.parametrize(
    ("workflow", "corpus"), [("train", "bidding"), ("train-cuad", "cuad"), ("train-sdu", "sdu")]
)
def test_a_workflow_without_its_corpus_stops_and_says_so(workflow, corpus, tmp_path):
    (tmp_path / "project.yml").write_bytes((ROOT / "project.yml").read_bytes())
    words = ["project", "run", workflow, tmp_path, f"--vars.{corpus}_dir", "nowhere"]
    run = subprocess.run([sys.executable, "-m", "spacy", *words], capture_output=True, text=True)
    assert run.returncode != 0 and "There is no corpus in nowhere" in run.stderr
