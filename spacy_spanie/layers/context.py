"""Context layers, which carry headings across the encoder's windows."""

from collections.abc import Callable
from functools import partial

from spacy.util import registry
from torch import Tensor, nn


@registry.misc("spacy_spanie.BiLSTM.v1")
def configure_bilstm(hidden_width: int = 128, depth: int = 1) -> Callable[[int], "BiLSTM"]:
    return partial(BiLSTM, hidden_width=hidden_width, depth=depth)


class BiLSTM(nn.Module):
    def __init__(self, input_width: int, *, hidden_width: int, depth: int):
        super().__init__()
        self.width = 2 * hidden_width
        self.layers = nn.ModuleList(
            nn.LSTM(self.width if i else input_width, hidden_width, bidirectional=True)
            for i in range(depth)
        )

    def forward(self, vectors: Tensor) -> Tensor:
        """(n_words, input_width) to (n_words, width). Layers after the first are residual."""
        for i, layer in enumerate(self.layers):
            output = layer(vectors[:, None])[0][:, 0]
            vectors = vectors + output if i else output
        return vectors
