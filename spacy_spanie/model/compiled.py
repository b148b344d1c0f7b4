"""A trained model in ONNX Runtime, for quick extraction on CPUs."""

import os
from collections.abc import Callable
from functools import cached_property
from typing import Any

from ..excerpt import Excerpt, Floats, Ints
from .architecture import SpanIE, shim_of
from .encoder import transformer_of, windows_of


def onnxruntime() -> Any:
    """Import ONNX Runtime with its telemetry off, which must be set before the import."""
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    return onnxruntime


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
        runtime = onnxruntime()
        options = runtime.SessionOptions()
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        options.enable_mem_pattern = False  # it would keep a plan for every length
        options.log_severity_level = 3  # errors only
        return {
            name: runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
            for name, graph in self.graphs.items()
        }

    def predict(self, passage: Excerpt, map_windows: Callable = map) -> dict[str, Floats]:
        """The heads' scores. `map_windows` may spread the windows over threads."""
        encoder, network = self._sessions["encoder"], self._sessions["network"]
        strided = self.model.get_ref("encoder")
        table = transformer_of(strided).transformer.get_input_embeddings().weight.detach().numpy()

        def encode(ids: Ints) -> Floats:
            return encoder.run(None, {"embeddings": table[ids][None]})[0][0]

        windows = windows_of(strided, passage)
        hidden = list(map_windows(encode, windows.inputs))
        arrays: dict[str, Any] = shim_of(self.model).parts.inputs(passage)
        arrays["vectors"] = windows.pool(hidden, strided.get_dim("nO"))
        inputs = {item.name: arrays[item.name] for item in network.get_inputs()}
        names = [output.name for output in network.get_outputs()]
        return dict(zip(names, network.run(None, inputs), strict=True))
