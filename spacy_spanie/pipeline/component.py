"""The `spanie_ner` pipe."""

import threading
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path
from typing import Any, Self

import numpy as np
import srsly
from spacy import util
from spacy.language import Language
from spacy.pipeline import TrainablePipe
from spacy.tokens import Doc
from spacy.training import Example, minibatch_by_words, validate_examples
from spacy.vocab import Vocab
from thinc.api import Optimizer, set_dropout_rate

from ..annotations import answers_of, text_of
from ..decoding.decoders import Scores, boundary_probabilities
from ..errors import SpanieError
from ..excerpt import Excerpt, Floats, Ints
from ..model import optimizer
from ..model.adversary import with_adversary
from ..model.architecture import SpanIE, embedding_tables, network_of, predict, shim_of
from ..model.compiled import CompiledModel
from ..model.encoder import STRIDED
from ..model.export import compile_model
from ..model.learning import learn
from ..schema import Field, Schema
from .clauses import ClauseFinder
from .deciding import decide
from .decoders import Decoder, ValueDecoder
from .fields import FieldPipe, Prediction
from .gold import schema_for
from .lessons import Lessons, deal_folds, digest, is_endless
from .segments import Screen
from .spellings import Spellings, learn_spellings
from .threads import Device, count_cores, side_by_side, thread_pool
from .view import View

