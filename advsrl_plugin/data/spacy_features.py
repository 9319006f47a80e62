"""Features from a trained spaCy pipeline."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import cache
from itertools import tee

import spacy
from allennlp.common.checks import ConfigurationError
from spacy.language import Language
from spacy.tokens import Doc

from advsrl.annotation import Sentence

# Each feature's annotation in a `Doc`, and its attribute on a token.
_FEATURES = {
    "lemma": ("LEMMA", "lemma_"),
    "pos": ("POS", "pos_"),
    "morph": ("MORPH", "morph"),
    "deprel": ("DEP", "dep_"),
}


def with_spacy_features(sentences: Iterable[Sentence], pipeline: str) -> Iterator[Sentence]:
    """The `sentences` with the features of `pipeline`, and none of their own under those names."""
    nlp, attributes = _load(pipeline)
    sentences, copies = tee(sentences)
    docs = nlp.pipe(Doc(nlp.vocab, words=list(sentence.words)) for sentence in copies)
    for sentence, doc in zip(sentences, docs, strict=True):
        features = {name: v for name, v in sentence.features.items() if name not in _FEATURES}
        for name, attribute in attributes.items():
            features[name] = tuple(str(getattr(token, attribute)) or "_" for token in doc)
        yield replace(sentence, features=features)


@cache
def _load(pipeline: str) -> tuple[Language, dict[str, str]]:
    """The pipeline, and the token attribute of each feature that it gives."""
    try:
        nlp = spacy.load(pipeline, exclude=["ner"])
    except OSError as error:
        raise ConfigurationError(
            f"The model's features come from the spaCy pipeline {pipeline!r}: install it."
        ) from error
    probe = nlp("She sees the dogs.")
    return nlp, {name: key for name, (kind, key) in _FEATURES.items() if probe.has_annotation(kind)}
