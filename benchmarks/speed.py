"""Time every system on the same documents and cores, from raw text to spans.

    python -m benchmarks.speed MODEL CORPUS PEERS OUTPUT.json [FOLDER OF OTHER TEXTS]

With matplotlib, a chart of F1 against speed is written beside the JSON.
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from . import systems
from .measure import isolated

PAPER = "the paper's recipe"
PAPER_DEV_F = 0.776  # as the paper reports it


def main(model: Path, corpus: Path, peers: Path, output: Path, other: Path | None = None) -> None:
    dev, train = corpus / "dev.spacy", corpus / "train.spacy"
    rows = {
        PAPER: isolated(systems.paper_recipe, dev, train),
        "BERT-QA": isolated(systems.bert_qa, dev, train),
        "ner": isolated(systems.pipeline, peers / "ner", dev),
        "span_finder + spancat": isolated(systems.pipeline, peers / "spancat", dev),
        "spanie_ner": isolated(systems.pipeline, model, dev),
        "spanie extract": isolated(systems.command, model, dev),
    }
    rows |= isolated(systems.levers, model, dev)
    for figures in rows.values():
        figures["times_paper"] = rows[PAPER]["pipe_ms"] / figures["pipe_ms"]
    rows |= isolated(systems.shapes, model, dev, other)
    for name, figures in rows.items():
        print(f"{name:24}", "  ".join(f"{key} {value:.4g}" for key, value in figures.items()))
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(rows, indent=1))
    if find_spec("matplotlib"):
        chart(rows, output.with_suffix(".png"))


def chart(rows: dict[str, systems.Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    points = {name: rows[name] for name in ("ner", "span_finder + spancat", "spanie_ner")}
    points[f"{PAPER} (its reported F1)"] = rows[PAPER] | {"span_f": PAPER_DEV_F}
    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, figures in points.items():
        place = (1000 / figures["pipe_ms"], figures["span_f"])
        axes.scatter(*place, color="#c2410c" if name == "spanie_ner" else "#475467")
        axes.annotate(name, place, xytext=(7, -3), textcoords="offset points")
    axes.set(xscale="log", xlabel="notices a second", ylabel="dev span F1")
    axes.margins(0.18)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
