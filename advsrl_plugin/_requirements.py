"""Says how to install AllenNLP, which pip cannot bring along after Python 3.10."""

from importlib.util import find_spec

if find_spec("allennlp") is None:
    raise ModuleNotFoundError(
        "advsrl_plugin needs AllenNLP. Install it without its outdated requirements:\n\n"
        "    pip install --no-deps allennlp==2.10.1 allennlp-models==2.10.1\n",
        name="allennlp",
    )
