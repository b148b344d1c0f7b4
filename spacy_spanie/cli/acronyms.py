"""Commands for acronym models."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from .options import GpuId, Model, Paths


def glossary(
    model: Model,
    paths: Paths,
    output: Annotated[
        Path | None, Option("--output", "-o", help="A .csv file. Default: JSONL out.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """List each document's short forms with their long forms."""
    from ..acronyms.glossary import Definition, definitions, require_fields
    from ..annotations import Mention
    from ..errors import SpanieError
    from ..extraction.batch import Batch
    from ..extraction.extractor import Extractor
    from ..records.writers import drafted, to_json_line, write_rows

    if output and output.suffix.lower() != ".csv":
        raise SpanieError(f"Cannot write {output}. End its name with .csv.")
    batch, extractor = Batch(paths, output), Extractor(model, gpu_id=gpu_id)
    require_fields(extractor.schema.keys, "short", "long")
    rows, failures = [["source", *Definition._fields[:2]]], 0
    for _, record, text in extractor.stream(batch):
        source = record["source"]
        for note in [record["error"]] if "error" in record else record["warnings"]:
            echo(f"{source}: {note}", err=True)
        if "error" in record:
            failures += 1
            continue
        shorts, longs = (
            [Mention(span["start"], span["end"], key) for span in record["fields"][key]["spans"]]
            for key in ("short", "long")
        )
        for definition in definitions(text, shorts, longs):
            if output:
                rows.append([source, definition.short, definition.long])
            else:
                sys.stdout.buffer.write(to_json_line({"source": source} | definition._asdict()))
    if output:
        with drafted(output) as draft:
            write_rows(draft, rows)
    raise Exit(1 if failures else 0)


def predict_sdu(
    model: Model,
    source: Annotated[Path, Argument(help="A file of the task's sentences, or the task's folder.")],
    folder: Annotated[Path, Argument(help="Where NAME-predictions.json goes.")],
    gpu_id: GpuId = -1,
) -> None:
    """Write predictions in the SDU task's format, for a file or for a folder's dev and test."""
    from ..corpus.datasets.sdu import bio_tags, files_to_predict, read_sentences
    from ..extraction.extractor import Extractor

    files, extractor = files_to_predict(source), Extractor(model, gpu_id=gpu_id)
    folder.mkdir(parents=True, exist_ok=True)
    for file in files:
        pairs = ((r.make_doc(extractor.nlp), r.source) for r in read_sentences(file))
        predictions = [
            {"id": name, "predictions": bio_tags(doc, extractor.schema.keys)}
            for doc, name in extractor.nlp.pipe(pairs, as_tuples=True)
        ]
        (output := folder / f"{file.stem}-predictions.json").write_text(json.dumps(predictions))
        echo(f"Wrote {len(predictions)} predictions to {output}")
