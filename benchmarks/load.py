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
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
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


@contextmanager
def serving(model: str) -> Iterator[tuple[int, httpx.Client]]:
    """A server on loopback: its process's id, and a client for it."""
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    words = [*SPANIE, "serve", model, "--port", str(port)]
    client = httpx.Client(base_url=f"http://127.0.0.1:{port}", timeout=60, trust_env=False)
    with subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as server:
        try:
            for _ in range(120):
                with suppress(httpx.ConnectError):
                    client.get("/health")
                    break
                time.sleep(0.5)
            yield server.pid, client
        finally:
            server.terminate()


def time_server(model: str, files: list[Path], expected: dict[str, Any]) -> None:
    def post(path: Path) -> tuple[float, bool]:
        start = time.perf_counter()
        record = client.post("/extract", files={"file": (path.name, path.read_bytes())}).json()
        is_own = record.pop("source", path.name) == path.name
        return time.perf_counter() - start, is_own and record == expected[path.name]

    with serving(model) as (pid, client), ThreadPoolExecutor(CLIENTS) as pool:
        warm = int(WARM_SHARE * len(files))
        results = list(pool.map(post, files[:warm]))
        early = megabytes(pid)
        elapsed = seconds(lambda: results.extend(pool.map(post, files[warm:])))
        late = megabytes(pid)
    p50, p99 = np.percentile([1000 * latency for latency, _ in results[warm:]], (50, 99))
    print(
        f"serve: {(len(files) - warm) / elapsed:.1f} files/s; p50 {p50:.0f} ms, p99 {p99:.0f} ms; "
        f"{sum(not is_right for _, is_right in results)} wrong; {early} MB, then {late} MB"
    )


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


if __name__ == "__main__":
    main(*sys.argv[1:])
