"""Indexers for the categorical features of words."""

import json
from collections.abc import Callable
from functools import lru_cache

from allennlp.data import IndexedTokenList, Token, TokenIndexer, Vocabulary

from advsrl_plugin.data import namespaces
from advsrl_plugin.data.word import Word

_BLANK = "_"


@lru_cache(maxsize=50_000)
def _case(word: str) -> str:
    shapes = (word.islower(), word.istitle(), word.isupper(), any(map(str.isdigit, word)))
    return "".join("ltud"[n] for n, holds in enumerate(shapes) if holds) or _BLANK


_SURFACE: dict[str, Callable[[str], str]] = {
    "case": _case,
    "prefix": lambda word: word[:3].lower(),
    "suffix": lambda word: word[-3:].lower(),
}


@TokenIndexer.register("word_feature")
class FeatureIndexer(TokenIndexer):
    """Ids, in the namespace `feature`, of `case`, `prefix`, `suffix` or a feature of the sentence.

    The reader refuses a sentence that lacks a `required` feature.
    """

    def __init__(self, feature: str, token_min_padding_length: int = 0) -> None:
        super().__init__(token_min_padding_length)
        self._feature = feature
        self.required = None if feature in _SURFACE else feature

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        counter[self._feature][self._given(token) or _BLANK] += 1

    def tokens_to_indices(self, tokens: list[Token], vocabulary: Vocabulary) -> IndexedTokenList:
        values = self._values(tokens, vocabulary)
        return {"tokens": [vocabulary.get_token_index(value, self._feature) for value in values]}

    def get_empty_token_list(self) -> IndexedTokenList:
        return {"tokens": []}

    def _values(self, tokens: list[Token], vocab: Vocabulary) -> list[str]:
        return [self._given(token) or _BLANK for token in tokens]

    def _given(self, token: Token) -> str | None:
        if self._feature in _SURFACE:
            return _SURFACE[self._feature](token.ensure_text())
        return token.feature(self._feature) if isinstance(token, Word) else None


@TokenIndexer.register("feature_lookup")
class FeatureLookupIndexer(FeatureIndexer):
    """Gives each word the value that it has most often in the training data.

    Training and raw text so get the feature the same way, with no tagger. An unseen word takes
    the commonest value for its ending, or else for its case, so it never has a value that training
    lacks. But it is its own `lemma`.
    """

    def __init__(self, feature: str, token_min_padding_length: int = 0) -> None:
        super().__init__(feature, token_min_padding_length)
        self.required = None
        self._pairs = f"{feature}_lookup_labels"
        self._table: tuple[Vocabulary, dict[str, str]] | None = None

    def count_vocab_items(self, token: Token, counter: dict[str, dict[str, int]]) -> None:
        super().count_vocab_items(token, counter)
        if value := self._given(token):
            for key in self._keys(token.ensure_text()):
                counter[self._pairs][json.dumps([key, value])] += 1

    def _values(self, tokens: list[Token], vocab: Vocabulary) -> list[str]:
        if self._table is None or self._table[0] is not vocab:
            # A namespace is sorted by count, so the commonest value for a key is written last.
            self._table = vocab, dict(map(json.loads, namespaces.labels(vocab, self._pairs)[::-1]))
        table = self._table[1]
        words = (token.ensure_text() for token in tokens)
        if not table:
            return [_BLANK for _ in words]
        return [next((table[k] for k in self._keys(w) if k in table), w.lower()) for w in words]

    def _keys(self, word: str) -> list[str]:
        """From the most telling to the least."""
        if self._feature == "lemma":
            return [word, " " + word.lower()]
        return [word, " " + word.lower(), f" {_case(word)} {word[-3:]}", f"  {_case(word)}", "  "]
