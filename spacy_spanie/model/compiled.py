"""A trained model in ONNX Runtime, for quick extraction on CPUs."""

import os
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

from ..excerpt import Excerpt, Floats
from .architecture import SpanIE, shim_of
from .encoder import table_of, windows_of


def onnxruntime() -> Any:
    """Import ONNX Runtime with its telemetry off, which must be set before the import."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


def session_options() -> Any:
    options = onnxruntime().SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every length
    options.log_severity_level = 3  # errors only
    return options


class CompiledModel:
    """The graphs `encoder` and `network`. Word embeddings stay in `model`, stored once.

    Each call runs one unpadded window on one thread. An int8 graph takes its scales from the
    input, so this is what keeps a result independent of its batch and of the core count.
    """

    def __init__(self, model: SpanIE, graphs: dict[str, bytes]):
        self.model = model
        self.graphs = graphs

    def __getstate__(self) -> dict[str, Any]:
        return {"model": self.model, "graphs": self.graphs}

    @cached_property
    def _sessions(self) -> dict[str, Any]:
        return {
            name: onnxruntime().InferenceSession(
                graph,
                session_options(),
                providers=["CPUExecutionProvider"],
                disabled_optimizers=["SkipLayerNormFusion"],  # slower than the two steps it joins
            )
            for name, graph in self.graphs.items()
        }

    def encode(self, ids: tuple[int, ...]) -> Floats:
        """A window's vectors."""
        embeddings = table_of(self.model.get_ref("encoder"))[list(ids)][None]
        return self._sessions["encoder"].run(None, {"embeddings": embeddings})[0][0]

    def predict(self, passage: Excerpt, map_windows: Callable = map) -> dict[str, Floats]:
        """The heads' scores. `map_windows` may spread the windows over threads."""
        strided, network = self.model.get_ref("encoder"), self._sessions["network"]
        windows = windows_of(strided, passage)
        encode = lru_cache(maxsize=4)(self.encode)  # a long run of one thing repeats its windows
        hidden = map_windows(encode, (tuple(ids.tolist()) for ids in windows.inputs))
        arrays: dict[str, Any] = shim_of(self.model).parts.inputs(passage)
        arrays["vectors"] = windows.pool(hidden, strided.get_dim("nO"))
        inputs = {item.name: arrays[item.name] for item in network.get_inputs()}
        names = [output.name for output in network.get_outputs()]
        return dict(zip(names, network.run(None, inputs), strict=True))
