"""The `spanie_vote` pipe: several trained pipelines, saved and loaded as one."""

import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, Literal, Self

import numpy as np
import srsly
from spacy import util
from spacy.language import Language
from spacy.tokens import Doc
from thinc.api import Config

from ..decoding.pairing import pair_boundaries
from ..decoding.voting import vote_on_labels
from ..errors import SpanieError
from .component import SpanieNer
from .fields import Prediction, UntrainedPipe, field_pipe

Method = Literal["labels", "probabilities"]


class Vote(UntrainedPipe):
    """Every voter reads this pipeline's tokens. See docs/acronyms.md."""

    def __init__(self, name: str, method: Method):
        super().__init__()
        self.name = name
        self.method = method
        self.voters: list[Language] = []

    def initialize(
        self,
        get_examples: Callable | None = None,
        *,
        nlp: Language | None = None,
        pipelines: list[str] | None = None,
    ) -> None:
        """`pipelines` are the voters' packages or folders."""
        self._seat([util.load_model(name) for name in pipelines or ()])

    def _seat(self, voters: list[Language]) -> Self:
        pipes = list(map(field_pipe, voters))
        if len(pipes) < 2:
            raise SpanieError("A vote needs at least two trained `pipelines`.")
        if len(fields := {pipe.labels for pipe in pipes}) > 1:
            raise SpanieError(f"The voters need the same fields in the same order: {fields}.")
        if self.method == "probabilities" and not all(isinstance(p, SpanieNer) for p in pipes):
            raise SpanieError("Only `spanie_ner` has probabilities to average. Vote on labels.")
        self.voters, self._schema = voters, pipes[0].schema
        return self

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return self._pipe(stream, self._find, self.count_threads())

    def count_threads(self) -> int:
        return min(field_pipe(voter).count_threads() for voter in self.voters)

    def predict(self, docs: Iterable[Doc]) -> list[Prediction]:
        return [self._find(doc) for doc in docs]

    def _find(self, doc: Doc) -> Prediction:
        n_fields = len(self.schema.keys)
        pairs = [_prepare(voter, doc) for voter in self.voters]
        if self.method == "labels":
            ballots = [pipe.predict([own])[0].spans for pipe, own in pairs]
            return Prediction(vote_on_labels(ballots, len(doc), n_fields), {})
        chances = np.mean([pipe.boundaries(own) for pipe, own in pairs], axis=0)
        return Prediction(pair_boundaries(chances), {})

    def fingerprint(self) -> bytes:
        return b"".join(field_pipe(voter).fingerprint() for voter in self.voters)

    def to_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> None:
        folder = Path(path)
        folder.mkdir(parents=True, exist_ok=True)
        for stale in folder.glob("voter-*"):
            shutil.rmtree(stale)
        for i, voter in enumerate(self.voters):
            voter.to_disk(folder / f"voter-{i:03}")

    def from_disk(self, path: str | Path, *, exclude: Iterable[str] = ()) -> Self:
        return self._seat([util.load_model(one) for one in sorted(Path(path).glob("voter-*"))])

    def to_bytes(self, *, exclude: Iterable[str] = ()) -> bytes:
        return srsly.msgpack_dumps([(v.config.to_str(), v.to_bytes()) for v in self.voters])

    def from_bytes(self, bytes_data: bytes, *, exclude: Iterable[str] = ()) -> Self:
        saved: Any = srsly.msgpack_loads(bytes_data)
        configs = ((Config().from_str(config, interpolate=False), data) for config, data in saved)
        return self._seat([util.load_model_from_config(c).from_bytes(data) for c, data in configs])


def _prepare(voter: Language, doc: Doc) -> tuple[Any, Doc]:
    """The voter's pipe, and a copy of `doc` on which the pipes before that one have run."""
    pipe = field_pipe(voter)
    own = Doc(voter.vocab).from_dict(doc.to_dict(exclude=["tensor", "user_data", "spans"]))
    return pipe, voter(own, disable=voter.pipe_names[voter.pipe_names.index(pipe.name) :])


@Language.factory("spanie_vote", assigns=["doc.spans"], default_config={"method": "labels"})
def make_vote(nlp: Language, name: str, method: Method) -> Vote:
    return Vote(name, method)
