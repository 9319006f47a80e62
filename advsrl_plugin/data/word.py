"""Tokens that know their sentence's features."""

from collections.abc import Mapping, Sequence

from allennlp.data import Token

from advsrl.lexicon import straighten


class Word(Token):
    """Its text has straight quotes and composed accents, as the training corpora do."""

    __slots__ = ["_features", "_position"]

    def __init__(self, text: str, features: Mapping[str, Sequence[str]], position: int) -> None:
        super().__init__(straighten(text))
        self._features = features
        self._position = position

    def feature(self, name: str) -> str | None:
        values = self._features.get(name)
        return values[self._position] if values else None
