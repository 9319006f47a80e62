"""The precision/recall curve over delta, and Fmax (Marzinotto et al. 2019, section 3.2)."""

from collections.abc import Sequence

from advsrl.annotation import Sentence
from advsrl.scoring.scorer import Scorer
from advsrl_plugin.metrics.srl_metric import SrlMetric

DELTAS = (-0.6, -0.4, -0.2, -0.1, 0.0, 0.1, 0.2, 0.4, 0.6, 0.8)


class DeltaSweep:
    """Scores one decoding for each of `deltas`."""

    def __init__(self, scorer: type[Scorer], deltas: Sequence[float]) -> None:
        self.deltas = list(deltas)
        self._metrics = [SrlMetric(scorer) for _ in deltas]

    def __call__(self, predictions: Sequence[Sequence[Sentence]], gold: Sequence[Sentence]) -> None:
        for metric, predicted in zip(self._metrics, predictions, strict=True):
            metric(predicted, gold)

    def finish(self) -> dict[str, float]:
        """The best point and the curve, whose names progress bars leave out. Resets the counts."""
        curve = dict(
            zip(self.deltas, (m.get_metric(reset=True) for m in self._metrics), strict=True)
        )
        if not curve:
            return {}
        best = max(curve, key=lambda delta: (curve[delta]["f1"], -abs(delta)))
        points = {
            f"_{name}@{delta:+g}": scores[name]
            for name in ("precision", "recall")
            for delta, scores in curve.items()
        }
        return {"fmax": curve[best]["f1"], "best_delta": best, **points}
