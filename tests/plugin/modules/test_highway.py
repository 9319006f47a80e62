import pytest
import torch
from allennlp.common import Params
from allennlp.modules import Seq2SeqEncoder

from advsrl_plugin import HighwayRnn
from advsrl_plugin.modules import precision

LENGTHS = [4, 7, 1, 0, 7, 3]


def lstm_step(layer, x, h, c, carried):
    *from_input, k = (layer.input_weight @ x).chunk(6)
    g, i, f, o, t = (torch.cat(from_input) + layer.state_weight @ h + layer.bias).chunk(5)
    c = f.sigmoid() * c + i.sigmoid() * g.tanh()
    return t.sigmoid() * o.sigmoid() * c.tanh() + (1 - t.sigmoid()) * k, c


def gru_step(layer, x, h, c, carried):
    *from_input, k = (layer.input_weight @ x).chunk(5)
    r, z, t, n = (torch.cat(from_input) + layer.bias).chunk(4)
    q, from_r, from_z, from_t = (layer.state_weight @ h).chunk(4)
    r, z, t = (r + from_r).sigmoid(), (z + from_z).sigmoid(), (t + from_t).sigmoid()
    return t * ((1 - z) * (n + r * q).tanh() + z * carried) + (1 - t) * k, c


def reference(encoder, inputs, masks, step=lstm_step):
    """One sequence and one token at a time, with autograd. `masks` maps layers to dropout masks."""
    outputs = []
    ranks = torch.tensor(LENGTHS).sort(descending=True, stable=True).indices.argsort()
    for tokens, length, rank in zip(inputs, LENGTHS, ranks, strict=True):
        sequence, halves = list(tokens[:length]), []
        for depth, layer in enumerate(encoder.layers):
            h = c = carried = inputs.new_zeros(6)
            states = [None] * length
            for n in reversed(range(length)) if depth % 2 else range(length):
                carried, c = step(layer, sequence[n], h, c, carried)
                states[n] = h = carried * masks[layer][rank] if masks else carried
            halves.append(states)
            if len(halves) == 1 + encoder.is_bidirectional():
                sequence, halves = [torch.cat(parts) for parts in zip(*halves, strict=True)], []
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
@pytest.mark.parametrize(("num_layers", "both"), [(1, False), (2, False), (3, False), (2, True)])
@pytest.mark.parametrize(("cell", "step"), [("lstm", lstm_step), ("gru", gru_step)])
def test_values_and_gradients_equal_a_plain_loop(cell, step, num_layers, both, dropout):
    encoder, inputs, mask = make(
        cell=cell, num_layers=num_layers, bidirectional=both, recurrent_dropout=dropout
    )
    masks = {}

    def note_mask(layer, arguments, states):
        """What was dropped in a sequence's first step must stay dropped in all."""
        masks[layer] = (states[: arguments[1].step_sizes[0]] != 0).double() / (1 - dropout)

    for layer in encoder.layers:
        layer.register_forward_hook(note_mask)
    ours = with_gradients(encoder(inputs, mask), encoder, inputs)
    assert all(mask.all() != bool(dropout) for mask in masks.values())
    expected = with_gradients(reference(encoder, inputs, masks, step), encoder, inputs)
    torch.testing.assert_close(ours, expected)


@pytest.mark.parametrize("cell", ["lstm", "gru"])
def test_dropout_does_not_compound_in_a_cell_that_carries_its_state(cell):
    encoder = HighwayRnn(5, 6, cell=cell, recurrent_dropout=0.5, precision="float32")
    encoder.layers[0].bias.data.fill_(4)
    assert encoder(torch.zeros(4, 300, 5)).abs().max() <= 2


def test_the_plain_lstm_equals_that_of_torch():
    encoder, inputs, mask = make(cell="plain_lstm", bidirectional=True)
    stock = torch.nn.LSTM(5, 6, bidirectional=True, batch_first=True).double()
    for layer, (from_input, from_state, bias, unused) in zip(
        encoder.layers, stock.all_weights, strict=True
    ):
        pairs = [
            (from_input, layer.input_weight),
            (from_state, layer.state_weight),
            (bias, layer.bias),
        ]
        for theirs, ours in pairs:
            g, i, f, o = ours.detach().chunk(4)
            theirs.data = torch.cat([i, f, g, o])
        unused.data.zero_()
    outputs = encoder(inputs, mask)[0, :4], stock(inputs[:1, :4])[0][0]
    torch.testing.assert_close(*(with_gradients(x, torch.nn.Identity(), inputs) for x in outputs))


@pytest.mark.parametrize(("cell", "step"), [("lstm", lstm_step), ("gru", gru_step)])
def test_bfloat16_is_close_to_float32(cell, step):
    encoder, inputs, mask = make(torch.float32, cell=cell, num_layers=4, precision="bfloat16")
    ours = with_gradients(encoder(inputs, mask), encoder, inputs)
    expected = with_gradients(reference(encoder, inputs, None, step), encoder, inputs)
    for found, exact in zip(ours, expected, strict=True):
        assert found.dtype == torch.float32
        assert 1e-4 < (found - exact).norm() / exact.norm() < 0.03


@pytest.mark.parametrize("onednn", [False, torch.backends.mkldnn.is_available()])
def test_float32_equals_a_plain_loop_in_either_library(monkeypatch, onednn):
    monkeypatch.setattr("advsrl_plugin.modules.highway.layer._ONEDNN_IS_FASTER", onednn)
    encoder, inputs, mask = make(torch.float32, num_layers=2, precision="float32")
    ours = with_gradients(encoder(inputs, mask), encoder, inputs)
    expected = with_gradients(reference(encoder, inputs, None), encoder, inputs)
    torch.testing.assert_close(ours, expected)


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
