"""The scorers, as AllenNLP metrics."""

from advsrl_plugin.metrics.srl_metric import SrlMetric

__all__ = ["SrlMetric"]
