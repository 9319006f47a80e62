"""A calibration among a model's weights."""

import torch
from torch import Tensor, nn

from advsrl.labelling.calibration import Calibration


class StoredCalibration(nn.Module):
    line: Tensor
    inherited: Tensor
    """1 if the line was fitted to the model that this one was fine-tuned from."""

    def __init__(self) -> None:
        super().__init__()
        self.register_buffer("line", torch.tensor(Calibration()))
        self.register_buffer("inherited", torch.tensor(0.0))

    def was_fitted(self) -> bool:
        return self.read() != Calibration() and not self.inherited

    def read(self) -> Calibration:
        return Calibration(*self.line.tolist())

    def correct(self, correction: Calibration) -> None:
        """Applies a line that was fitted to the confidences that this one gave."""
        self.line.copy_(torch.tensor(self.read().then(correction)))
        self.inherited.fill_(0)
