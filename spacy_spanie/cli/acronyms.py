"""Commands for acronym models."""

import json
import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option, echo

from .interrupt import stopping_at_once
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
    from ..extraction.batch import Batch, run_batch
    from ..extraction.forked import extractor_for
    from ..records.columns import name_cells
    from ..records.record import Record
    from ..records.writers import to_json_line, write_rows

    batch = Batch(paths, output, [".csv"])
    extractor = extractor_for(model, gpu_id, batch.count)
    require_fields(extractor.schema.keys, "short", "long")
    failures = 0

    def report(record: Record) -> None:
        nonlocal failures
        failures += "error" in record
        for note in [record["error"]] if "error" in record else record["warnings"]:
            echo(f"{record['source']}: {note}", err=True)

    def defined(record: Record, text: str) -> list[Definition]:
        if "error" in record:
            return []
        shorts, longs = (
            [Mention(span["start"], span["end"], key) for span in record["fields"][key]["spans"]]
            for key in ("short", "long")
        )
        return definitions(text, shorts, longs)

    with stopping_at_once(extractor, output):
        if output:
            with run_batch(extractor, batch, report, keep_texts=True) as (draft, results):
                has_ids = any("id" in record for record in results)
                rows = [
                    [*name_cells(record, has_ids), definition.short, definition.long]
                    for _, record, text in results.with_texts()
                    for definition in defined(record, text)
                ]
                write_rows(draft, [["source", *["id"] * has_ids, "short", "long"], *rows])
        else:
            for _, record, text in extractor.stream(batch):
                report(record)
                names = {key: value for key, value in record.items() if key in ("source", "id")}
                for definition in defined(record, text):
                    sys.stdout.buffer.write(to_json_line(names | definition._asdict()))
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
