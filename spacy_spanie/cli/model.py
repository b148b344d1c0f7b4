"""Commands that train, score and package a model."""

import json
import os
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, echo

from .options import CorpusFolder, Documents, GpuId, Model

ModelFolder = Annotated[Path, Argument(help="A trained model's folder.")]


def train(
    context: Context,
    config: Annotated[Path, Argument(help="A spaCy config.")],
    corpus: CorpusFolder,
    output: Annotated[Path, Argument(help="Where model-best goes.")],
    overlay: Annotated[
        Path | None, Option(exists=True, help="A partial config to lay over CONFIG.")
    ] = None,
    start_from: Annotated[
        str | None, Option(help="A trained model to go on from. Its config replaces CONFIG.")
    ] = None,
    progress: Annotated[
        Path | None, Option(help="A file to keep the progress in, as JSON.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Run `spacy train`, then `finish`. Overrides such as --system.seed 1 are passed on."""
    # Between PyTorch's calls, its threads would spin on the cores that the members need.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    from spacy.cli._util import parse_config_overrides

    from ..training import train as training

    overrides = parse_config_overrides(context.args)
    training.train(
        config, corpus, output, gpu_id, overrides, overlay, start_from=start_from, progress=progress
    )


def finish(
    model: ModelFolder,
    dev: Annotated[Path, Argument(help="A .spacy file.")],
    int8: Annotated[
        bool | None, Option(help="Quantise. By default, only if that is quicker and as accurate.")
    ] = None,
) -> None:
    """Compile a model for ONNX Runtime and calibrate its scores, in place."""
    from ..training import train as training

    training.finish(model, dev, int8=int8)


def evaluate(
    model: Model,
    data: Annotated[
        Path, Argument(help="A corpus folder, a .spacy file, a sheet or JSONL values.")
    ],
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write the metrics as JSON.")
    ] = None,
    errors: Annotated[
        Path | None, Option(help="Write an HTML page of the first split's errors.")
    ] = None,
    exclude: Annotated[list[str] | None, Option(help="A field to leave out.")] = None,
    screen: Annotated[bool, Option(help="Skip boilerplate, as extraction does.")] = True,
    documents: Documents = None,
    cache: Annotated[Path | None, Option(help="A folder that keeps the documents' text.")] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Print every metric by field, with intervals. A corpus folder's dev and test are scored."""
    from ..review.errors import write_errors
    from ..training.splits import score_splits
    from .tables import print_advice, print_summary

    for path in filter(None, (output, errors)):
        path.parent.mkdir(parents=True, exist_ok=True)
    summaries: dict[str, dict] = {}
    for name, scoring in score_splits(model, data, exclude or (), screen, documents, cache, gpu_id):
        for note in scoring.notes:
            echo(note, err=True)
        if errors and not summaries:
            write_errors(errors, scoring.mistakes)
        summaries[name] = scoring.tally.summary()
        print_summary(name, summaries[name])
    if output:
        output.write_text(json.dumps(summaries, indent=1))
    else:
        print_advice(summaries)


def package(
    model: ModelFolder,
    folder: Annotated[Path, Argument(help="Where the wheel goes.")],
    meta: Annotated[Path, Option(help="JSON with the name, and the licence, sources and so on.")],
    metrics: Annotated[Path | None, Option(help="The output of `evaluate`, to publish.")] = None,
    install: Annotated[bool, Option("--install", help="Install the wheel here.")] = False,
) -> None:
    """Build a model into a wheel."""
    from ..training import packaging
    from .tables import print_advice

    wheel = packaging.build_wheel(model, folder, json.loads(meta.read_bytes()), metrics)
    if install:
        packaging.install(wheel)
    echo(f"Built {'and installed ' * install}{wheel}")
    if metrics:
        print_advice(json.loads(metrics.read_bytes()))
