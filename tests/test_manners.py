"""What the package leaves behind in someone else's program."""

import subprocess
import sys

SCRIPT = """
import logging, multiprocessing, os, signal, sys, torch, spacy_transformers

def state():
    root = logging.getLogger()
    handlers = signal.getsignal(signal.SIGINT), sys.excepthook, *root.handlers
    return handlers, root.level, root.manager.disable, torch.get_num_threads()

def in_a_fork(work):
    if not (child := os.fork()):
        signal.alarm(60)
        os._exit(work())
    return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])

torch.set_num_threads(2)
logging.disable(logging.DEBUG)
before = state()
torch.randn(600, 600) @ torch.randn(600, 600)  # starts OpenMP's threads

import spacy_spanie
extractor = spacy_spanie.Extractor(sys.argv[1])
extractor.pipe.compile(int8=True)
assert state() == before, (state(), before)
assert in_a_fork(torch.get_num_threads) == 2

def read(path):
    return list(extractor.extract(path))

expected = read(sys.argv[2])
with multiprocessing.get_context("fork").Pool(2) as pool:
    assert pool.map_async(read, [sys.argv[2]] * 2).get(60) == [expected] * 2
assert read(sys.argv[2]) == expected and "fields" in expected[0]
extractor.pipe.use_onnx = False
assert in_a_fork(lambda: "error" in extractor.extract_text("件名 電気の購入" * 200)) == 0
"""


def test_loading_and_export_leave_logging_and_forks_alone(model, pdf):
    done = subprocess.run(
        [sys.executable, "-c", SCRIPT, model, pdf], capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
