"""The `spanie_ner` pipe."""

import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
import torch
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, minibatch_by_words, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate, torch2xp, xp2torch

from ..annotations import mentions, text_of
from ..decoding.decoders import (
    DECODERS,
    PER_WORD,
    Found,
    Scores,
    boundary_probabilities,
    decode_weighed,
)
from ..decoding.tags import Piece
from ..errors import SpanieError
from ..evaluation.calibration import calibrate
from ..excerpt import Excerpt, Floats, Gap, Ints
from ..model.adversary import with_adversary
from ..model.architecture import SpanIE, embedding_tables, network_of, shim_of
from ..model.compiled import CompiledModel
from ..model.encoder import STRIDED
from ..model.export import compile_model
from ..schema import Field, Schema
from .fields import FieldPipe
from .gold import gold_in, likely_answers, schema_for
from .screen import Screen

FORMAT = 1  # of the saved pipe
PASSAGE_WORDS = 2048  # the most that the model holds at once, whatever a document's length
GRAPHS = ("encoder", "network")

# Thinc switches a module to evaluation and back around each call.
_torch_lock = threading.Lock()


class SpanieNer(FieldPipe, TrainablePipe):
    """Writes each field's spans to `doc.spans[key]`. See docs/api.md."""

    def __init__(
        self,
        vocab: Vocab,
        model: SpanIE,
        name: str,
        *,
        screen: Screen,
        decoder: str,
        weighed_floor: float,
        by_sentence: bool,
        adversarial: float,
        encoder_lr_scale: float,
        head_lr_scale: float,
        use_onnx: bool,
        n_threads: int,
        scorer: Callable | None,
    ):
        if decoder not in DECODERS:
            raise SpanieError(f"No decoder is called {decoder!r}. Use one of {list(DECODERS)}.")
        super().__init__()
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"format": FORMAT, "schema": None, "calibration": None}
        self.screen = screen
        self.decoder = decoder
        self.decoders = DECODERS | {"weighed": partial(decode_weighed, floor=weighed_floor)}
        self.by_sentence = by_sentence
        self.adversarial = adversarial
        self.encoder_lr_scale = encoder_lr_scale
        self.head_lr_scale = head_lr_scale
        self.use_onnx = use_onnx
        self.n_threads = n_threads
        self.compiled: CompiledModel | None = None
        if (adversarial or by_sentence) and not self._is_inline():
            raise SpanieError("`adversarial` and `by_sentence` need the inline StridedEncoder.")

    def _set_schema(self, schema: Schema) -> None:
        self._schema = schema
        self.cfg["schema"] = schema.to_dict()

    def add_label(self, label: str) -> int:
        if label in self.labels:
            return 0
        if shim_of(self.model).network is not None:
            raise SpanieError(f"`{self.name}` is initialized, so it cannot gain {label!r}.")
        self._set_schema(Schema((*(self._schema.fields if self._schema else ()), Field(label))))
        return 1

    # Extraction

    def __call__(self, doc: Doc) -> Doc:
        if doc is super().__call__(doc):  # an error handler may have given up on it
            self.hold(doc)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Documents are read one to a thread, so `batch_size` has no effect."""
        return self._pipe(stream, self._find, self.count_threads() if self._runs_onnx() else 1)

    def predict(self, docs: Iterable[Doc]) -> list[Found]:
        """Each document's spans, in tokens, with their probabilities."""
        # A lone call spreads its windows over the cores. Threads of the caller's share them.
        is_lone = threading.current_thread() is threading.main_thread()
        n_threads = self.count_threads() if is_lone else 1
        with ThreadPoolExecutor(n_threads) as pool:
            return [self._find(doc, pool.map if n_threads > 1 else map) for doc in docs]

    def reads(self, text: str) -> Ints | None:
        return self.screen.keep(text)

    def boundaries(self, doc: Doc) -> Floats:
        """The raw chance that a span starts or ends at each token, (n_tokens, n_fields, 2)."""
        chances = np.zeros((len(doc), len(self.labels), 2), dtype=np.float32)
        if len(excerpt := Excerpt.of(doc, self.reads(text_of(doc)))):
            scheme = network_of(self.model).scheme
            chances[excerpt.tokens] = boundary_probabilities(self._score(excerpt, map), scheme)
        return chances

    def _find(self, doc: Doc, map_windows: Callable = map) -> Found:
        scheme = network_of(self.model).scheme
        excerpt = Excerpt.of(doc, self.reads(text_of(doc)))
        if not len(excerpt):
            return {}
        found = self.decoders[self.decoder](self._score(excerpt, map_windows), scheme)
        scores = calibrate(list(found.values()), self.cfg["calibration"])
        # A span never takes in text that the model has not read.
        skips = np.flatnonzero(excerpt.gaps == Gap.SKIPPED).tolist()
        in_tokens = {}
        for (start, stop, field), score in zip(found, scores, strict=True):
            cuts = skips[np.searchsorted(skips, start, "right") : np.searchsorted(skips, stop)]
            for first, end in zip([start, *cuts], [*cuts, stop], strict=True):
                tokens = excerpt.tokens[[first, end - 1]].tolist()
                in_tokens[Piece(tokens[0], tokens[1] + 1, field)] = score
        return in_tokens

    def _score(self, excerpt: Excerpt, map_windows: Callable) -> Scores:
        """The scores of a whole excerpt, stitched from those of its passages."""
        scores: dict[str, Any] = {}
        parts: dict[str, list] = {}
        for rows, inner in self._passages(excerpt):
            if self.compiled and self._runs_onnx():
                scores = self.compiled.predict(excerpt[rows], map_windows)
            else:
                with _torch_lock:
                    output = self.model.predict([excerpt[rows]])[0]
                scores = {name: self.model.ops.to_numpy(array) for name, array in output.items()}
            for name in scores.keys() & PER_WORD:
                parts.setdefault(name, []).append(scores[name][inner])
        return scores | {name: np.concatenate(arrays) for name, arrays in parts.items()}

    def _runs_onnx(self) -> bool:
        return bool(self.compiled and self.use_onnx and self.model.ops.device_type == "cpu")

    def count_threads(self) -> int:
        return self.n_threads or torch.get_num_threads()

    def _is_inline(self) -> bool:
        return self.model.get_ref("encoder").name == STRIDED

    def _passages(self, excerpt: Excerpt) -> Iterator[tuple[slice, slice]]:
        """Other encoders than the inline one compute whole documents anyway."""
        if not self._is_inline():
            return iter([(slice(None), slice(None))])
        return (excerpt.sentence_passages if self.by_sentence else excerpt.passages)(PASSAGE_WORDS)

    # Training

    def initialize(
        self,
        get_examples: Callable[[], Iterable[Example]],
        *,
        nlp: Language | None = None,
        fields: str | None = None,
        corpus: Callable | None = None,
    ) -> None:
        """Take the fields from the schema file `fields` or the data; fit the screen; build.

        spaCy shows only 100 examples of a streamed corpus, so a config passes `corpus` too.
        """
        docs = [example.reference for example in (corpus(nlp) if corpus else get_examples())]
        given = Schema.load(fields) if fields else self._schema
        # Without data, `nlp.initialize()` makes up one unlabelled example.
        is_labelled = len(docs) > 1 or (docs and docs[0].spans)
        self._set_schema(schema_for(docs if is_labelled else [], given))
        keys = self.schema.keys
        if self.screen.enabled:
            self.screen.fit((text_of(doc), likely_answers(doc, keys)) for doc in docs)
        self.model.set_dim("nO", len(keys), force=True)
        self.model.initialize(X=[Excerpt.of(doc) for doc in docs[:200] if len(doc)])
        self.compiled = self.cfg["calibration"] = None

    def update(
        self,
        examples: Iterable[Example],
        *,
        drop: float = 0.0,
        sgd: Optimizer | None = None,
        losses: dict[str, float] | None = None,
    ) -> dict[str, float]:
        examples = list(examples)
        validate_examples(examples, "SpanieNer.update")
        losses = {} if losses is None else losses
        losses.setdefault(self.name, 0.0)
        set_dropout_rate(self.model, drop)
        lessons = [lesson for example in examples for lesson in self._lessons(example)]
        # A listener takes the batch that its transformer saw, in one piece.
        limit = PASSAGE_WORDS if self._is_inline() else sum(map(len, examples))
        for batch in minibatch_by_words(lessons, limit, get_length=lambda pair: len(pair[0])):
            if not any(len(passage) for passage, _ in batch):
                continue
            step = partial(self._learn, batch)
            if self.adversarial:
                step = partial(with_adversary, step, embedding_tables(self.model), self.adversarial)
            losses[self.name] += step()
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def _lessons(self, example: Example) -> list[tuple[Excerpt, Doc]]:
        doc, reference = example.predicted, example.reference
        text = text_of(doc)
        if text != text_of(reference):
            raise SpanieError(f"An example's two texts differ. It starts: {text[:40]!r}")
        excerpt = Excerpt.of(doc, self.screen.keep(text, mentions(reference, self.schema.keys)))
        return [(excerpt[rows], reference) for rows, _ in self._passages(excerpt)]

    def _learn(self, lessons: list[tuple[Excerpt, Doc]]) -> float:
        """A forward and a backward pass. Returns the loss."""
        network, keys = network_of(self.model), self.schema.keys
        scores, backprop = self.model.begin_update([passage for passage, _ in lessons])
        tensors: list[dict[str, Any]] = [
            {name: xp2torch(array, requires_grad=True) for name, array in arrays.items()}
            for arrays in scores
        ]
        losses = [
            network.loss(own, gold_in(passage, reference, keys), passage)
            for (passage, reference), own in zip(lessons, tensors, strict=True)
            if own
        ]
        torch.autograd.backward(losses)
        backprop([{name: torch2xp(t.grad) for name, t in own.items()} for own in tensors])
        return sum(loss.item() for loss in losses)

    def finish_update(self, sgd: Any) -> None:
        """Step the encoder and the heads, each at its own share of the learning rate."""
        encoder_sgd: Any = partial(sgd, lr_scale=self.encoder_lr_scale)
        head_sgd: Any = partial(sgd, lr_scale=self.head_lr_scale)
        self.model.get_ref("encoder").finish_update(encoder_sgd)
        shim_of(self.model).finish_update(head_sgd)
        self.compiled = self.cfg["calibration"] = None  # both belong to the old weights

    def compile(self, *, int8: bool = False) -> None:
        """Export the present weights to ONNX. The graphs are saved and loaded with the pipe."""
        self.compiled = compile_model(self.model, self.vocab, int8=int8)

    # Serialization

    def fingerprint(self) -> bytes:
        """All training moves the heads, so the encoder can be left out."""
        return repr(self.cfg).encode() + shim_of(self.model).to_bytes()

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        parts = self._writers() | {"vocab": lambda: self.vocab.to_bytes(exclude=exclude)}
        return util.to_bytes(parts, exclude)

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        parts: Any = srsly.msgpack_loads(bytes_data)
        if "vocab" in parts and "vocab" not in exclude:
            self.vocab.from_bytes(parts["vocab"], exclude=exclude)
        return self._load({name: data for name, data in parts.items() if name not in exclude})

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        for name in GRAPHS:
            (folder / f"{name}.onnx").unlink(missing_ok=True)
        for name, write in self._writers().items():
            if name not in exclude:
                (folder / name).write_bytes(write())
        if "vocab" not in exclude:
            self.vocab.to_disk(folder / "vocab", exclude=exclude)

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        folder = Path(path)
        if "vocab" not in exclude and (folder / "vocab").exists():
            self.vocab.from_disk(folder / "vocab", exclude=exclude)
        graphs = [file.name for file in folder.glob("*.onnx")]
        names = {"cfg", "screen", "model", *graphs} - set(exclude)
        return self._load({name: (folder / name).read_bytes() for name in names})

    def _writers(self) -> dict[str, Callable[[], bytes]]:
        graphs = self.compiled.graphs if self.compiled else {}
        return {
            "cfg": lambda: srsly.json_dumps(self.cfg, indent=2).encode(),
            "screen": self.screen.to_bytes,
            "model": self.model.to_bytes,
        } | {f"{name}.onnx": partial(bytes, graph) for name, graph in graphs.items()}

    def _load(self, parts: dict[str, bytes]) -> Self:
        if "cfg" in parts:
            cfg: Any = srsly.json_loads(parts["cfg"])
            if cfg["format"] > FORMAT:
                raise SpanieError("A newer spacy-spanie saved this model. Upgrade to load it.")
            self.cfg = cfg
            self._schema = Schema.from_dict(cfg["schema"]) if cfg["schema"] else None
        if "screen" in parts:
            self.screen.from_bytes(parts["screen"])
        if "model" in parts:
            self.model.from_bytes(parts["model"])
        graphs = {name: parts[f"{name}.onnx"] for name in GRAPHS if f"{name}.onnx" in parts}
        self.compiled = CompiledModel(self.model, graphs) if len(graphs) == len(GRAPHS) else None
        return self
