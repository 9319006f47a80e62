"""Arrays that travel inside a `Vocabulary`.

The vocabulary is the one thing that both indexers and modules are given, and that AllenNLP saves,
archives and hands to every distributed worker. It holds only strings, so an attachment is a
namespace whose one entry is a NumPy `.npz` file in base64.
"""

import base64
import io
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from allennlp.data.vocabulary import DEFAULT_NON_PADDED_NAMESPACES

Arrays = Mapping[str, np.ndarray]

NON_PADDED_NAMESPACES = (*DEFAULT_NON_PADDED_NAMESPACES, "*_attachment")


def _namespace(name: str) -> str:
    return f"{name}_attachment"


def is_attached(vocab: Vocabulary, name: str) -> bool:
    return _namespace(name) in vocab.get_namespaces()


def attach(vocab: Vocabulary, name: str, arrays: Mapping[str, Any]) -> None:
    file = io.BytesIO()
    np.savez(file, **arrays)
    vocab.add_token_to_namespace(base64.b64encode(file.getbuffer()).decode(), _namespace(name))


def attached[T](vocab: Vocabulary, name: str, build: Callable[[Arrays], T]) -> T:
    """`build` of the arrays attached under `name`. Asking again is cheap."""
    if not is_attached(vocab, name):
        raise ConfigurationError(
            f"The vocabulary holds no {name!r}. The word_vectors and domain_cluster indexers are "
            'fitted by the vocabulary: set "vocabulary": {"type": "fitted"} and '
            '"datasets_for_vocab_creation": ["train"] in the config.'
        )
    entry = vocab.get_token_from_index(0, _namespace(name))
    return _unpack(id(entry), entry, build)


@lru_cache(maxsize=8)
def _unpack(identity: int, entry: str, build: Callable[[Arrays], Any]) -> Any:
    """Without `identity`, a second model with an equal entry would compare megabytes each time."""
    return build(dict(np.load(io.BytesIO(base64.b64decode(entry)), allow_pickle=False)))
