"""All that the tagger reports about itself."""

from collections import Counter
from collections.abc import Mapping, Sequence

from torch import Tensor

from advsrl_plugin.annotation import Predicate, Sentence
from advsrl_plugin.metrics.delta_sweep import DeltaSweep
from advsrl_plugin.metrics.reliability import Reliability
from advsrl_plugin.metrics.srl_metric import SrlMetric
from advsrl_plugin.modules.tally import ratio, read_tally
from advsrl_plugin.scoring.predicates import SenseScorer, TargetScorer
from advsrl_plugin.scoring.scorer import Scorer


class TaggerMetrics:
    """Mean losses, and outside training the scores of each part that the tagger has."""

    def __init__(
        self, scorer: type[Scorer], deltas: Sequence[float], has_detector: bool, has_senses: bool
    ) -> None:
        self._roles = SrlMetric(scorer)
        self.sweep = DeltaSweep(scorer, deltas)
        self._targets = SrlMetric(TargetScorer)
        self._senses = SrlMetric(SenseScorer)
        self._shown = [self._roles, *[self._targets] * has_detector, *[self._senses] * has_senses]
        self._argument_trust, self._target_trust = Reliability(), Reliability("predicate_")
        self._losses: Counter[str] = Counter()

    def add_losses(self, losses: Mapping[str, Tensor]) -> None:
        self._losses.update({name: loss.item() for name, loss in losses.items()}, batches=1)

    def update(
        self,
        gold: Sequence[Sentence],
        prediction: Sequence[Sentence],
        sweep: Sequence[Sequence[Sentence]],
        detected: Sequence[tuple[Predicate, ...]],
    ) -> None:
        """`prediction` and `sweep` have the gold predicates, and `detected` is the detector's."""
        self._roles(prediction, gold)
        self._senses(prediction, gold)
        self.sweep(sweep, gold)
        for expected, found in zip(gold, prediction, strict=True):
            if expected.predicates:
                self._add_arguments(expected.predicates, found.predicates or ())
        for expected, targets in zip(gold, detected, strict=False):
            self._targets([Sentence(expected.words, targets)], [expected])
            if expected.predicates is not None and not expected.partial:
                marked = {predicate.target for predicate in expected.predicates}
                self._target_trust.add(((p.target, p.confidence) for p in targets), marked)

    def _add_arguments(self, gold: Sequence[Predicate], predicted: Sequence[Predicate]) -> None:
        for expected, found in zip(gold, predicted, strict=True):
            if expected.arguments is not None:
                self._argument_trust.add(
                    (((a.role, a.start, a.end), a.confidence) for a in found.arguments or ()),
                    {(a.role, a.start, a.end) for a in expected.arguments},
                )

    def read(self, training: bool, reset: bool) -> dict[str, float]:
        losses = read_tally(self._losses, reset)
        batches = losses.pop("batches", 0)
        metrics = {name: ratio(total, batches) for name, total in losses.items()}
        if not training:
            for metric in self._shown:
                metrics.update(metric.get_metric(reset))
            if reset:
                for whole in (self.sweep, self._argument_trust, self._target_trust):
                    metrics.update(whole.finish())
        return metrics
