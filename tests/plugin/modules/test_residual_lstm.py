import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from advsrl_plugin.modules.residual_lstm import BiLstm


def test_it_equals_the_stock_bidirectional_lstm_on_packed_sequences():
    torch.manual_seed(0)
    ours, stock = BiLstm(4), torch.nn.LSTM(8, 4, bidirectional=True)
    leftward = {f"{name}_reverse": weight for name, weight in ours.leftward.state_dict().items()}
    stock.load_state_dict(ours.rightward.state_dict() | leftward)
    inputs, lengths = torch.randn(6, 3, 8), torch.tensor([2, 6, 1])
    packed = pack_padded_sequence(inputs, lengths, enforce_sorted=False)
    real = torch.arange(6)[:, None] < lengths
    torch.testing.assert_close(
        ours(inputs, lengths)[real], pad_packed_sequence(stock(packed)[0])[0][real]
    )
