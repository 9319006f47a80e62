import pytest
import torch
from allennlp.common.checks import ConfigurationError
from allennlp.data import Batch, Instance, Token
from allennlp.data.fields import TextField
from hypothesis import given
from hypothesis import strategies as st
from transformers import AutoModel, AutoTokenizer

from advsrl.text.windows import windows
from advsrl_plugin import FittedVocabulary, TransformerWordEmbedder, WordPieceIndexer
from advsrl_plugin.modules.transformer.adapters import take_out_adapters
from tests.plugin.helpers import tiny_transformer

SENTENCES = [["The", "brewer", "bought", "mills"], ["Stir"], ["She", "unpacked", "it"]]


def embed(folder, sentences, **options):
    indexers = {"words": WordPieceIndexer(str(folder))}
    fields = [TextField(list(map(Token, words)), indexers) for words in sentences]
    batch = Batch([Instance({"tokens": field}) for field in fields])
    vocab = FittedVocabulary.fit(batch.instances)
    batch.index_instances(vocab)
    embedder = TransformerWordEmbedder(vocab, str(folder), **{"precision": "float32", **options})
    return embedder.eval(), embedder(**batch.as_tensor_dict()["tokens"]["words"])


def stock(model, folder, words):
    """Hugging Face's own tokenizer and `forward`, on one sentence."""
    tokenizer = AutoTokenizer.from_pretrained(folder, add_prefix_space=True)
    encoded = tokenizer(words, is_split_into_words=True, return_tensors="pt")
    states = model(encoded["input_ids"])[0][0]
    pieces = (slice(*encoded.word_to_tokens(n)) for n in range(len(words)))
    return torch.stack([states[own].mean(dim=0) for own in pieces])


@pytest.mark.parametrize("kind", ["bert", "roberta", "distilbert", "modernbert"])
def test_values_and_gradients_equal_the_stock_model(tmp_path, kind):
    folder = tiny_transformer(tmp_path, kind)
    embedder, ours = embed(folder, SENTENCES)
    model = AutoModel.from_pretrained(folder)
    theirs = [stock(model, folder, words) for words in SENTENCES]
    theirs = torch.nn.utils.rnn.pad_sequence(theirs, batch_first=True)
    torch.testing.assert_close(ours, theirs, atol=1e-4, rtol=1e-4)

    weights = torch.randn_like(ours)
    ((ours + theirs) * weights).sum().backward()
    expected = dict(model.named_parameters())
    for name, weight in embedder.transformer.named_parameters():
        if weight is not embedder.transformer.get_input_embeddings().weight:
            torch.testing.assert_close(weight.grad, expected[name].grad, atol=1e-3, rtol=1e-3)


def test_a_long_sentence_is_read_to_its_end(bert):
    words = ["the", "bank", "and"] * 33
    whole = embed(bert, [words, ["a"]])[1][0]
    room = 30
    torch.testing.assert_close(whole[:5], embed(bert, [words[:room]])[1][0, :5])
    torch.testing.assert_close(whole[-1], embed(bert, [words[-room:]])[1][0, -1])


@given(st.integers(0, 300), st.integers(1, 60))
def test_windows_give_each_position_once_and_with_context(length, room):
    cut = list(windows(length, room))
    assert [n for window in cut for n in range(window.first, window.last)] == list(range(length))
    for start, first, last, end in cut:
        assert 0 <= start < end <= min(start + room, length)
        assert first - start >= min(room // 4, first)
        assert end - last >= min(room // 4, length - last)


def test_adapters_alone_learn_and_merge_into_the_plain_model(bert):
    embedder = embed(bert, SENTENCES, adapters=2)[0]
    learning = {name: w for name, w in embedder.named_parameters() if w.requires_grad}
    assert len(learning) == 2 * 6 * 2
    assert all("lora" in name for name in learning)
    for weight in learning.values():
        weight.data.normal_(std=0.2)
    inputs = torch.tensor([[7, 8, 9]]), torch.tensor([[1, 2]]), torch.tensor([[True, True]])
    adapted = embedder(*inputs)
    factors = take_out_adapters(embedder.transformer)
    assert not torch.allclose(embedder(*inputs), adapted, atol=0.01)
    for name, (down, up) in factors.items():
        embedder.transformer.get_submodule(name).weight.data += torch.tensor(up @ down)
    torch.testing.assert_close(embedder(*inputs), adapted, atol=1e-4, rtol=1e-4)


def test_adapters_get_their_gradients_beside_fixed_weights_in_bfloat16(bert):
    gradients = []
    for precision in ("float32", "bfloat16"):
        torch.manual_seed(0)
        embedder, words = embed(bert, SENTENCES, adapters=2, precision=precision)
        (words * torch.linspace(-1, 1, 16)).sum().backward()
        gradients.append(
            torch.cat([w.grad.flatten() for w in embedder.parameters() if w.requires_grad])
        )
    assert torch.cosine_similarity(*gradients, dim=0) > 0.99


def test_more_layers_than_there_are_is_refused(bert):
    with pytest.raises(ConfigurationError, match="has 2 layers, not 3"):
        embed(bert, SENTENCES, layers=3)


def test_upper_layers_can_be_left_out(bert):
    model = AutoModel.from_pretrained(bert)
    del model.encoder.layer[1]
    ours = embed(bert, SENTENCES[:1], layers=1)[1][0]
    torch.testing.assert_close(ours, stock(model, bert, SENTENCES[0]), atol=1e-4, rtol=1e-4)


def test_bfloat16_is_close_to_float32(bert):
    (_, exact), (embedder, ours) = (
        embed(bert, SENTENCES, precision=precision) for precision in ("float32", "bfloat16")
    )
    assert ours.dtype == torch.float32
    assert 1e-4 < (ours - exact).norm() / exact.norm() < 0.03
    ours.square().sum().backward()
    assert all(p.grad.isfinite().all() for p in embedder.parameters() if p.requires_grad)


def test_inference_in_bfloat16_follows_the_weights(bert):
    embedder = embed(bert, SENTENCES, precision="bfloat16")[0]
    inputs = torch.tensor([[7, 8, 9]]), torch.tensor([[1, 2]]), torch.tensor([[True, True]])
    saved, outputs = embedder.state_dict(), []
    for factor in (1, 2):
        embedder.load_state_dict({name: factor * weight for name, weight in saved.items()})
        with torch.no_grad():
            outputs.append(embedder(*inputs))
        assert torch.equal(outputs[-1], embedder(*inputs))
    assert not torch.equal(*outputs)
    assert embedder.state_dict().keys() == saved.keys()
