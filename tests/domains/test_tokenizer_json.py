import json

import pytest

from advsrl_plugin.domains.tokenizer_json import load_tokenizer


@pytest.mark.parametrize(
    "keys", [{"add_prefix_space": True}, {"prepend_scheme": "always", "split": True}]
)
def test_sentencepiece_rules_of_either_stack_load(keys):
    spaces = {"type": "Metaspace", "replacement": "\u2581", **keys}
    rules = {
        "version": "1.0",
        "added_tokens": [],
        "pre_tokenizer": {"type": "Sequence", "pretokenizers": [spaces]},
        "decoder": spaces,
        "model": {"type": "Unigram", "unk_id": 0, "vocab": [["?", 0], ["\u2581a", -1], ["a", -1]]},
    }
    assert load_tokenizer(json.dumps(rules)).encode("aa a").ids == [1, 2, 1]
