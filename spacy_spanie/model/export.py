"""Compiling a trained model to ONNX."""

import io
import logging
import tempfile
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import torch
from spacy.tokens import Doc
from spacy.vocab import Vocab
from torch import Tensor, nn

from ..errors import SpanieError
from ..excerpt import Excerpt
from .architecture import SpanIE, network_of, shim_of
from .compiled import CompiledModel, onnxruntime, session_options
from .encoder import STRIDED, join_layers, transformer_of


class _WindowEncoder(nn.Module):
    def __init__(self, transformer: nn.Module):
        super().__init__()
        self.transformer = transformer

    def forward(self, embeddings: Tensor) -> Tensor:
        """(1, n_wordpieces, width), both in and out."""
        output = self.transformer(inputs_embeds=embeddings)
        join_layers(self.transformer, embeddings, output)
        return output.last_hidden_state


def compile_model(model: SpanIE, vocab: Vocab, *, int8: bool = False) -> CompiledModel:
    """Graphs of the model's present weights."""
    encoder = model.get_ref("encoder")
    if encoder.name != STRIDED:
        raise SpanieError("Only a model with the inline encoder can be compiled.")
    transformer, network = transformer_of(encoder).transformer, network_of(model)
    embeddings = torch.zeros(1, 11, transformer.get_input_embeddings().embedding_dim)
    passage = Excerpt.of(Doc(vocab, words=["a"] * 11, pos=["X"] * 11))
    if clues := shim_of(model).parts.clues:
        passage = replace(passage, clues=clues.extract(passage, {}))
    inputs = {"vectors": torch.zeros(len(passage), encoder.get_dim("nO"))}
    inputs |= {k: torch.from_numpy(v) for k, v in shim_of(model).parts.inputs(passage).items()}
    graphs = {
        "encoder": _export(_WindowEncoder(transformer), {"embeddings": embeddings}, ["hidden"], 1),
        "network": _fold(_export(network, inputs, list(network(*inputs.values())), 0)),
    }
    compiled = CompiledModel(model, graphs)
    return quantized(compiled) if int8 else compiled


def quantized(compiled: CompiledModel) -> CompiledModel:
    return CompiledModel(compiled.model, {n: _quantize(g) for n, g in compiled.graphs.items()})


def _export(module: nn.Module, inputs: dict[str, Tensor], outputs: list[str], axis: int) -> bytes:
    file: Any = io.BytesIO()
    with warnings.catch_warnings(action="ignore"), torch.no_grad():
        torch.onnx.export(
            module.eval(),
            tuple(inputs.values()),
            file,
            input_names=list(inputs),
            output_names=outputs,
            dynamic_axes={name: {axis: "length"} for name in inputs},
            opset_version=18,
            # Folding turns weights into what the quantiser knows, but renames a constant output.
            do_constant_folding=isinstance(module, _WindowEncoder),
            dynamo=False,  # the newer exporter needs onnxscript
        )
    return file.getvalue()


def _fold(graph: bytes) -> bytes:
    """Compute what is constant now, and not at each load. This level suits any CPU."""
    runtime = onnxruntime()
    options = session_options()
    options.graph_optimization_level = runtime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    with tempfile.TemporaryDirectory() as folder:
        options.optimized_model_filepath = str(target := Path(folder, "folded.onnx"))
        runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        return target.read_bytes()


def _quantize(graph: bytes) -> bytes:
    """A scale for each channel, and 7 bits, which CPUs without VNNI need to avoid overflow."""
    onnxruntime()
    from onnxruntime.quantization import quantize_dynamic

    with tempfile.TemporaryDirectory() as folder:
        source, target = Path(folder, "float.onnx"), Path(folder, "int8.onnx")
        source.write_bytes(graph)
        with _quiet_root_logger():  # it advises a pre-processing step on every call
            quantize_dynamic(source, target, ["MatMul", "LSTM"], True, reduce_range=True)
        return target.read_bytes()


@contextmanager
def _quiet_root_logger() -> Iterator[None]:
    """It is given a handler meanwhile, or `logging.warning` would configure it for good."""
    root, handler = logging.getLogger(), logging.NullHandler()
    level = root.level
    root.addHandler(handler)
    root.setLevel(logging.ERROR)
    try:
        yield
    finally:
        root.setLevel(level)
        root.removeHandler(handler)
