"""From a sheet to an installed model, on three public corpora, with no edits to the project.

    python -m benchmarks.sheets [nda ads receipts] [--sizes 20 50 0] [--seeds 0 1 2]

Each run is `spanie init` and `spacy project run train` on a seeded sample of `train.csv`, then
`spanie evaluate` on `dev.csv`. Seconds are those of the first two; with a filled --cache they leave
out reading and OCR. Memory is the peak of all their processes' resident sizes together.
"""

import argparse
import csv
import json
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from random import Random
from statistics import mean

import psutil

from spacy_spanie.corpus.convert import CACHE

from .measure import show
from .sheet_corpora import FIELDS, prepare, write_csv

SPANIE = "spacy_spanie"


def python(work: Path, *words: object) -> int:
    """Run a module, installing into `work` only. Returns its peak megabytes."""
    command, peak = [sys.executable, "-m", *map(str, words)], 0
    with tempfile.TemporaryFile() as log:
        environment = os.environ | {"PIP_TARGET": str(work / "site")}
        process = psutil.Popen(command, env=environment, stdout=log, stderr=subprocess.STDOUT)
        while process.poll() is None:
            with suppress(psutil.Error):  # one of them ended meanwhile
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.2)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{' '.join(command)} failed:\n{log.read().decode(errors='replace')}")
    return peak // 2**20


def write_sample(source: Path, target: Path, size: int, seed: int) -> int:
    """With one seed, a smaller sample is part of a larger one. Returns the number of rows."""
    with source.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    chosen = sorted(Random(seed).sample(range(len(rows)), len(rows))[: size or None])
    write_csv(target, [header, *(rows[i] for i in chosen)])
    return len(chosen)


def run(corpus: Path, size: int, seed: int, cache: Path | None, keep: Path | None) -> dict:
    with tempfile.TemporaryDirectory() as folder:
        work, docs = Path(folder), ("--documents", corpus / "docs")
        project, sheet, scores = work / corpus.name, work / "train.csv", work / "scores.json"
        n_rows = write_sample(corpus / "train.csv", sheet, size, seed)
        if cache:
            cache.mkdir(parents=True, exist_ok=True)
            (project / "corpus").mkdir(parents=True)
            (project / "corpus" / CACHE).symlink_to(cache.resolve(), target_is_directory=True)
        start = time.perf_counter()
        peak = max(
            python(work, SPANIE, "init", project, "--data", sheet, *docs),
            python(work, "spacy", "project", "run", "train", project, "--vars.seed", seed),
        )
        seconds, model = time.perf_counter() - start, project / "training" / "model-best"
        kept = ("--cache", cache) if cache else ()
        python(work, SPANIE, "evaluate", model, corpus / "dev.csv", *docs, *kept, "-o", scores)
        summary = json.loads(scores.read_bytes())["dev"]
        if keep:
            with (corpus / "dev.csv").open(encoding="utf-8", newline="") as file:
                paths = [corpus / "docs" / row["file"] for row in csv.DictReader(file)]
            records = keep / f"{corpus.name}-{n_rows}-{seed}.jsonl"
            records.unlink(missing_ok=True)
            python(work, SPANIE, "extract", model, *paths, "-o", records)
    return {
        "documents": n_rows,
        "value F1": summary["overall"]["value_f"]["score"],
        "calibration error": summary["value_calibration_error"],
        "seconds": seconds,
        "peak MB": peak,
    } | {key: field["value_f"]["score"] for key, field in summary["fields"].items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("corpora", nargs="*", default=list(FIELDS), help="default: all three")
    parser.add_argument("--data", type=Path, default=Path("assets"), help="holds or gets them")
    parser.add_argument("--sizes", nargs="+", type=int, default=[0], help="rows; 0 is all")
    parser.add_argument("--seeds", nargs="+", type=int, default=[0, 1, 2])
    parser.add_argument("--cache", type=Path, help="a folder that keeps the documents' text")
    parser.add_argument("--records", type=Path, help="a folder for each run's dev records")
    args = parser.parse_args()
    if unknown := set(args.corpora) - set(FIELDS):
        parser.error(f"no corpus {min(unknown)}; choose from {', '.join(FIELDS)}")
    for name in args.corpora:
        corpus = prepare(name, args.data)
        for size in args.sizes:
            runs = []
            for seed in args.seeds:
                runs.append(run(corpus, size, seed, args.cache, args.records))
                show(f"{name}, seed {seed}", runs[-1])
            keys = (key for key in runs[0] if all(key in figures for figures in runs))
            show(f"{name}, mean", {key: mean(figures[key] for figures in runs) for key in keys})


if __name__ == "__main__":
    main()
