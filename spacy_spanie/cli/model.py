"""Commands that train, score and package a model."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Option, echo

from .options import CorpusFolder, Documents, GpuId, Model

ModelFolder = Annotated[Path, Argument(help="A trained model's folder.")]


def train(
    context: Context,
    config: Annotated[Path, Argument(help="A spaCy config.")],
    corpus: CorpusFolder,
    output: Annotated[Path, Argument(help="Where model-best and model-last go.")],
    overlay: Annotated[
        Path | None, Option(exists=True, help="A partial config to lay over CONFIG.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Run `spacy train`, then `finish`. Overrides such as --system.seed 1 are passed on."""
    from spacy.cli._util import parse_config_overrides

    from ..training import train as training

    training.train(config, corpus, output, gpu_id, parse_config_overrides(context.args), overlay)


def finish(
    model: ModelFolder,
    dev: Annotated[Path, Argument(help="A .spacy file.")],
    int8: Annotated[bool, Option("--int8", help="Quantise the encoder.")] = False,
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
    gpu_id: GpuId = -1,
) -> None:
    """Print every metric by field, with intervals. A corpus folder's dev and test are scored."""
    from ..errors import SpanieError
    from ..extraction.extractor import Extractor
    from ..pipeline.component import SpanieNer
    from ..review.errors import write_errors
    from ..training.evaluate import Evaluation
    from .tables import print_summary

    files = [data / "dev.spacy", *sorted(data.glob("*test.spacy"))] if data.is_dir() else [data]
    if not files[0].is_file():
        raise SpanieError(f"There is no {files[0]}. Make a corpus with `spanie convert`.")
    for path in filter(None, (output, errors)):
        path.parent.mkdir(parents=True, exist_ok=True)
    extractor = Extractor(model, gpu_id=gpu_id)
    if isinstance(extractor.pipe, SpanieNer):
        extractor.pipe.screen.enabled &= screen
    summaries = {}
    for file in files:
        evaluation = Evaluation(extractor, exclude or ())
        evaluation.add_file(file, documents)
        summaries[file.stem] = evaluation.tally.summary()
        print_summary(file.stem, summaries[file.stem])
        if errors and file == files[0]:
            write_errors(errors, evaluation.mistakes)
    if output:
        output.write_text(json.dumps(summaries, indent=1))


def package(
    model: ModelFolder,
    folder: Annotated[Path, Argument(help="Where the wheel goes.")],
    meta: Annotated[Path, Option(help="JSON with the name, and the licence, sources and so on.")],
    metrics: Annotated[Path | None, Option(help="The output of `evaluate`, to publish.")] = None,
    install: Annotated[bool, Option("--install", help="Install the wheel here.")] = False,
) -> None:
    """Build a model into a wheel."""
    from ..training import packaging

    wheel = packaging.build_wheel(model, folder, json.loads(meta.read_bytes()), metrics)
    if install:
        packaging.install(wheel)
    echo(f"Built {'and installed ' * install}{wheel}")
