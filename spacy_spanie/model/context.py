"""Layers between the encoder and the heads. A BiLSTM carries headings across windows."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from spacy.util import registry
from torch import Tensor, nn
from torch.nn.functional import pad
from torch.nn.utils.rnn import pack_sequence, unpack_sequence

Lengths = list[int] | None  # of the passages that lie end to end; None for a single one
MIN_STEP = 32  # words between two lengths that an LSTM is run at
MAX_PACKED = 200  # words: on a CPU, a packed batch's backward pass grows with their square


@registry.misc("spacy_spanie.BiLSTM.v1")
def configure_bilstm(
    hidden_width: int = 128, depth: int = 1, sentence_width: int = 0, memory: int = 0
) -> Callable[[int], BiLSTM]:
    return partial(
        BiLSTM, hidden_width=hidden_width, depth=depth, sentence_width=sentence_width, memory=memory
    )


@registry.misc("spacy_spanie.Dense.v1")
def configure_dense(width: int = 128) -> Callable[[int], Dense]:
    return partial(Dense, width=width)


@registry.misc("spacy_spanie.Convolutions.v1")
def configure_convolutions(width: int = 96, depth: int = 2) -> Callable[[int], Convolutions]:
    return partial(Convolutions, width=width, depth=depth)


class Convolutions(nn.Module):
    """Residual layers over three words, each reaching twice as far."""

    def __init__(self, input_width: int, *, width: int, depth: int):
        super().__init__()
        self.projection = nn.Linear(input_width, width)
        self.layers = nn.ModuleList(
            nn.Conv1d(width, width, 3, padding=2**i, dilation=2**i) for i in range(depth)
        )
        self.width = width

    def forward(self, vectors: Tensor, sentences: Tensor, lengths: Lengths = None) -> Tensor:
        vectors = self.projection(vectors)
        passages = [vectors] if lengths is None else vectors.split(lengths)
        return torch.cat([self._convolve(own.T[None])[0].T for own in passages])

    def _convolve(self, columns: Tensor) -> Tensor:
        for layer in self.layers:
            columns = columns + layer(columns).relu()
        return columns


class Dense(nn.Module):
    """A fully connected layer with ReLU, which sees one word at a time."""

    def __init__(self, input_width: int, *, width: int):
        super().__init__()
        self.width = width
        self.layer = nn.Linear(input_width, width)

    def forward(self, vectors: Tensor, sentences: Tensor, lengths: Lengths = None) -> Tensor:
        return self.layer(vectors).relu()


class BiLSTM(nn.Module):
    """With a `sentence_width`, each word also gets a summary of its sentence or line.

    That lets the first word of a long clause know a telling word near its end.
    """

    def __init__(
        self,
        input_width: int,
        *,
        hidden_width: int,
        depth: int,
        sentence_width: int,
        memory: int = 0,
    ):
        super().__init__()
        self.width = 2 * hidden_width
        self.summary = nn.Linear(input_width, sentence_width) if sentence_width else None
        first_width = input_width + sentence_width
        self.layers: Any = nn.ModuleList(
            nn.LSTM(self.width if i else first_width, hidden_width, bidirectional=True)
            for i in range(depth)
        )
        for name, biases in self.layers.named_parameters():
            if memory and "bias_hh" in name:
                _lengthen_memory(biases.data, memory)

    def forward(self, vectors: Tensor, sentences: Tensor, lengths: Lengths = None) -> Tensor:
        """(n_words, input_width) to (n_words, width). Layers after the first are residual."""
        if self.summary:
            words = self.summary(vectors)
            index = sentences[:, None].expand_as(words)
            maxima = torch.zeros_like(words).scatter_reduce(0, index, words, "amax")
            vectors = torch.cat([vectors, maxima[sentences]], dim=1)
        for i, layer in enumerate(self.layers):
            if lengths is None:
                output = _run(layer, vectors)
            elif max(lengths) > MAX_PACKED:
                output = torch.cat([_run(layer, own) for own in vectors.split(lengths)])
            else:
                packed = pack_sequence(list(vectors.split(lengths)), enforce_sorted=False)
                output = torch.cat(unpack_sequence(layer(packed)[0]))
            vectors = vectors + output if i else output
        return vectors


def _run(layer: nn.LSTM, vectors: Tensor) -> Tensor:
    """Both directions over one passage.

    On a CPU, PyTorch compiles kernels for each new length, which takes a third of the time. So
    each direction is padded at its own end, which changes nothing before it, to one of few lengths.
    """
    if vectors.is_cuda or torch.jit.is_tracing():
        return layer(vectors[:, None])[0][:, 0]
    count, state = len(vectors), (vectors.new_zeros(1, 1, layer.hidden_size),) * 2
    extra = -count % max(MIN_STEP, 2 ** count.bit_length() // 16)

    def one_way(inputs: Tensor, weights: list) -> Tensor:
        padded = pad(inputs, (0, 0, 0, extra))[:, None]
        outputs, *_ = torch.lstm(
            padded,
            state,
            weights,
            has_biases=True,
            num_layers=1,
            dropout=0.0,
            train=layer.training,
            bidirectional=False,
            batch_first=False,
        )
        return outputs[:count, 0]

    forward, backward = layer.all_weights
    return torch.cat([one_way(vectors, forward), one_way(vectors.flip(0), backward).flip(0)], dim=1)


def _lengthen_memory(biases: Tensor, n_words: int) -> None:
    """Let an LSTM's cells start out remembering for 1 to `n_words` words, evenly in the logarithm.

    By default each forgets half at every word, and is slow to learn that a heading matters.
    This is the chrono initialisation of Tallec and Ollivier (2018).
    """
    admit, keep, _, _ = biases.chunk(4)
    keep.copy_(torch.linspace(0, math.log(n_words), len(keep)))
    admit.copy_(-keep / 2)
