"""One answer from several models' answers."""

from collections.abc import Iterable, Sequence

import numpy as np

from .decoders import Found, decode_tagger
from .tags import Piece, Scheme


def vote_on_labels(ballots: Sequence[Iterable[Piece]], length: int, n_fields: int) -> Found:
    """Each model votes for a tag at each word, field by field, and the best valid tags win.

    A span's score is the share of the votes that its least supported tag got. A tie goes to
    the earlier model.
    """
    scheme = Scheme(n_fields)
    shares = np.zeros((length, n_fields, scheme.n_tags), dtype=np.float32)
    weights = 1 - 1e-4 * np.arange(len(ballots))
    words, fields = np.indices((length, n_fields), sparse=True)
    for pieces, weight in zip(ballots, weights / weights.sum(), strict=True):
        shares[words, fields, scheme.encode(pieces, length)] += weight
    return decode_tagger({"tags": np.log(shares.clip(1e-30, 1))}, scheme)
