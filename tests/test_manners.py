"""What the package leaves behind in someone else's program."""

import subprocess
import sys

SCRIPT = """
import logging, os, signal, sys, torch, spacy_transformers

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
extractor.pipe.use_onnx = False
assert in_a_fork(lambda: "error" in extractor.extract_text("件名 電気の購入" * 200)) == 0
"""


def test_loading_and_export_leave_logging_and_a_forks_threads_alone(model):
    done = subprocess.run([sys.executable, "-c", SCRIPT, model], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
