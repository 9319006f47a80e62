"""From tag scores to the best tag sequence that keeps the constraints."""

from advsrl.decoding.constraints import Constraints
from advsrl.decoding.decoder import ConstrainedDecoder, log_softmax

__all__ = ["ConstrainedDecoder", "Constraints", "log_softmax"]
