"""Time every system on the same documents and cores, from raw text to spans.

    python -m benchmarks.speed MODEL CORPUS PEERS OUTPUT.json

With matplotlib, a chart of F1 against speed is written beside the JSON.
"""

import json
import sys
from importlib.util import find_spec
from pathlib import Path

from . import systems
from .measure import isolated, show

OURS, PAPER = "spanie_ner", "the paper's recipe"
PAPER_DEV_F = 0.776  # as the paper reports it


def main(model: Path, corpus: Path, peers: Path, output: Path) -> None:
    dev = corpus / "dev.spacy"
    models = {OURS: model} | {folder.name: folder for folder in sorted(peers.iterdir())}
    rows = {name: isolated(systems.pipeline, folder, dev) for name, folder in models.items()}
    rows |= isolated(systems.papers_models, dev) | isolated(systems.levers, model, dev)
    for name, figures in rows.items():
        figures["times_paper"] = rows[PAPER]["ms"] / figures["ms"]
        show(name, figures)
    output.parent.mkdir(parents=True, exist_ok=True)
    output.write_text(json.dumps(rows, indent=1))
    if find_spec("matplotlib"):
        reported = {f"{PAPER} (its reported F1)": rows[PAPER] | {"span_f": PAPER_DEV_F}}
        chart({name: rows[name] for name in models} | reported, output.with_suffix(".png"))


def chart(points: dict[str, systems.Figures], path: Path) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(7, 3.6), layout="constrained")
    axes = figure.subplots()
    for name, figures in points.items():
        place = (1000 / figures["ms"], figures["span_f"])
        axes.scatter(*place, color="#c2410c" if name == OURS else "#475467")
        axes.annotate(name, place, xytext=(7, -3), textcoords="offset points")
    axes.set(xscale="log", xlabel="notices a second", ylabel="dev span F1")
    axes.margins(0.18)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
