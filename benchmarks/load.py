"""Throughput and memory of the command, the server and Ray over many PDFs, all on loopback.

    python -m benchmarks.load MODEL FOLDER_OF_PDFS [COUNT]

One file in fifty is damaged. Each reply is compared with the command's record for that file.
"""

import json
import socket
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from .measure import seconds

SPANIE = [sys.executable, "-m", "spacy_spanie"]
CLIENTS = 16
WARM_SHARE = 0.1


def megabytes(pid: int) -> int:
    """Of a process and its children."""
    total, process = 0, psutil.Process(pid)
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += member.memory_info().rss
    return total // 2**20


def time_command(model: str, folder: Path, count: int, *options: str) -> dict[str, Any]:
    """The records by file name. Rate and memory are read from a tenth of the way in."""
    start, marks, records = time.perf_counter(), [], {}
    words = [*SPANIE, "extract", model, str(folder), *options]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        for done, line in enumerate(process.stdout or (), start=1):
            record = json.loads(line)
            records[Path(record.pop("source")).name] = record
            if done in (int(WARM_SHARE * count), count - 40):
                marks.append((done, time.perf_counter(), megabytes(process.pid)))
    (first, began, early), (last, ended, late) = marks
    total = time.perf_counter() - start
    print(
        f"extract {' '.join(options)}: {(last - first) / (ended - began):.1f} files/s; "
        f"{count / total:.1f} with start-up; {early} MB, then {late} MB"
    )
    return records


def time_server(model: str, files: list[Path], expected: dict[str, Any]) -> None:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [*SPANIE, "serve", model, "--port", str(port)]
    quiet: Any = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)

    def post(path: Path) -> tuple[float, bool]:
        start = time.perf_counter()
        record = client.post("/extract", files={"file": (path.name, path.read_bytes())}).json()
        is_own = record.pop("source", path.name) == path.name
        return time.perf_counter() - start, is_own and record == expected[path.name]

    with subprocess.Popen(words, **quiet) as server, ThreadPoolExecutor(CLIENTS) as pool:
        try:
            for _ in range(120):
                with suppress(httpx.ConnectError):
                    client.get("/health")
                    break
                time.sleep(0.5)
            warm = int(WARM_SHARE * len(files))
            results = list(pool.map(post, files[:warm]))
            early = megabytes(server.pid)
            elapsed = seconds(lambda: results.extend(pool.map(post, files[warm:])))
            late = megabytes(server.pid)
        finally:
            server.terminate()
    p50, p99 = np.percentile([1000 * latency for latency, _ in results[warm:]], (50, 99))
    print(
        f"serve: {(len(files) - warm) / elapsed:.1f} files/s; p50 {p50:.0f} ms, p99 {p99:.0f} ms; "
        f"{sum(not is_right for _, is_right in results)} wrong; {early} MB, then {late} MB"
    )


def time_plumbing(model: str, pdfs: list[Path], folder: Path) -> None:
    """Everything but the model, on one core."""
    from spacy_spanie.annotations import scored_mentions
    from spacy_spanie.documents.sources import Source
    from spacy_spanie.extraction.extractor import Extractor
    from spacy_spanie.records.build import build_record
    from spacy_spanie.records.writers import WRITERS

    extractor = Extractor(model)
    schema = extractor.schema

    def read() -> list:
        return [Source(pdf.name, pdf).read(extractor.sandbox) for pdf in pdfs]

    pairs = [(d, scored_mentions(extractor.nlp(d.text), schema.keys)) for d in read()]

    def type_values() -> list:
        return [build_record("", document, found, schema) for document, found in pairs]

    records = type_values()
    steps = {"reading": read, "typing": type_values} | {
        suffix: lambda s=suffix: WRITERS[s](folder / f"out{s}", records, schema)
        for suffix in (".jsonl", ".csv", ".xlsx")
    }
    print(", ".join(f"{k} {1000 * seconds(v, 5) / len(pdfs):.1f} ms" for k, v in steps.items()))


def main(model: str, source: str, count: str = "2000") -> None:
    pdfs = sorted(Path(source).glob("*.pdf"))
    with tempfile.TemporaryDirectory() as temporary:
        folder = Path(temporary)
        files = [folder / f"{i:06}.pdf" for i in range(int(count))]
        for i, file in enumerate(files):
            data = pdfs[i % len(pdfs)].read_bytes()
            file.write_bytes(data[:500] if i % 50 == 49 else data)
        records = time_command(model, folder, len(files))
        time_server(model, files, records)
        print(
            "Ray's records are the same:",
            time_command(model, folder, len(files), "--ray") == records,
        )
        time_plumbing(model, pdfs, folder)


if __name__ == "__main__":
    main(*sys.argv[1:])
