"""Models that come without a `tokenizer.json`."""

import json
import shutil
from itertools import chain

import pytest
import sentencepiece
from allennlp.common.checks import ConfigurationError
from allennlp.data import Vocabulary
from tokenizers import BertWordPieceTokenizer
from transformers import AutoConfig

from advsrl_plugin.data.attachments import NON_PADDED_NAMESPACES
from advsrl_plugin.data.pretrained import Pretrained
from tests.helpers import TRAIN, read

TEXT = "the bank unchopped its onions"


def piece_ids(folder):
    vocab = Vocabulary(non_padded_namespaces=NON_PADDED_NAMESPACES)
    Pretrained.store(str(folder), vocab)
    return [*chain(*Pretrained.stored(vocab).pieces(TEXT.split()))]


def test_a_word_list_is_converted(tmp_path, bert):
    for name in ("config.json", "vocab.txt"):
        shutil.copy(bert / name, tmp_path)
    expected = BertWordPieceTokenizer(str(bert / "vocab.txt")).encode(
        TEXT, add_special_tokens=False
    )
    assert piece_ids(tmp_path) == expected.ids


def test_a_sentencepiece_model_is_converted(tmp_path):
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=(" ".join(sentence.words) for sentence in read(TRAIN)),
        model_prefix=tmp_path / "spiece",
        vocab_size=200,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": -1},
        minloglevel=2,
        num_threads=1,
    )
    AutoConfig.for_model("t5").save_pretrained(tmp_path)
    expected = sentencepiece.SentencePieceProcessor(str(tmp_path / "spiece.model")).encode(TEXT)
    assert piece_ids(tmp_path) == expected


def test_a_tokenizer_that_is_python_code_is_told_why_it_cannot_be(tmp_path, bert):
    shutil.copy(bert / "config.json", tmp_path)
    (tmp_path / "tokenizer_config.json").write_text(
        json.dumps({"tokenizer_class": "ByT5Tokenizer"})
    )
    with pytest.raises(ConfigurationError, match="runs only as Python code"):
        piece_ids(tmp_path)
