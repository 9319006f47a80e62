"""What a model knows, apart from its weights."""

from collections.abc import Sequence
from dataclasses import dataclass

from advsrl.lexicon import LemmaRule, Lexicon


@dataclass(frozen=True)
class Tables:
    task: str
    """`spans`, `dependencies` or `frames`."""
    lexicon: Lexicon
    tags: Sequence[str]
    """What each of the network's tag scores stands for. The next two do the same."""
    lemma_rules: Sequence[LemmaRule]
    sense_labels: Sequence[str]
    has_detector: bool
    crf: bool
    """Whether tags were trained as whole sequences, and not token by token."""
