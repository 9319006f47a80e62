"""The decoder, for tensors."""

from typing import Any

import torch

from advsrl import decoding


class ConstrainedDecoder(decoding.ConstrainedDecoder):
    """Decoding runs on the host, in NumPy. This takes tensors of any type, on any device."""

    def decode(
        self, log_probabilities: Any, mask: Any = None, delta: float = 0.0
    ) -> list[list[int]]:
        scores = torch.as_tensor(log_probabilities).float().numpy(force=True)
        mask = None if mask is None else torch.as_tensor(mask).bool().numpy(force=True)
        return super().decode(scores, mask, delta)
