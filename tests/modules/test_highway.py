import pytest
import torch
from allennlp.common import Params
from allennlp.modules import Seq2SeqEncoder

from advsrl_plugin import HighwayRnn
from advsrl_plugin.modules import precision
from advsrl_plugin.modules.highway import layer as layer_module

LENGTHS = [4, 7, 1, 0, 7, 3]


def lstm_step(layer, x, h, c):
    *from_input, k = (layer.input_weight @ x).chunk(6)
    g, i, f, o, t = (torch.cat(from_input) + layer.state_weight @ h + layer.bias).chunk(5)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return t.sigmoid() * o.sigmoid() * c.tanh() + (1 - t.sigmoid()) * k, c


def reference(encoder, inputs, masks):
    """One sequence and one token at a time, with autograd. `masks` has one for each layer."""
    outputs = []
    ranks = torch.tensor(LENGTHS).sort(descending=True, stable=True).indices.argsort()
    for tokens, length, rank in zip(inputs, LENGTHS, ranks, strict=True):
        sequence = list(tokens[:length])
        for depth, layer in enumerate(encoder.layers):
            h = c = inputs.new_zeros(encoder.get_output_dim())
            for n in reversed(range(length)) if depth % 2 else range(length):
                h, c = lstm_step(layer, sequence[n], h, c)
                sequence[n] = h = h * masks[depth][rank] if masks else h
        padding = [inputs.new_zeros(encoder.get_output_dim())] * (inputs.size(1) - length)
        outputs.append(torch.stack(sequence + padding))
    return torch.stack(outputs)


def make(dtype=torch.float64, **options):
    torch.manual_seed(0)
    encoder = HighwayRnn(5, 6, **{"precision": "auto", **options}).to(dtype)
    inputs = torch.randn(len(LENGTHS), 8, 5, dtype=dtype, requires_grad=True)
    return encoder, inputs, torch.arange(8) < torch.tensor(LENGTHS).unsqueeze(1)


def with_gradients(outputs, encoder, inputs):
    weights = torch.linspace(-1, 2, outputs.numel(), dtype=outputs.dtype).view_as(outputs)
    return outputs, *torch.autograd.grad((outputs * weights).sum(), [inputs, *encoder.parameters()])


@pytest.mark.parametrize("dropout", [0.0, 0.4])
@pytest.mark.parametrize("num_layers", [1, 2, 3])
def test_values_and_gradients_equal_a_plain_loop(monkeypatch, num_layers, dropout):
    encoder, inputs, mask = make(num_layers=num_layers, recurrent_dropout=dropout)
    masks, draw = [], layer_module.functional.dropout
    monkeypatch.setattr(
        layer_module.functional, "dropout", lambda *a: masks.append(draw(*a)) or masks[-1]
    )
    ours = with_gradients(encoder(inputs, mask), encoder, inputs)
    assert len(masks) == (num_layers if dropout else 0)
    expected = with_gradients(reference(encoder, inputs, masks), encoder, inputs)
    torch.testing.assert_close(ours, expected)


@pytest.mark.skipif(torch.__version__ < "2", reason="bfloat16 on a CPU needs torch 2")
def test_bfloat16_is_close_to_float32():
    encoder, inputs, mask = make(torch.float32, num_layers=4, precision="bfloat16")
    ours = with_gradients(encoder(inputs, mask), encoder, inputs)
    expected = with_gradients(reference(encoder, inputs, None), encoder, inputs)
    for found, exact in zip(ours, expected, strict=True):
        assert found.dtype == torch.float32
        assert 1e-4 < (found - exact).norm() / exact.norm() < 0.03


@pytest.mark.parametrize(("fast", "dtype"), [(True, torch.bfloat16), (False, torch.float32)])
def test_auto_precision_follows_the_hardware(monkeypatch, fast, dtype):
    monkeypatch.setattr(precision, "has_fast_bfloat16", lambda device: fast)
    assert precision.compute_dtype("auto", torch.zeros(1)) == dtype


def test_masked_tokens_are_skipped_wherever_they_stand():
    encoder, inputs, _ = make(num_layers=2)
    mask = torch.tensor([[False, True, True, False, True, False, False, True]])
    outputs = encoder(inputs[:1], mask)
    torch.testing.assert_close(outputs[mask], encoder(inputs[:1, mask[0]])[0])
    assert not outputs[~mask].any()
    assert not encoder(inputs[:1], torch.zeros_like(mask)).any()


def test_starts_orthonormal_with_a_forget_bias_and_drops_nothing_in_evaluation():
    options = {"type": "highway_rnn", "input_size": 6, "hidden_size": 6, "recurrent_dropout": 0.5}
    encoder = Seq2SeqEncoder.from_params(Params(options)).eval()
    [layer] = encoder.layers
    for block in torch.cat([layer.input_weight, layer.state_weight]).split(6):
        torch.testing.assert_close(block @ block.T, torch.eye(6))
    assert layer.bias[::6].tolist() == [0, 0, 1, 0, 0]
    assert encoder(torch.randn(3, 4, 6)).all()
