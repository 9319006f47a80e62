"""The gradient reversal layer (Ganin and Lempitsky 2015)."""

from typing import Any

import torch
from torch import Tensor


def reverse_gradient(features: Tensor, scale: float | Tensor) -> Tensor:
    """The identity, whose gradient is multiplied by `-scale`, as that is by then."""
    return _Reversal.apply(features, scale)


class _Reversal(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, features: Tensor, scale: float | Tensor) -> Tensor:
        ctx.scale = scale
        return features.view_as(features)

    @staticmethod
    def backward(ctx: Any, gradient: Tensor) -> tuple[Tensor, None]:
        return gradient * -ctx.scale, None
