"""Turning a model's scores into honest probabilities."""

import numpy as np
import torch
from scipy.special import expit, logit
from torch import Tensor, nn

PLACES = 4
"""The decimals of a confidence."""


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Finite at 0 and 1 too."""
    least = 0.5 * 10**-PLACES
    return logit(np.clip(probabilities, least, 1 - least))


class Calibration(nn.Module):
    """Platt scaling: a straight line in log odds, which starts out as the identity."""

    line: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("line", torch.tensor([1.0, 0.0]))

    def forward(self, probabilities: np.ndarray) -> np.ndarray:
        slope, intercept = self.line.tolist()
        return expit(slope * log_odds(probabilities) + intercept).round(PLACES)

    def correct(self, slope: float, intercept: float) -> None:
        """Applies a line that was fitted to this module's own output."""
        self.line.mul_(slope)[1] += intercept