FORMAT = 2  # of the saved pipe
GRAPHS = ("encoder", "network")
OPTIONAL = ("*.onnx", "spellings", "clauses")  # of its files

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
        decoder: Decoder,
        clauses: ClauseFinder,
        passage_words: int,
        by_sentence: bool,
        adversarial: float,
        encoder_lr_scale: float,
        head_lr_scale: float,
        use_onnx: bool,
        n_threads: int,
        scorer: Callable | None,
    ):
        super().__init__()
        self.vocab = vocab
        self.model = model
        self.name = name
        self.scorer = scorer
        self.cfg: dict[str, Any] = {"schema": None, "folds": {}}
        self.screen = screen
        self.decoder = decoder
        self.clauses = clauses
        self.passage_words = passage_words  # the most that the model holds at once
        self.by_sentence = by_sentence
        self.adversarial = adversarial
        self.encoder_lr_scale = encoder_lr_scale
        self.head_lr_scale = head_lr_scale
        self.use_onnx = use_onnx
        self.n_threads = n_threads
        self.spellings: dict[str, Spellings] = {}
        self.device = Device.current()
        self.on_step: Callable[[], object] | None = None  # called after each step of training
        self._lessons = Lessons()
        self._forget_finish()
        if passage_words < 1:
            raise SpanieError("`passage_words` must be at least 1.")
        if clauses.enabled and not isinstance(decoder, ValueDecoder):
            raise SpanieError("`clauses` needs the ValueDecoder.")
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
        old, new = self._schema, (Field(label),)
        self._set_schema(replace(old, fields=old.fields + new) if old else Schema(new))
        return 1

    def score(self, examples: Iterable[Example], **settings: Any) -> dict[str, Any]:
        return super().score(examples, schema=self.schema, **settings)

    # Extraction

    def __call__(self, doc: Doc) -> Doc:
        if doc is super().__call__(doc):  # an error handler may have given up on it
            self.hold(doc)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        """Documents are read one to a thread, so `batch_size` has no effect."""
        return self._pipe(stream, self._find, self.count_threads() if self._runs_onnx() else 1)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        # A lone call spreads its document over the cores. Threads of the caller's share them.
        is_lone = threading.current_thread() is threading.main_thread()
        n_threads = self.count_threads() if is_lone else 1
        with thread_pool(n_threads) as pool:
            return [self._find(doc, pool.map if n_threads > 1 else map) for doc in docs]

    def reads(self, text: str) -> Ints | None:
        return self.screen.keep(text)

    @property
    def unscreened(self) -> list[str]:
        return self.clauses.keys

    def boundaries(self, doc: Doc) -> Floats:
        """The raw chance that a span starts or ends at each token, (n_tokens, n_fields, 2)."""
        chances = np.zeros((len(doc), len(self.labels), 2), dtype=np.float32)
        if len(excerpt := self.view(doc).excerpt):
            scheme = network_of(self.model).scheme
            chances[excerpt.tokens] = boundary_probabilities(self.scores(excerpt), scheme)
        return chances

    def view(self, doc: Doc, answers: list | None = None) -> View:
        """With its `answers`, which may be none, a document is screened as in training."""
        text = text_of(doc)
        clues = shim_of(self.model).parts.clues
        is_training, found = answers is not None, self.clauses.keys
        clauses = self.clauses.find(text, is_training) if found and text.strip() else None
        kept = self.screen.keep(text, answers and [a for a in answers if a.key not in found])
        return View(doc, text, self.schema, kept, clues, clauses)

    def _find(self, doc: Doc, spread: Callable = map) -> Prediction:
        network_of(self.model)  # without weights, even an empty text is an error
        view = self.view(doc)
        if not len(view.excerpt):
            return Prediction({}, {})
        return self.decode(view, self.scores(view.excerpt, spread), self.spellings)

    def scores(self, excerpt: Excerpt, spread: Callable = map, member: int | None = None) -> Scores:
        """A whole excerpt's scores, by all members or by one. `spread` is a map over threads."""
        compiled = self.compiled if self._runs_onnx() and member is None else None
        passages = list(self.passages(excerpt))
        is_long = compiled and len(passages) > 2
        map_passages, map_windows = (spread, map) if is_long else (map, spread)

        def score(rows: slice) -> Scores:
            if compiled:
                return compiled.predict(excerpt[rows], map_windows)
            with _torch_lock, self.device.borrowed():
                (output,) = predict(self.model, [excerpt[rows]], member)
                return {name: self.model.ops.to_numpy(array) for name, array in output.items()}

        per_word = {head.per_word for head in network_of(self.model).heads.values()}
        joined: dict[str, Floats] = {}
        parts = map_passages(score, [rows for rows, _ in passages])
        for (rows, inner), part in zip(passages, parts, strict=True):  # no score is held twice
            for name, own in part.items():
                if name not in per_word:
                    joined[name] = own
                    continue
                if name not in joined:
                    joined[name] = np.empty((len(excerpt), *own.shape[1:]), own.dtype)
                joined[name][rows][inner] = own[inner]
        return joined

    def decode(self, view: View, scores: Scores, spellings: dict[str, Spellings]) -> Prediction:
        return decide(
            self.decoder, network_of(self.model).scheme, view, scores, spellings, self.cfg
        )

    def _runs_onnx(self) -> bool:
        return bool(self.compiled and self.use_onnx and self.model.ops.device_type == "cpu")

    def count_threads(self) -> int:
        return self.n_threads or count_cores()

    def _is_inline(self) -> bool:
        return self.model.get_ref("encoder").name == STRIDED

    def passages(self, excerpt: Excerpt) -> Iterator[tuple[slice, slice]]:
        """Other encoders than the inline one compute whole documents anyway."""
        if not self._is_inline():
            return iter([(slice(None), slice(None))])
        cut = excerpt.sentence_passages if self.by_sentence else excerpt.passages
        return cut(self.passage_words)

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
        if nlp and is_endless(nlp.config["training"]):
            raise SpanieError("Set `training.max_steps`, or use `spanie train`, which chooses it.")
        docs = [example.reference for example in (corpus(nlp) if corpus else get_examples())]
        given = Schema.load(fields) if fields else self._schema
        # Without data, `nlp.initialize()` makes up one unlabelled example.
        is_labelled = len(docs) > 1 or (docs and (docs[0].spans or answers_of(docs[0])))
        self._set_schema(schema := schema_for(docs if is_labelled else [], given))
        self.clauses.fit(docs, schema)
        if self.screen.enabled:
            has_others = len(self.clauses.keys) < len(schema.fields)
            self.screen.fit(docs, schema.without(self.clauses.keys) if has_others else schema)
        is_respelt = isinstance(self.decoder, ValueDecoder)
        self.spellings = learn_spellings(docs, schema) if is_respelt else {}
        self._lessons = Lessons()
        self.cfg["folds"] = deal_folds(docs, shim_of(self.model).parts, self.cfg["folds"])
        self.model.set_dim("nO", len(schema.fields), force=True)
        self.model.attrs["n_choices"] = [len(field.choices) for field in schema.fields]
        self.model.initialize(X=[Excerpt.of(doc) for doc in docs[:200] if len(doc)])
        self._forget_finish()

    def fold_of(self, text: str) -> int | None:
        """The member that K-fold training keeps this document from."""
        return self.cfg["folds"].get(digest(text))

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
        lessons = [lesson for example in examples for lesson in self._lessons.of(example, self)]
        # A listener takes the batch that its transformer saw, in one piece.
        limit = self.passage_words if self._is_inline() else sum(map(len, examples))
        for batch in minibatch_by_words(lessons, limit, get_length=lambda x: len(x.passage)):
            if not any(len(lesson.passage) for lesson in batch):
                continue
            if self.adversarial:  # its hooks need the members in order
                step = partial(learn, self.model, batch, drop)
                loss = with_adversary(step, embedding_tables(self.model), self.adversarial)
            else:
                loss = learn(self.model, batch, drop, self._spread())
            losses[self.name] += loss
        if sgd not in (None, False):
            self.finish_update(sgd)
        return losses

    def _spread(self) -> Callable:
        return side_by_side if self.model.ops.device_type == "cpu" else map

    def finish_update(self, sgd: Any) -> None:
        """Step the encoder and the heads, each at its own share of the learning rate."""
        encoder_sgd: Any = partial(sgd, lr_scale=self.encoder_lr_scale)
        self.model.get_ref("encoder").finish_update(encoder_sgd)
        optimizer.step(shim_of(self.model), sgd, self.head_lr_scale, self._spread())
        self._forget_finish()
        if self.on_step:
            self.on_step()

    def _forget_finish(self) -> None:
        """The graphs and the calibration belong to the weights that they were made from."""
        self.compiled: CompiledModel | None = None
        self.cfg |= {"calibration": None, "value_calibration": {}}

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
        optional = [file.name for name in OPTIONAL for file in folder.glob(name)]
        names = {"cfg", "screen", "model", *optional} - set(exclude)
        return self._load({name: (folder / name).read_bytes() for name in names})

    def _writers(self) -> dict[str, Callable[[], bytes]]:
        graphs = self.compiled.graphs if self.compiled else {}
        return {
            "cfg": lambda: _json({"format": FORMAT} | self.cfg),
            "spellings": lambda: _json({key: asdict(own) for key, own in self.spellings.items()}),
            "screen": self.screen.to_bytes,
            "clauses": self.clauses.to_bytes,
            "model": self.model.to_bytes,
        } | {f"{name}.onnx": partial(bytes, graph) for name, graph in graphs.items()}

    def _load(self, parts: dict[str, bytes]) -> Self:
        if "cfg" in parts:
            cfg: Any = srsly.json_loads(parts["cfg"])
            if cfg.pop("format") > FORMAT:
                raise SpanieError("A newer spacy-spanie saved this model. Upgrade to load it.")
            self.cfg = {"value_calibration": {}, "folds": {}} | cfg  # format 1 has neither
            self._schema = Schema.from_dict(cfg["schema"]) if cfg["schema"] else None
        if "spellings" in parts:
            saved: Any = srsly.json_loads(parts["spellings"])
            self.spellings = {key: Spellings(**own) for key, own in saved.items()}
        if "screen" in parts:
            self.screen.from_bytes(parts["screen"])
        if "clauses" in parts:
            self.clauses.from_bytes(parts["clauses"])
        if "model" in parts:
            self.model.from_bytes(parts["model"])
        graphs = {name: parts[f"{name}.onnx"] for name in GRAPHS if f"{name}.onnx" in parts}
        self.compiled = CompiledModel(self.model, graphs) if len(graphs) == len(GRAPHS) else None
        return self


def _json(data: Any) -> bytes:
    return srsly.json_dumps(data, indent=2).encode()
