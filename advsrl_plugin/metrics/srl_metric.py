"""Official scores during training and in `allennlp evaluate`."""

from collections.abc import Sequence

from allennlp.training.metrics import Metric

from advsrl.annotation import Sentence
from advsrl.scoring.scorer import Scorer
from advsrl_plugin.modules.tally import read_tally


class SrlMetric(Metric):
    """Feeds a `Scorer` batches of sentences, and adds up the counts of distributed workers."""

    supports_distributed = True

    def __init__(self, scorer: type[Scorer]) -> None:
        self._scorer = scorer()

    def __call__(  # type: ignore[override]
        self, predictions: Sequence[Sentence], gold_labels: Sequence[Sentence]
    ) -> None:
        for predicted, gold in zip(predictions, gold_labels, strict=True):
            if self._scorer.accepts(gold):
                self._scorer.add(gold, predicted)

    def get_metric(self, reset: bool = False) -> dict[str, float]:
        total = type(self._scorer)()
        total.tally = read_tally(self._scorer.tally, reset)
        return total.scores()

    def reset(self) -> None:
        self._scorer.tally.clear()
