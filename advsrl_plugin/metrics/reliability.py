"""How far confidences can be trusted."""

from collections import Counter
from collections.abc import Container, Hashable, Iterable

import numpy as np
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from advsrl.labelling.calibration import Calibration, calibration_error, log_odds
from advsrl_plugin.modules.tally import read_tally


class Reliability:
    """Counts right and wrong answers at each confidence. Metrics' names start with `prefix`."""

    def __init__(self, prefix: str = "") -> None:
        self._prefix = prefix
        self._tally: Counter[tuple[float, bool]] = Counter()
        self._correction = Calibration()

    def add(self, found: Iterable[tuple[Hashable, float | None]], gold: Container) -> None:
        self._tally.update((confidence or 0.0, item in gold) for item, confidence in found)

    def take_correction(self) -> Calibration:
        """The line in log odds that would best mend the confidences, as of the last `finish`.

        It is given once: applied again, it would spoil them.
        """
        correction, self._correction = self._correction, Calibration()
        return correction

    def finish(self) -> dict[str, float]:
        """The expected calibration error. Resets the counts."""
        self._correction = Calibration()
        if not (tally := read_tally(self._tally, reset=True)):
            return {}
        confidences, right, counts = np.array([(*key, n) for key, n in tally.items()]).T
        self._correction = _fit_line(log_odds(confidences), right, counts)
        return {f"{self._prefix}calibration_error": calibration_error(confidences, right, counts)}


def _fit_line(scores: np.ndarray, right: np.ndarray, counts: np.ndarray) -> Calibration:
    # Twenty answers that were calibrated already keep a small sample from giving a wild line.
    prior_scores, prior_right = np.array([-2.0, -2.0, 2.0, 2.0]), np.array([0, 1, 0, 1])
    prior_counts = 10 * expit(prior_scores * (2 * prior_right - 1))
    fit = LogisticRegression(alpha=1e-6).fit(
        np.append(scores, prior_scores)[:, None],
        np.append(right, prior_right),
        np.append(counts, prior_counts),
    )
    return Calibration(max(float(fit.coef_.item()), 0.1), float(fit.intercept_.item()))
