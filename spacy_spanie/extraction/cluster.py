"""Extraction on Ray Data, with one model an actor."""

import json
import os
import pickle
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

from ..documents.sources import Source
from ..errors import SpanieError, needs_extra
from ..records.record import Record
from .extractor import Extractor

LOCAL = "local"
ROUND = 200_000  # documents that the driver hands out at a time
BLOCK = 16  # documents a task, which is what a dead worker loses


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

    def stream(self, sources: Iterable[Source]) -> Iterator[tuple[Source, Record, str]]:
        sources = iter(sources)
        while batch := list(islice(sources, ROUND)):
            blocks = [batch[start : start + BLOCK] for start in range(0, len(batch), BLOCK)]
            items = [{"block": pickle.dumps(list(map(_portable, block)))} for block in blocks]
            pool = self.ray.data.ActorPoolStrategy(size=min(self.n_actors, len(items)))
            results = self.ray.data.from_items(items, override_num_blocks=len(items)).map(
                _Actor,
                fn_constructor_args=(self.model, 0 if self.resource == "GPU" else -1),
                compute=pool,
                **({"num_gpus": 1} if self.resource == "GPU" else {"num_cpus": 1}),
            )
            rows = results.iter_batches(batch_size=None, prefetch_batches=0)
            flat = (pair for row in rows for text in row["results"] for pair in json.loads(text))
            for source, (record, text) in zip(batch, flat, strict=True):
                yield source, record, text


def connect(address: str) -> Any:
    """Join a cluster, or start one on loopback, with usage statistics and the dashboard off."""
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    settings: dict[str, Any] = {"log_to_driver": False, "logging_level": "ERROR"}
    if address == LOCAL:
        # Without this, Ray turns a loopback address into the machine's public one.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
        settings |= {"include_dashboard": False, "_node_ip_address": "127.0.0.1"}
    with needs_extra("ray"):
        import ray
        import ray.data
    try:
        # Even with both off, Ray's dashboard process asks the clouds' metadata addresses where
        # it is running. No setting stops that, so the process is not started.
        with (
            patch("ray._private.node.Node.start_api_server"),
            patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", address != LOCAL),
        ):
            ray.init(address, ignore_reinit_error=True, **settings)
    except ConnectionError as error:
        raise SpanieError(f"No Ray cluster answers at {address}: {error}") from None
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    context.enable_progress_bars = False
    return ray


class _Actor:
    def __init__(self, model: str, gpu_id: int):
        self.extractor = Extractor(model, gpu_id=gpu_id)

    def __call__(self, row: dict[str, bytes]) -> dict[str, str]:
        return {
            "results": json.dumps(
                [self.extractor.try_source(s) for s in pickle.loads(row["block"])]
            )
        }


def _portable(source: Source) -> Source:
    is_file = isinstance(source.content, Path)
    return replace(source, content=Path(str(source.content)).absolute()) if is_file else source
