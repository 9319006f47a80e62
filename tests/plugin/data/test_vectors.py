import gzip

import numpy as np
import pytest
import spacy
import torch
from allennlp.data import Token, Vocabulary
from transformers import BertConfig, BertModel, BertTokenizer

from advsrl_plugin import (
    FittedVocabulary,
    InputError,
    Sentence,
    WordVectorEmbedder,
    WordVectorIndexer,
)
from advsrl_plugin.data import attachments
from advsrl_plugin.data.readers import SrlJsonlReader
from advsrl_plugin.data.vector_sources import SpacyVectors, TextFileVectors, TransformerVectors

GLOVE = "cat 1 0.5\nCat 2 2\ndog -1 0\n. . . 3 3\n7 4 4\n"


@pytest.mark.parametrize(
    "text", [GLOVE, "5 2\n" + GLOVE.replace("\n", " \r\n"), "\ufeff" + GLOVE.replace(" 2", "\t2")]
)
def test_text_files(tmp_path, text):
    path = tmp_path / "vectors.txt.gz"
    path.write_bytes(gzip.compress(text.encode()))
    table = TextFileVectors(str(path)).load()
    found = [table.vector(word).tolist() for word in ("cat", "Cat", "DOG", ". . .", "7", "emu")]
    assert found == [[1, 0.5], [2, 2], [-1, 0], [3, 3], [4, 4], [0, 0]]


@pytest.mark.parametrize("row", ["emu 1", "emu 1 x", "emu 0.5 1 1", "emu nan 1", "emu 1e9 1"])
def test_a_bad_vector_names_its_line(tmp_path, row):
    (tmp_path / "v.txt").write_text(GLOVE + row)
    with pytest.raises(InputError, match=r"v\.txt:6: expected a word and 2 numbers"):
        TextFileVectors(str(tmp_path / "v.txt")).load()


def test_spacy(tmp_path):
    nlp = spacy.blank("en")
    nlp.vocab.set_vector("cat", np.array([1, 2], dtype="f"))
    nlp.to_disk(tmp_path)
    assert SpacyVectors(str(tmp_path)).load().vector("Cat").tolist() == [1, 2]


def test_a_transformer_gives_the_mean_of_the_pieces(tmp_path):
    (tmp_path / "vocab.txt").write_text("[PAD]\n[UNK]\n[CLS]\n[SEP]\n[MASK]\ncat\n##s\n")
    BertTokenizer(str(tmp_path / "vocab.txt")).save_pretrained(tmp_path)
    sizes = {"hidden_size": 4, "num_hidden_layers": 1, "num_attention_heads": 1}
    model = BertModel(BertConfig(vocab_size=7, intermediate_size=4, **sizes))
    model.save_pretrained(tmp_path)
    expected = model.get_input_embeddings().weight[5:].mean(dim=0).detach().numpy()
    found = TransformerVectors(str(tmp_path)).load().vector("Cats")
    np.testing.assert_allclose(found, expected, atol=1e-4)


def test_an_unseen_word_keeps_its_vector_through_training_and_without_the_file(tmp_path):
    (tmp_path / "v.txt").write_text(GLOVE)
    source = TextFileVectors(str(tmp_path / "v.txt"))
    indexer = WordVectorIndexer(source)
    reader = SrlJsonlReader({"words": indexer})
    instance = reader.text_to_instance(Sentence(("cat",)))
    reader.apply_token_indexers(instance)
    FittedVocabulary.fit([instance]).save_to_files(tmp_path / "vocabulary")
    (tmp_path / "v.txt").unlink()

    vocab = Vocabulary.from_files(tmp_path / "vocabulary")
    embedder = WordVectorEmbedder(vocab, source, embedding_dim=2)
    indices = indexer.tokens_to_indices([Token("cat"), Token("dog")], vocab)
    tensors = indexer.as_padded_tensor_dict(indices, indexer.get_padding_lengths(indices))
    embedder(**tensors).sum().backward()
    torch.optim.SGD(embedder.parameters(), lr=1).step()
    assert embedder(**tensors).tolist() == [[0, -0.5], [-1, 0]]


def test_equal_attachments_are_unpacked_once_for_each_vocabulary():
    """Sharing one result would take a comparison of the whole entries on every lookup."""
    vocabs = [Vocabulary(non_padded_namespaces=attachments.NON_PADDED_NAMESPACES) for _ in range(2)]
    for vocab in vocabs:
        attachments.attach(vocab, "table", {"x": np.arange(3)})
    first, again, second = (attachments.attached(vocabs[n], "table", dict) for n in (0, 0, 1))
    assert first is again is not second
