"""Commands that run a model on documents."""

import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Exit, Option, echo

from .interrupt import stopping_at_once
from .options import GpuId, Model, Paths


def extract(
    model: Model,
    paths: Paths,
    output: Annotated[
        Path | None,
        Option(
            "--output",
            "-o",
            help="A .jsonl, .csv, .xlsx, .parquet, .html or .ics file. Default: JSONL out.",
        ),
    ] = None,
    fields: Annotated[
        list[str] | None,
        Option(metavar="A,B", help="Give only these fields: keys, labels or groups, in order."),
    ] = None,
    table: Annotated[bool, Option("--table", help="Print a table for each document.")] = False,
    ray: Annotated[
        str | None,
        Option(metavar="[ADDRESS]", help="Run on that Ray cluster, or start a local one."),
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Extract a record from each document. Exits with 1 if any could not be read."""
    from rich.console import Console
    from rich.progress import MofNCompleteColumn, Progress

    from ..extraction.batch import Batch, write_batch
    from ..extraction.cluster import ClusterExtractor
    from ..extraction.extractor import Extractor
    from ..extraction.forked import extractor_for
    from ..records.picking import narrowed, pick_fields
    from ..records.record import Record
    from ..records.writers import to_json_line
    from .tables import print_record

    batch = Batch(paths, output)
    if batch.skipped:
        what = f"{len(batch.skipped)} files of other formats or earlier outputs"
        echo(f"Skipping {what}, such as {batch.skipped[0]}", err=True)
    if ray:
        extractor: Extractor = ClusterExtractor(model, ray, use_gpus=gpu_id >= 0)
    else:
        extractor = extractor_for(model, gpu_id, batch.count)
    schema = pick_fields(extractor.schema, fields) if fields else extractor.schema
    shares_terminal = sys.stdout.isatty() and (table or not output)
    progress = Progress(
        *Progress.get_default_columns(),
        MofNCompleteColumn(),
        console=Console(stderr=True),
        disable=shares_terminal or not sys.stderr.isatty(),
        redirect_stdout=False,
    )
    task, failures = progress.add_task("Extracting", total=batch.count), 0

    def on_record(record: Record) -> None:
        nonlocal failures
        progress.advance(task)
        record = narrowed(record, schema)
        if "error" in record:
            failures += 1
            print(f"{record['source']}: {record['error']}", file=sys.stderr)
        if table:
            print_record(record)
        elif not output:
            sys.stdout.buffer.write(to_json_line(record))
            sys.stdout.buffer.flush()

    with stopping_at_once(extractor, output), progress:
        if output:
            write_batch(extractor, batch, on_record, schema)
        else:
            for _, record, _ in extractor.stream(batch):
                on_record(record)
    if output:
        echo(f"Wrote {batch.count} records to {output}; {failures} are errors.", err=True)
    raise Exit(1 if failures else 0)


def prelabel(
    model: Model,
    paths: Paths,
    output: Annotated[Path, Option("--output", "-o", help="The file to import into the tool.")],
    tool: Annotated[
        Literal["label-studio", "doccano"], Option(help="Its format.")
    ] = "label-studio",
    gpu_id: GpuId = -1,
) -> None:
    """Write predictions for people to correct, the least sure documents first."""
    from ..corpus.formats.doccano import has_overlaps
    from ..corpus.formats.prelabel import write_prelabels
    from ..errors import SpanieError
    from ..extraction.batch import Batch, run_batch
    from ..extraction.forked import extractor_for

    if output.exists():
        raise SpanieError(f"{output} exists, and may hold labels. Write to a new file.")
    batch = Batch(paths, output, None)
    extractor = extractor_for(model, gpu_id, batch.count)
    with (
        stopping_at_once(extractor, output),
        run_batch(extractor, batch, lambda _: None, keep_texts=True) as (draft, results),
    ):
        read = [(record, text) for _, record, text in results.with_texts() if "error" not in record]
        failures = [f"{r['source']}: {r['error']}" for r in results if "error" in r]
        write_prelabels(draft, read, tool)
    echo("\n".join([*failures, f"Wrote {len(read)} documents to {output}."]), err=True)
    if tool == "doccano" and any(has_overlaps(record) for record, _ in read):
        echo("Some labels overlap. Allow that in doccano's project, or it drops them.", err=True)
    raise Exit(1 if failures else 0)


def serve(
    model: Model,
    port: Annotated[int, Option(help="The port to listen on.")] = 8000,
    host: Annotated[str, Option(help="Any address but loopback needs a token.")] = "127.0.0.1",
    token: Annotated[
        str | None, Option(envvar="SPANIE_TOKEN", help="The bearer token. Or set SPANIE_TOKEN.")
    ] = None,
    gpu_id: GpuId = -1,
) -> None:
    """Serve a model over HTTP. Needs the `serve` extra."""
    from ..errors import needs_extra

    with needs_extra("serve"):
        from ..server.app import serve as run_server

    run_server(model, host=host, port=port, token=token, gpu_id=gpu_id)
