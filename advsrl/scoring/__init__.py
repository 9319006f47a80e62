"""From gold and predicted sentences to counts, by each corpus's official rules."""

from advsrl.scoring.dependencies import DependencyScorer
from advsrl.scoring.frames import FrameScorer
from advsrl.scoring.scorer import Scorer
from advsrl.scoring.spans import SpanScorer

SCORERS: dict[str, type[Scorer]] = {
    "spans": SpanScorer,
    "dependencies": DependencyScorer,
    "frames": FrameScorer,
}
"""The scorer for each task."""
