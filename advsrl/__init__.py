"""Semantic role labelling: who did what to whom. This package needs no torch."""

import os
import sys
from importlib import import_module
from types import ModuleType

# ONNX Runtime sends telemetry, and stores a device id, unless this is set before it is imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")

TYPE_CHECKING = False  # `typing` is slow to import
if TYPE_CHECKING:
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

_MODULES = {
    **dict.fromkeys(("Argument", "Predicate", "Sentence"), "annotation"),
    "FORMATS": "formats",
    "InputError": "errors",
    "Labeller": "labelling.labeller",
    "events": "events",
    "load": "loading",
}


class _Package(ModuleType):
    """Imports each name at its first use, so the command can catch Ctrl-C from its start."""

    def __getattr__(self, name: str) -> object:
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}", name=name)
        value = vars(self)[name] = getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)
        return value

    def __setattr__(self, name: str, value: object) -> None:
        # Importing the subpackage `events` must not hide the function of that name.
        if name not in _MODULES or not isinstance(value, ModuleType):
            super().__setattr__(name, value)

    def __dir__(self) -> list[str]:
        return sorted({*vars(self), *__all__})


sys.modules[__name__].__class__ = _Package
