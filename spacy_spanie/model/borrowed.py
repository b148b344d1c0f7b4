"""Features that come from the rest of the pipeline: parts of speech and static vectors."""

from dataclasses import dataclass

import numpy as np
from spacy.util import registry
from thinc.api import to_numpy
from torch import Tensor, nn

from ..errors import SpanieError
from ..excerpt import Excerpt, Floats, Ints
from .features import FeatureEmbedding

N_TAG_ROWS = 4096


@registry.misc("spacy_spanie.PosFeatures.v1")
@dataclass(frozen=True)
class PosFeatures:
    """`token.tag` and `token.pos`, of which an earlier pipe or the tokenizer sets at least one."""

    width: int = 16

    @property
    def n_columns(self) -> int:
        return 2

    def extract(self, excerpt: Excerpt) -> Ints:
        tags = np.array([(t.tag, t.pos) for t in excerpt.iter_tokens()], dtype=np.uint64)
        if not tags.any():
            raise SpanieError(
                "PosFeatures needs parts of speech. Put a tagger before `spanie_ner`, and for "
                "training list it in `annotating_components`."
            )
        return (tags % N_TAG_ROWS).astype(np.int64)

    def build(self) -> FeatureEmbedding:
        return FeatureEmbedding(N_TAG_ROWS, self.width, self.n_columns)


@registry.misc("spacy_spanie.VectorFeatures.v1")
@dataclass(frozen=True)
class VectorFeatures:
    """The vocabulary's static vectors, such as GloVe. A `width` of 0 leaves them out."""

    width: int

    @property
    def n_columns(self) -> int:
        return self.width

    def extract(self, excerpt: Excerpt) -> Floats:
        vocab = excerpt.doc.vocab
        if vocab.vectors_length != self.width:
            raise SpanieError(
                f"VectorFeatures has width {self.width}, but the pipeline's vectors have "
                f"{vocab.vectors_length}. Set `initialize.vectors` and the width to match."
            )
        keys = (t.orth if vocab.has_vector(t.orth) else t.lower for t in excerpt.iter_tokens())
        return np.array([to_numpy(vocab.get_vector(key)) for key in keys])

    def build(self) -> Unchanged:
        return Unchanged(self.width)


class Unchanged(nn.Module):
    def __init__(self, width: int):
        super().__init__()
        self.width = width

    def forward(self, columns: Tensor) -> Tensor:
        return columns
