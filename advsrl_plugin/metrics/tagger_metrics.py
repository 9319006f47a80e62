"""All that the tagger reports about itself."""

from collections import Counter
from collections.abc import Mapping, Sequence

from torch import Tensor

from advsrl.annotation import Predicate, Sentence
from advsrl.labelling.interpreter import Interpreter, regrouped
from advsrl.labelling.network import Scores
from advsrl.labelling.propositions import Propositions
from advsrl.labelling.settings import Decoding
from advsrl.labelling.targets import Found
from advsrl.roles import long_role
from advsrl.scoring.predicates import SenseScorer, TargetScorer
from advsrl.scoring.scorer import Scorer
from advsrl_plugin.metrics.delta_sweep import DeltaSweep
from advsrl_plugin.metrics.reliability import Reliability
from advsrl_plugin.metrics.srl_metric import SrlMetric
from advsrl_plugin.modules.tally import ratio, read_tally


class Validation:
    """Labels one batch in several ways.

    `sentences` are the `gold` ones with the predicates to label, and `detected` has the predicates
    that the detector finds in each.
    """

    def __init__(
        self,
        interpreter: Interpreter,
        decodings: Sequence[Decoding],
        gold: Sequence[Sentence],
        sentences: Sequence[Sentence],
        detected: Found,
    ) -> None:
        self._interpreter, self._decodings, self._sentences = interpreter, decodings, sentences
        self.gold, self.detected = gold, detected
        self._predicates: list[list[Predicate]] = [[] for _ in decodings]

    def add(self, scores: Scores, rows: Propositions) -> None:
        labelled = self._interpreter.predicates(scores, rows, self._decodings)
        for so_far, more in zip(self._predicates, labelled, strict=True):
            so_far += more

    def predictions(self) -> list[list[Sentence]]:
        """One for each decoding."""
        return [regrouped(self._sentences, predicates) for predicates in self._predicates]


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
        self.argument_reliability = Reliability()
        self.predicate_reliability = Reliability("predicate_")
        self._losses: Counter[str] = Counter()

    def add_losses(self, losses: Mapping[str, Tensor]) -> None:
        self._losses.update({name: loss.item() for name, loss in losses.items()}, batches=1)

    def update(self, validation: Validation) -> list[Sentence]:
        """Counts a batch, and returns its prediction under the model's own decoding."""
        gold, detected = validation.gold, validation.detected
        prediction, *sweep = validation.predictions()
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
                self.predicate_reliability.add(((p.target, p.confidence) for p in targets), marked)
        return prediction

    def _add_arguments(self, gold: Sequence[Predicate], predicted: Sequence[Predicate]) -> None:
        for expected, found in zip(gold, predicted, strict=True):
            if expected.arguments is not None:
                self.argument_reliability.add(
                    (
                        ((long_role(a.role), a.start, a.end), a.confidence)
                        for a in found.arguments or ()
                    ),
                    {(long_role(a.role), a.start, a.end) for a in expected.arguments},
                )

    def read(self, training: bool, reset: bool) -> dict[str, float]:
        losses = read_tally(self._losses, reset)
        batches = losses.pop("batches", 0)
        metrics = {name: ratio(total, batches) for name, total in losses.items()}
        if not training:
            for metric in self._shown:
                metrics.update(metric.get_metric(reset))
            if reset:
                for whole in (self.sweep, self.argument_reliability, self.predicate_reliability):
                    metrics.update(whole.finish())
        return metrics
