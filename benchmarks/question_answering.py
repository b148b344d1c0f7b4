"""The SpanIE paper's question-answering baselines: a pass over the text for each field.

One model serves them all. They differ in the layer above the encoder, and in asking again.
"""

from collections.abc import Callable
from random import Random
from typing import Any, NamedTuple

import numpy as np
import torch
from spacy.tokens import Doc
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from spacy_spanie.annotations import Mention
from spacy_spanie.excerpt import Excerpt, Ints
from spacy_spanie.model.context import Dense
from spacy_spanie.model.encoder import transformer_of
from spacy_spanie.model.wordpieces import special_ids, split_words
from spacy_spanie.pipeline.component import SpanieNer
from spacy_spanie.schema import Field

WINDOW, STRIDE = 384, 256  # wordpieces
MOST_SPANS, LONGEST = 8, 100
Place = tuple[int, int]  # wordpieces [first, stop)


class Pieces(NamedTuple):
    """An excerpt's wordpieces, and each word's range in them."""

    excerpt: Excerpt
    ids: Ints
    first: Ints
    stop: Ints


class QuestionAnswering(nn.Module):
    """It takes the encoder, the screen and the fields of an initialized `pipe`."""

    def __init__(self, pipe: SpanieNer, context: Callable | None = None, asks_again: bool = False):
        super().__init__()
        encoder = pipe.model.get_ref("encoder")
        self.view, self.fields, self.asks_again = pipe.view, pipe.schema.fields, asks_again
        self.tokenizer: Any = transformer_of(encoder).tokenizer
        self.encoder = transformer_of(encoder).transformer
        self.context = context(encoder.get_dim("nO")) if context else None
        self.dense = Dense(self.context.width if self.context else encoder.get_dim("nO"), width=128)
        self.output = nn.Linear(self.dense.width, 2)

    def pieces(self, doc: Doc, answers: list[Mention] | None = None) -> Pieces:
        excerpt = self.view(doc, answers).excerpt
        return Pieces(excerpt, *split_words(self.tokenizer, excerpt, "¶"))

    def forward(self, field: Field, ids: Ints, masked: list[Place]) -> list[tuple[int, Tensor]]:
        """Each window's offset, and its start and end logits. Row 0 means "no answer"."""
        ids = ids.copy()
        for place in masked:
            ids[slice(*place)] = self.tokenizer.mask_token_id
        question = self.tokenizer.encode(field.label or field.key)
        after = special_ids(self.tokenizer)[1]
        size = WINDOW - len(question) - len(after)
        offsets = range(0, max(1, len(ids) - size + STRIDE), STRIDE)
        windows = [torch.tensor([*question, *ids[at : at + size], *after]) for at in offsets]
        lengths = list(map(len, windows))
        mask = torch.arange(max(lengths)) < torch.tensor(lengths)[:, None]
        padded = pad_sequence(windows, batch_first=True)
        vectors = self.encoder(padded, attention_mask=mask).last_hidden_state[mask]
        if self.context:
            vectors = self.context(vectors, None, lengths)
        logits = self.output(self.dense(vectors, vectors)).split(lengths)
        return [
            (at, torch.cat([own[:1], own[len(question) : -len(after)]]))
            for at, own in zip(offsets, logits, strict=True)
        ]

    def loss(self, field: Field, pieces: Pieces, gold: list[Mention], rng: Random) -> Tensor:
        """For the first span; or, if the model asks again, for the one after some masked ones."""
        rows = (pieces.excerpt.rows(*mention[:2]) for mention in gold if mention.key == field.key)
        places = sorted((int(pieces.first[a]), int(pieces.stop[b - 1])) for a, b in rows if a < b)
        n_found = rng.randint(0, len(places)) if self.asks_again else 0
        first, stop = places[n_found] if n_found < len(places) else (-1, -1)
        losses = []
        for at, logits in self(field, pieces.ids, places[:n_found]):
            is_inside = at <= first < stop < at + len(logits)
            target = [first - at + 1, stop - at] if is_inside else [0, 0]
            losses.append(cross_entropy(logits.T, torch.tensor(target)))
        return torch.stack(losses).sum()

    @torch.no_grad()
    def answer(self, doc: Doc, fields: slice = slice(None)) -> list[Mention]:
        pieces, found = self.eval().pieces(doc), []
        for field in self.fields[fields]:
            places: list[Place] = []
            for _ in range(MOST_SPANS if self.asks_again else 1):
                place = _best(self(field, pieces.ids, places))
                if not place or any(a < place[1] and place[0] < b for a, b in places):
                    break
                places.append(place)
            for first, stop in places:
                a, b = np.searchsorted(pieces.stop, first, "right"), (pieces.first < stop).sum()
                if a < b:
                    start, end = pieces.excerpt.starts[a], pieces.excerpt.ends[b - 1]
                    found.append(Mention(int(start), int(end), field.key))
        return found


def _best(windows: list[tuple[int, Tensor]]) -> Place | None:
    """The likeliest span of any window, unless no answer is likelier in each."""
    best, place = 0.0, None
    for at, logits in windows:
        starts, ends = (logits[1:] - logits[0]).T
        pairs = (starts[:, None] + ends).triu().tril(LONGEST)
        if (score := float(pairs.max())) > best:
            first, last = divmod(int(pairs.argmax()), len(ends))
            best, place = score, (at + first, at + last + 1)
    return place
