"""A calibration among a model's weights."""

import torch
from torch import Tensor, nn

from advsrl.labelling.calibration import Calibration


class StoredCalibration(nn.Module):
    line: Tensor

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("line", torch.tensor(Calibration()))

    def read(self) -> Calibration:
        return Calibration(*self.line.tolist())

    def correct(self, correction: Calibration) -> None:
        """Applies a line that was fitted to the confidences that this one gave."""
        self.line.copy_(torch.tensor(self.read().then(correction)))
