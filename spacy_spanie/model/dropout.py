"""Dropout with its own random numbers."""

import numpy as np
import torch
from torch import Tensor, nn


class Dropout(nn.Module):
    """PyTorch's generator is slow on a CPU, and threads that share it draw in no fixed order."""

    def __init__(self) -> None:
        super().__init__()
        self.rate = 0.0
        self._rng = np.random.default_rng(int(torch.randint(2**31, ())))

    def forward(self, vectors: Tensor) -> Tensor:
        dropped = min(round(256 * self.rate), 255)
        if not (self.training and dropped):
            return vectors
        draws = self._rng.bit_generator.random_raw(vectors.numel() // 8 + 1).view(np.uint8)
        kept = draws[: vectors.numel()].reshape(vectors.shape) >= dropped
        mask = np.multiply(kept, 256 / (256 - dropped), dtype=np.float32)
        return vectors * torch.from_numpy(mask).to(vectors.device)
