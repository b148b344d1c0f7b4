"""A batch loses nothing of the user's, and nothing that it has finished."""

import csv
import json
import os
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path

import pytest
import spacy
from openpyxl import load_workbook

from spacy_spanie import SpanieError, write
from spacy_spanie.extraction.batch import FORMATS, Batch, write_batch
from spacy_spanie.extraction.journal import Journal

from . import toy


@pytest.fixture
def docs(tmp_path):
    (folder := tmp_path / "docs").mkdir()
    for i in range(3):
        (folder / f"{i}.txt").write_text(toy.notice(i).text, "utf-8")
    return folder


def names(records):
    return [Path(record["source"]).name for record in records]


def count_reads(extractor, monkeypatch):
    reads, run = [], extractor.try_source
    monkeypatch.setattr(extractor, "try_source", lambda source: reads.append(source) or run(source))
    return reads


@pytest.mark.parametrize("suffix", FORMATS)
def test_only_an_unchanged_output_is_replaced(spanie, extractor, docs, tmp_path, suffix):
    write(extractor, docs, docs / f"out{suffix}")
    copy = shutil.copytree(docs, tmp_path / "copy", copy_function=shutil.copyfile)
    (copy / "0.txt").unlink()
    write(extractor, copy, output := copy / f"out{suffix}")
    assert output.read_bytes() != (docs / output.name).read_bytes()
    output.write_bytes(changed := output.read_bytes() + b"\n")
    (own := tmp_path / f"own{suffix}").write_bytes(changed)
    for path, cause in {output: "has changed", own: "not a known output"}.items():
        code, _, errors = spanie("extract", "no-model", copy, "-o", path)
        assert code == 2 and cause in errors and path.read_bytes() == changed


def test_a_glossary_spares_a_users_file(spanie, docs, tmp_path):
    nlp = spacy.blank("en")
    nlp.add_pipe("spanie_acronym_rule")
    nlp.to_disk(tmp_path / "rule")
    (docs / "a.jsonl").write_text('{"id": 7, "text": "A hidden Markov model (HMM) is used."}')
    command = "glossary", tmp_path / "rule", docs / "a.jsonl", "-o", (output := docs / "g.csv")
    assert spanie(*command)[0] == spanie(*command)[0] == 0
    assert output.read_text("utf-8-sig").endswith(",7,HMM,hidden Markov model\n")
    output.write_text("mine")
    assert spanie(*command)[0] == 2 and output.read_text() == "mine"


def test_a_file_saved_during_the_run_survives_and_so_do_the_records(extractor, docs, monkeypatch):
    output, reads = docs / "out.csv", count_reads(extractor, monkeypatch)
    with pytest.raises(SpanieError, match="records are kept"):
        write_batch(extractor, Batch([docs], output), lambda _: output.write_text("mine"))
    assert output.rename(docs / "mine.csv").read_text() == "mine"
    assert write(extractor, docs, output) == [] and len(reads) == 3


def test_a_link_stays_a_link_and_a_private_file_private(extractor, docs, tmp_path):
    (link := tmp_path / "latest.jsonl").symlink_to(target := tmp_path / "runs" / "1.jsonl")
    write(extractor, docs, link)
    target.chmod(0o600)
    write(extractor, docs / "0.txt", link)
    assert link.is_symlink() and target.stat().st_mode & 0o777 == 0o600
    assert names([json.loads(target.read_bytes())]) == ["0.txt"]


def test_earlier_outputs_are_no_documents(spanie, model, extractor, docs):
    for name in ("a.jsonl", "a.html"):
        write(extractor, docs, docs / name)
        shutil.copy(docs / name, docs / f"renamed-{name}")
    assert spanie("prelabel", model, docs, "-o", docs / "t.jsonl", "--tool", "doccano")[0] == 0
    (docs / "own.jsonl").write_text('{"source": "mail", "error": "", "text": "件名"}', "utf-8")
    assert names(extractor.extract(docs)) == ["0.txt", "1.txt", "2.txt", "own.jsonl:1"]


