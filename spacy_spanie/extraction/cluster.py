"""Extraction on Ray Data, with one model an actor."""

import json
import os
import pickle
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ..documents.sources import Source
from ..errors import SpanieError, needs_extra
from ..records.record import Record, error_record
from .attempts import Attempts
from .extractor import Extractor, Stream, with_id

LOCAL = "local"
ROUND = 200_000  # documents that the driver hands out at a time
BLOCK = 16  # documents a task, which is what a dead worker loses
MAX_DEATHS = 2  # of workers that were watched at one document, before it is blamed for them


class ClusterExtractor(Extractor):
    """Every node needs the model and the files at the same paths. Records return here."""

    def __init__(self, model: str, address: str = LOCAL, *, use_gpus: bool = False):
        super().__init__(model)
        self.model = str(Path(model).resolve()) if Path(model).is_dir() else model
        self.resource = "GPU" if use_gpus else "CPU"
        self.ray = connect(address)
        self.n_actors = int(self.ray.cluster_resources().get(self.resource, 0))
        if not self.n_actors:
            raise SpanieError(f"The cluster has no {self.resource}.")

    def stream(self, sources: Iterable[Source], *, ordered: bool = True) -> Stream:
        sources = iter(sources)
        counter = self.ray.remote(num_cpus=0, max_restarts=-1, max_task_retries=-1)(Attempts)
        while batch := list(islice(sources, ROUND)):
            blocks = [batch[start : start + BLOCK] for start in range(0, len(batch), BLOCK)]
            items = [
                {"number": number, "block": pickle.dumps(list(map(_portable, block)))}
                for number, block in enumerate(blocks)
            ]
            pool = self.ray.data.ActorPoolStrategy(size=min(self.n_actors, len(items)))
            dataset = self.ray.data.from_items(items, override_num_blocks=len(items))
            dataset.context.execution_options.preserve_order = ordered
            dataset.context.enable_progress_bars = False
            attempts = counter.remote()
            results = dataset.map(
                _Actor,
                fn_constructor_args=(self.model, 0 if self.resource == "GPU" else -1, attempts),
                compute=pool,
                **({"num_gpus": 1} if self.resource == "GPU" else {"num_cpus": 1}),
            )
            for rows in results.iter_batches(batch_size=None, prefetch_batches=0):
                for number, pairs in zip(rows["number"], rows["results"], strict=True):
                    for source, pair in zip(blocks[number], json.loads(pairs), strict=True):
                        yield source, *pair


def connect(address: str) -> Any:
    """Join a cluster, or start one on loopback, with usage statistics and the dashboard off."""
    environment = {"RAY_USAGE_STATS_ENABLED": "0"}  # Ray's processes inherit it as they start
    settings: dict[str, Any] = {"log_to_driver": False, "logging_level": "ERROR"}
    if address == LOCAL:
        # Without this, Ray turns a loopback address into the machine's public one.
        environment["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        settings |= {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    with patch.dict(os.environ, environment):
        with needs_extra("ray"):
            import ray
            import ray.data
        try:
            # Even with both off, Ray's dashboard process asks the clouds' metadata addresses
            # where it is running. No setting stops that, so the process is not started. These
            # names are private, which is why pyproject.toml caps Ray's version.
            with (
                patch("ray._private.node.Node.start_api_server"),
                patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", address != LOCAL),
            ):
                ray.init(address, ignore_reinit_error=True, **settings)
        except ConnectionError as error:
            raise SpanieError(f"No Ray cluster answers at {address}: {error}") from None
    return ray


class _Actor:
    """Ray runs a dead worker's block again without limit, so a second run watches each document."""

    def __init__(self, model: str, gpu_id: int, attempts: Any):
        self.extractor = Extractor(model, gpu_id=gpu_id)
        self.attempts = attempts

    def __call__(self, row: dict[str, Any]) -> dict[str, Any]:
        number = int(row["number"])
        run = self._run_watched if self._ask("start", number) else self.extractor.try_source
        results = list(map(run, pickle.loads(row["block"])))
        return {"number": number, "results": json.dumps(results)}

    def _run_watched(self, source: Source) -> tuple[Record, str]:
        if self._ask("start", source.name) >= MAX_DEATHS:
            cause = "the document keeps killing its worker, which may have run out of memory"
            return with_id(error_record(source.name, cause), source), ""
        result = self.extractor.try_source(source)
        self._ask("finish", source.name)
        return result

    def _ask(self, method: str, key: object) -> Any:
        import ray

        return ray.get(getattr(self.attempts, method).remote(key))


def _portable(source: Source) -> Source:
    is_file = isinstance(source.content, Path)
    return replace(source, content=Path(str(source.content)).absolute()) if is_file else source
