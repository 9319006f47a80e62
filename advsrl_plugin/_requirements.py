"""Says what to install, since a plain install has the light core alone."""

from importlib.util import find_spec

import advsrl_bridge  # noqa: F401 (an install with `--target` does not run the .pth file)

_LINES = {
    "fairscale": 'pip install "path/to/checkout[train]"',
    "allennlp": "pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1",
}

if missing := [name for name in _LINES if find_spec(name) is None]:
    lines = "".join(f"\n    {_LINES[name]}" for name in missing)
    raise ModuleNotFoundError(f"To use advsrl_plugin, run:\n{lines}", name=missing[0])