def test_ids_reach_the_spreadsheets(extractor, docs):
    ids = [12345678901234567890, "007", "=1", "\ud800"]
    (docs / "a.jsonl").write_text("\n".join(json.dumps({"id": i, "text": "件名"}) for i in ids))
    for name in ("out.csv", "out.xlsx"):
        write(extractor, docs, docs / name)
    with (docs / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        in_csv = [row["id"] for row in csv.DictReader(file)]
    in_xlsx = [row[1] for row in load_workbook(docs / "out.xlsx").active.values]
    assert in_csv == ["", "", "", str(ids[0]), "007", "'=1", "\\ud800"]
    assert in_xlsx == ["id", "", "", "", str(ids[0]), "007", "=1", "\\ud800"]


def test_links_are_followed_once_and_a_closed_folder_fails_alone(
    extractor, docs, tmp_path, monkeypatch
):
    for folder in (tmp_path / "far", docs / "near", docs / "closed", tmp_path / "unrelated"):
        folder.mkdir()
        (folder / f"{folder.name}.txt").write_text("件名", "utf-8")
    links = {"far": "../far", "far2": "../far", "alias": "near", "up": "..", "here": "."}
    for name, target in (links | {"loop.txt": "loop.txt", "share": "/nowhere"}).items():
        (docs / name).symlink_to(target)
    (tmp_path / "far" / "back").symlink_to(docs)
    iterdir = Path.iterdir

    def listing(path):  # permissions would not stop root
        if path.name == "closed":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", listing)
    errors = write(extractor, docs, output := tmp_path / "out.jsonl")
    sources = [json.loads(line)["source"] for line in output.read_bytes().splitlines()]
    found = ["closed", "far/far.txt", "loop.txt", "near/near.txt", "share"]
    assert sources[3:] == [str(docs / name) for name in found]
    assert names(errors) == ["closed", "loop.txt", "share"] and "denied" in errors[0]["error"]


def test_a_read_only_folder_and_another_run_are_told_apart(extractor, docs, monkeypatch):
    other = Journal(docs / ".out.csv.progress", "")
    with pytest.raises(SpanieError, match="Another run"):
        write(extractor, docs, docs / "out.csv")
    other.close()
    monkeypatch.setattr(os, "access", lambda *_: False)
    with pytest.raises(SpanieError, match="read-only"):
        Batch([docs], docs / "out.csv")


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
@pytest.mark.parametrize("suffix", FORMATS)
def test_a_full_disk_is_a_clear_error_and_keeps_the_records(extractor, docs, monkeypatch, suffix):
    resource = pytest.importorskip("resource")
    output, reads = docs / f"out{suffix}", count_reads(extractor, monkeypatch)
    limits, done = resource.getrlimit(resource.RLIMIT_FSIZE), []

    def fill_the_disk(record):
        done.append(record)
        if len(done) == 3:
            resource.setrlimit(resource.RLIMIT_FSIZE, (200, limits[1]))

    with pytest.raises(SpanieError, match=r"Cannot write .*too large"):
        try:
            write_batch(extractor, Batch([docs], output), fill_the_disk)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert not output.exists() and write(extractor, docs, output) == [] and len(reads) == 3


def test_a_full_journal_is_a_clear_error(tmp_path):
    journal = Journal(tmp_path / "progress", "")
    journal._run("PRAGMA max_page_count = 5")
    with pytest.raises(SpanieError, match="disk full"):
        journal.put("a", "stamp", {"source": "a"}, "x" * 100_000)
    journal.close()


def test_documents_that_finish_behind_a_slow_one_are_kept(extractor, docs, monkeypatch):
    release, run, done = threading.Event(), extractor.try_source, []

    def slow_first(source):
        if source.name.endswith("0.txt"):
            release.wait(30)
        return run(source)

    def interrupt(record):
        done.append(record)
        if len(done) == 2:
            raise KeyboardInterrupt

    monkeypatch.setattr(extractor.pipe, "n_threads", 2)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(extractor, "try_source", slow_first)
        write_batch(extractor, Batch([docs], docs / "out.csv"), interrupt)
    release.set()
    reads = count_reads(extractor, monkeypatch)
    write(extractor, docs, docs / "out.csv")
    assert [Path(source.name).name for source in reads] == ["0.txt"]


STUCK = """
import signal, sys, time
from spacy_spanie import Extractor
from spacy_spanie.cli.app import main

record = Extractor.record

def stuck(self, name, document):
    if name.endswith("2.txt"):
        time.sleep(0.5)
        print("stuck", flush=True)
        time.sleep(600)
    return record(self, name, document)

Extractor.record = stuck
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
main()
"""


def test_ctrl_c_does_not_wait_for_the_model(model, docs):
    words = [sys.executable, "-c", STUCK, "extract", model, docs, "-o", docs / "out.csv"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as run:
        try:
            assert run.stdout.readline().strip() == b"stuck"
            run.send_signal(signal.SIGINT)
            errors = run.communicate(timeout=30)[1].decode()
        finally:
            run.kill()
    assert run.returncode == 130 and errors.startswith("Interrupted") and "Traceback" not in errors
    journal = Journal(docs / ".out.csv.progress", "")
    assert "fields" in journal.get(str(docs / "0.txt"))[0]
    journal.close()
