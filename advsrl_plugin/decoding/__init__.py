"""From tag scores to the best tag sequence that keeps the constraints."""

from advsrl_plugin.decoding.constraints import Constraints
from advsrl_plugin.decoding.decoder import ConstrainedDecoder

__all__ = ["ConstrainedDecoder", "Constraints"]
