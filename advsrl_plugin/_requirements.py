"""Says how to install AllenNLP, which pip cannot bring along, and lets it be imported."""

from importlib.util import find_spec

import advsrl_bridge  # noqa: F401 (an install with `--target` does not run the .pth file)

if find_spec("allennlp") is None:
    raise ModuleNotFoundError(
        "advsrl_plugin needs AllenNLP. Install it without its outdated requirements:\n\n"
        "    pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1\n",
        name="allennlp",
    )
