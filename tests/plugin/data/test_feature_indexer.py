import pytest

from advsrl_plugin import FeatureIndexer, FittedVocabulary, Sentence
from advsrl_plugin.data.indexers.features import FeatureLookupIndexer
from advsrl_plugin.data.readers import SrlJsonlReader

TRAINING = Sentence(
    ("saw", "saw", "saw", "walking", "NASA"),
    features={"pos": ("N", "V", "V", "G", "P"), "lemma": ("saw", "see", "see", "walk", "NASA")},
)


@pytest.mark.parametrize(
    ("indexer", "feature", "expected"),
    [
        (FeatureLookupIndexer, "pos", ["V", "G", "V"]),
        (FeatureLookupIndexer, "lemma", ["see", "@@UNKNOWN@@", "walk"]),
        (FeatureIndexer, "suffix", ["saw", "ing", "@@UNKNOWN@@"]),
        (FeatureIndexer, "case", ["u", "l", "l"]),
    ],
)
def test_raw_words_get_features(indexer, feature, expected):
    reader = SrlJsonlReader({"feature": indexer(feature)})
    instances = [
        reader.text_to_instance(s) for s in (TRAINING, Sentence(("SAW", "singing", "walk")))
    ]
    for instance in instances:
        reader.apply_token_indexers(instance)
    vocab = FittedVocabulary.fit(instances[:1])
    instances[1].index_fields(vocab)
    ids = instances[1].as_tensor_dict()["tokens"]["feature"]["tokens"].tolist()
    assert [vocab.get_token_from_index(n, feature) for n in ids] == expected
