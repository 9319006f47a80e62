"""From gold and predicted sentences to counts, by each corpus's official rules."""

from advsrl_plugin.scoring.dependencies import DependencyScorer
from advsrl_plugin.scoring.frames import FrameScorer
from advsrl_plugin.scoring.scorer import Scorer
from advsrl_plugin.scoring.spans import SpanScorer

SCORERS: dict[str, type[Scorer]] = {
    "spans": SpanScorer,
    "dependencies": DependencyScorer,
    "frames": FrameScorer,
}
"""The scorer for each task."""
