"""The training corpus: shuffled, augmented and mixed with extra documents, anew each epoch."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import cycle, islice
from pathlib import Path
from random import Random

from spacy.language import Language
from spacy.training import Example
from spacy.util import registry
from spacy.vocab import Vocab

from .augment import augment
from .formats.choose import read_labels
from .labelled import Labelled, read_docs

MAX_HELD_OUT = 100


@registry.readers("spacy_spanie.Corpus.v1")
def create_reader(
    path: Path | None,
    extra: Path | None = None,
    extra_ratio: float = 1.0,
    augmented: float = 0.0,
    limit: int = 0,
    seed: int = 0,
    optional: bool = False,
) -> Callable[[Language], Iterator[Example]]:
    """With `max_epochs = -1`, spaCy calls the reader once an epoch. See docs/configs.md."""
    if optional and path is None:
        return lambda _: iter(())
    return Corpus(path, extra, extra_ratio, augmented, limit, Random(seed))


@lru_cache(maxsize=2)
def _read_records(path: Path, content: object) -> list[Labelled]:
    """spaCy makes a reader to initialize and another to train. `content` only keys the cache."""
    return list(map(Labelled.from_doc, read_docs(path, Vocab())))


def split_extras(path: Path) -> tuple[list[Labelled], list[Labelled]]:
    """The extra documents to learn, and the last twentieth, which only calibration sees."""
    records = read_labels(path)[0]
    n_learned = len(records) - min(len(records) // 20, MAX_HELD_OUT)
    return records[:n_learned], records[n_learned:]


def example_of(record: Labelled, nlp: Language) -> Example:
    doc = record.make_doc(nlp)
    record.annotate(reference := doc.copy())
    return Example(doc, reference)


class Corpus:
    def __init__(
        self,
        path: Path | None,
        extra: Path | None,
        extra_ratio: float,
        augmented: float,
        limit: int,
        rng: Random,
    ):
        self.path = path
        self.extra = extra
        self.extra_ratio = extra_ratio
        self.augmented = augmented
        self.limit = limit
        self.rng = rng
        self._records: list[Labelled] = []
        self._extras: Iterator[Labelled] = iter(())
        self._values: dict[str, list[str]] = {}

    def __call__(self, nlp: Language) -> Iterator[Example]:
        if not self._records:
            self._load()
        epoch = [(record, self.rng.random() < self.augmented) for record in self._records]
        n_extra = round(self.extra_ratio * len(epoch))
        epoch += [(record, False) for record in islice(self._extras, n_extra)]
        self.rng.shuffle(epoch)
        for record, is_augmented in epoch:
            variant = augment(record, self._values, self.rng) if is_augmented else record
            yield example_of(variant, nlp)

    def _load(self) -> None:
        path = Path(str(self.path))
        records = _read_records(path, path.is_file() and path.read_bytes())
        if 0 < self.limit < len(records):
            records = Random(0).sample(records, len(records))[: self.limit]
        self._records = records
        for record in records:
            counts = Counter(mention.key for mention in record.mentions)
            for start, end, key in record.mentions:
                if counts[key] == 1:
                    self._values.setdefault(key, []).append(record.text[start:end])
        if self.extra:
            self._extras = cycle(split_extras(Path(self.extra))[0])
