"""Semantic role labelling: who did what to whom. This package needs no torch."""

import os

# ONNX Runtime sends telemetry, and stores a device id, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

from advsrl.annotation import Argument, Predicate, Sentence
from advsrl.errors import InputError
from advsrl.events import events
from advsrl.formats import FORMATS
from advsrl.labelling.labeller import Labeller
from advsrl.loading import load

__all__ = [
    "FORMATS",
    "Argument",
    "InputError",
    "Labeller",
    "Predicate",
    "Sentence",
    "events",
    "load",
]
