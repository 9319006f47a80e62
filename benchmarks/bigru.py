"""Frames a second for `bigru_adv`, and for the same model with torch's own GRU."""

import tempfile
from functools import partial
from pathlib import Path

import torch
from allennlp.modules import Seq2SeqEncoder
from torch import Tensor, nn
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from advsrl_plugin import ConstrainedSrlPredictor
from benchmarks.harness import (
    arguments,
    describe,
    epoch,
    precisions,
    predict,
    prepare,
    race,
    report,
    sample,
    warm_up,
)


@Seq2SeqEncoder.register("stock_highway_gru")
class StockHighwayGru(Seq2SeqEncoder):
    """`nn.GRU` layers with a highway around each, which is as near as stock modules come."""

    def __init__(self, input_size: int, hidden_size: int, num_layers: int) -> None:
        super().__init__()
        self._sizes = [input_size] + [2 * hidden_size] * num_layers
        inputs = self._sizes[:-1]
        self.grus = nn.ModuleList(nn.GRU(n, hidden_size, bidirectional=True) for n in inputs)
        self.highways = nn.ModuleList(nn.Linear(n, 4 * hidden_size) for n in inputs)
        self.dropout = nn.Dropout(0.1)

    def get_input_dim(self) -> int:
        return self._sizes[0]

    def get_output_dim(self) -> int:
        return self._sizes[-1]

    def forward(self, inputs: Tensor, mask: Tensor) -> Tensor:
        rows = pack_padded_sequence(inputs, mask.sum(1), batch_first=True, enforce_sorted=False)
        for gru, highway in zip(self.grus, self.highways, strict=True):
            gate, carried = highway(rows.data).chunk(2, dim=1)
            mixed = torch.lerp(carried, gru(rows)[0].data, gate.sigmoid())
            rows = rows._replace(data=self.dropout(mixed))
        return pad_packed_sequence(rows, batch_first=True, total_length=mask.size(1))[0]


_STOCK = """{model+: {
    local stock(e) = {type: "stock_highway_gru"} + {
        [size]: e[size] for size in ["input_size", "hidden_size", "num_layers"]
    },
    encoder: stock(super.encoder),
    detector: {encoder: stock(super_detector.encoder)},
    local super_detector = super.detector,
}}"""


def main() -> None:
    args = arguments(__doc__, "framenet").parse_args()
    sentences = sample(args.data, "framenet", args.propositions)
    training, prediction = {}, {}
    with tempfile.TemporaryDirectory() as folder:
        variants = {"stock modules, float32": _STOCK, **precisions("bigru_adv")}
        for name, extra in variants.items():
            job = prepare(Path(folder), "bigru_adv", sentences, extra)
            warm_up(job.trainer, steps=50)
            predictor = ConstrainedSrlPredictor(job.model, job.trainer.data_loader.reader)
            training[name] = epoch(job.trainer)
            prediction[name] = partial(predict, predictor, sentences)
        trained, predicted = race(training, args.rounds), race(prediction, args.rounds)
    count = describe(sentences)
    report("train", trained, count)
    report("predict", predicted, count)


if __name__ == "__main__":
    main()
