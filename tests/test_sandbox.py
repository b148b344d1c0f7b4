import multiprocessing
import os
import signal
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from spacy_spanie.documents.sandbox import Interrupted, Sandbox
from spacy_spanie.errors import SpanieError

inherited = {}


def test_a_crash_or_a_hang_fails_alone():
    sandbox = Sandbox()
    with pytest.raises(SpanieError, match="crashed"):
        sandbox.run(os._exit, 139)
    assert sandbox.run(len, "abc") == 3
    sandbox.timeout = 0.3
    with pytest.raises(SpanieError, match="took more than"):
        sandbox.run(time.sleep, 30)
    sandbox.timeout = 30
    assert sandbox.run(len, "abcd") == 4


@pytest.mark.skipif(not hasattr(signal, "alarm"), reason="needs SIGALRM")
@pytest.mark.parametrize("timeout", [600, float("inf")])
def test_the_alarm_in_the_child_never_comes_before_the_timeout(timeout):
    assert Sandbox(timeout).run(signal.alarm, 0) > 600


def test_each_step_gets_the_whole_time_limit():
    sandbox, start = Sandbox(), "import time; from spacy_spanie.documents import sandbox\n"
    sandbox.run(exec, start, {})
    sandbox.timeout = 1
    sandbox.run(exec, start + "for _ in range(5): sandbox.restart_clock(); time.sleep(0.3)", {})
    with pytest.raises(SpanieError, match="took more than 1 seconds"):
        sandbox.run(exec, start + "sandbox.restart_clock(); time.sleep(30)", {})


def test_interrupt_stops_busy_children_without_blaming_their_files(tmp_path):
    sandbox, started = Sandbox(), tmp_path / "started"
    code = f"import time; open({str(started)!r}, 'w').close(); time.sleep(50)"
    with ThreadPoolExecutor() as pool:
        future = pool.submit(sandbox.run, exec, code, {})
        while not (started.exists() or future.done()):
            time.sleep(0.02)
        sandbox.interrupt()
        assert isinstance(future.exception(timeout=20), Interrupted)
    assert sandbox.run(len, "abc") == 3


def extract_in_fork(path):
    return list(inherited["extractor"].extract(path))


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_an_extractor_that_has_read_a_pdf_works_in_a_forked_pool(extractor, pdf, monkeypatch):
    monkeypatch.setitem(inherited, "extractor", extractor)
    records = list(extractor.extract(pdf))
    assert "fields" in records[0]
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map_async(extract_in_fork, [pdf] * 3).get(60) == [records] * 3
    assert list(extractor.extract(pdf)) == records
