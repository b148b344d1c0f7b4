"""Larger batches run in forked workers."""

import json
import os
import signal
import subprocess
import sys

import psutil
import pytest

from spacy_spanie.extraction.forked import MIN_DOCUMENTS

from . import toy

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="forks")

# Each record names its process. In a worker, the document `07.txt` does what the test asks.
SCRIPT = """
import os, signal, sys, time
from spacy_spanie.cli.app import main
from spacy_spanie.extraction.extractor import Extractor
from spacy_spanie.pipeline.component import SpanieNer

mishap, parent, record = sys.argv.pop(1), os.getpid(), Extractor.record
SpanieNer.count_threads = lambda _: 2

def traced(self, name, document):
    if name.endswith("/07.txt") and os.getpid() != parent:
        exec(mishap)
    return record(self, name, document) | {"is_forked": os.getpid() != parent}

Extractor.record = traced
signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
main()
"""


@pytest.fixture
def docs(tmp_path, pdf):
    for i in range(MIN_DOCUMENTS):
        (tmp_path / f"{i:02}.txt").write_text(toy.notice(i).text, "utf-8")
    (tmp_path / "00.pdf").write_bytes(pdf.read_bytes())
    (tmp_path / "01.pdf").write_text("no PDF")
    return tmp_path


def start(mishap, *words):
    command = [sys.executable, "-c", SCRIPT, mishap, "extract", *words]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen(command, start_new_session=True, **pipes)


def test_workers_give_the_same_records_and_one_that_dies_loses_none(model, extractor, docs):
    records = list(map(json.loads, start("os._exit(9)", model, docs).communicate()[0].splitlines()))
    is_forked = [record.pop("is_forked") for record in records if "error" not in record]
    assert is_forked[0] and not is_forked[-1]
    assert records == list(extractor.extract(docs))


def test_ctrl_c_stops_busy_workers_too(model, docs):
    stuck = "print('stuck', flush=True); time.sleep(600)"
    with start(stuck, model, docs, "-o", docs / "out.csv") as run:
        try:
            assert run.stdout.readline().strip() == b"stuck"
            family = psutil.Process(run.pid).children(recursive=True)
            os.killpg(run.pid, signal.SIGINT)
            errors = run.communicate(timeout=30)[1].decode()  # they all hold its pipes
        finally:
            run.kill()
    assert run.returncode == 130 and "Interrupted" in errors and "Traceback" not in errors
    assert len(family) >= 2
