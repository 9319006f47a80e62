"""Turning a model's scores into honest probabilities."""

from typing import NamedTuple

import numpy as np

PLACES = 4
"""The decimals of a confidence."""


def log_odds(probabilities: np.ndarray) -> np.ndarray:
    """Finite at 0 and 1 too."""
    margin = 0.5 * 10**-PLACES
    clipped = np.clip(probabilities, margin, 1 - margin)
    return np.log(clipped / (1 - clipped))


def calibration_error(confidences: np.ndarray, right: np.ndarray, counts: np.ndarray) -> float:
    """The mean gap between confidence and accuracy, over ten equal bins."""
    bins = np.minimum(confidences * 10, 9).astype(int)
    return float(np.abs(np.bincount(bins, counts * (confidences - right))).sum() / counts.sum())


class Calibration(NamedTuple):
    """Platt scaling: a straight line in log odds. The default changes nothing."""

    slope: float = 1.0
    intercept: float = 0.0

    def __call__(self, probabilities: np.ndarray) -> np.ndarray:
        odds = np.exp(self.slope * log_odds(probabilities) + self.intercept)
        return (odds / (1 + odds)).round(PLACES)

    def then(self, correction: Calibration) -> Calibration:
        """This line, followed by one that was fitted to its output."""
        slope, intercept = correction
        return Calibration(slope * self.slope, slope * self.intercept + intercept)
