"""How long a user waits: one model, through each interface, on a folder of PDFs or texts.

    python -m benchmarks.waits MODEL FOLDER [--count 200] [PART ...]

The parts are start, calls, commands, http, sheets and extremes; and glossary, for an acronym
model. Only public names are used, so a copy of this folder measures an earlier version too.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import cycle, islice
from pathlib import Path

import pypdfium2
import yaml

from .extremes import extreme_texts
from .load import CLIENTS, SPANIE, serving
from .measure import drain, isolated, peak_megabytes, seconds, show

MILLION = 999_000
FORMATS = (".jsonl", ".csv", ".xlsx", ".html")
Figures = dict[str, float]


def run(*words: object) -> float:
    command = list(map(str, words))
    return seconds(lambda: subprocess.run(command, check=True, capture_output=True))


def texts_of(files: list[Path]) -> list[str]:
    return [file.read_text("utf-8") if file.suffix == ".txt" else _pdf_text(file) for file in files]


def _pdf_text(file: Path) -> str:
    """PDFium's own, so that every version is given the same."""
    pages = pypdfium2.PdfDocument(file)
    return "".join(page.get_textpage().get_text_range() for page in pages).replace("\r", "")


def start(model: str, files: list[Path], count: int) -> Figures:
    """The quickest of five cold starts."""
    turns = [
        (run(*SPANIE, "extract", model, files[0]), run(sys.executable, "-c", "import spacy"))
        for _ in range(5)
    ]
    ours, spacy = map(min, zip(*turns, strict=True))
    return {"one_file_s": ours, "import_spacy_s": spacy}


def calls(model: str, files: list[Path], count: int) -> Figures:
    """Milliseconds a document: at first sight, then warm."""
    import spacy

    nlp, texts = spacy.load(model), texts_of(files)
    nlp("a")
    ways = {
        "first_pipe_ms": seconds(lambda: drain(nlp.pipe(texts))),
        "pipe_ms": seconds(lambda: drain(nlp.pipe(texts)), 3),
        "call_ms": seconds(lambda: drain(map(nlp, texts))),
    }
    figures = {name: 1000 * taken / len(texts) for name, taken in ways.items()}
    return figures | {"characters": sum(map(len, texts)) / len(texts), "mb": peak_megabytes()}


@contextmanager
def copies(files: list[Path], count: int) -> Iterator[Path]:
    """A folder of `count` files, with room for outputs beside it."""
    with tempfile.TemporaryDirectory() as temporary:
        (folder := Path(temporary, "in")).mkdir()
        for number, file in enumerate(islice(cycle(files), count)):
            shutil.copy(file, folder / f"d{number:06}{file.suffix}")
        yield folder


def commands(model: str, files: list[Path], count: int) -> Figures:
    """Seconds for `spanie extract` on `count` files, to each format, with its start."""
    with copies(files, count) as folder:
        outputs = [folder.with_suffix(suffix) for suffix in FORMATS]
        figures = {
            f"{o.suffix}_s": run(*SPANIE, "extract", model, folder, "-o", o) for o in outputs
        }
        return figures | {"html_mb": outputs[-1].stat().st_size / 2**20}


def sheets(model: str, files: list[Path], count: int) -> Figures:
    """Seconds for the commands that take a sheet, which here is the model's own output."""
    with copies(files, count) as folder:
        sheet, project = folder.with_suffix(".csv"), folder.with_name("project")
        run(*SPANIE, "extract", model, folder, "-o", sheet)
        read = "--documents", folder
        figures = {"init_s": run(*SPANIE, "init", project, "--data", sheet, *read)}
        lang = yaml.safe_load((project / "project.yml").read_text("utf-8"))["vars"]["lang"]
        guessed = "--lang", lang, "--schema", project / "schema.yml"
        return figures | {
            "convert_s": run(*SPANIE, "convert", sheet, project / "corpus", *guessed, *read),
            "evaluate_s": run(*SPANIE, "evaluate", model, sheet, *read),
        }


def glossary(model: str, files: list[Path], count: int) -> Figures:
    """Seconds for one file and for `count`."""
    with copies(files, count) as folder:
        inputs = {"one_file_s": files[0], "all_s": folder}
        return {name: run(*SPANIE, "glossary", model, path) for name, path in inputs.items()}


def http(model: str, files: list[Path], count: int) -> Figures:
    """Milliseconds a file, from one client and from many."""
    with serving(model) as (_, client), ThreadPoolExecutor(CLIENTS) as pool:

        def post(file: Path) -> None:
            upload = {"file": (file.name, file.read_bytes())}
            client.post("/extract", files=upload).raise_for_status()

        drain(pool.map(post, files[:4]))
        many = seconds(lambda: drain(pool.map(post, islice(cycle(files), count))))
        one = seconds(lambda: drain(map(post, files)))
    return {"one_client_ms": 1000 * one / len(files), "many_clients_ms": 1000 * many / count}


def extremes(model: str, files: list[Path], count: int) -> Figures:
    """Seconds for the record of a million characters in each shape, and the most memory of all."""
    from spacy_spanie import Extractor

    extractor, figures = Extractor(model), {}
    for shape, text in extreme_texts(texts_of(files), extractor.nlp.lang, MILLION).items():
        figures[shape] = seconds(lambda text=text: extractor.extract_text(text))  # type: ignore[misc]
    return figures | {"mb": peak_megabytes()}


PARTS = {part.__name__: part for part in (start, calls, commands, http, sheets, extremes, glossary)}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model")
    parser.add_argument("folder", type=Path)
    parser.add_argument("parts", nargs="*", default=list(PARTS)[:-1])
    parser.add_argument("--count", type=int, default=200, help="files for commands and HTTP")
    args = parser.parse_intermixed_args()
    documents = sorted(path for path in args.folder.iterdir() if path.is_file())
    for name in args.parts:
        show(name, isolated(PARTS[name], args.model, documents, args.count))
