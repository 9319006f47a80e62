"""The choice between bfloat16 and float32."""

from copy import deepcopy
from functools import cache

import torch
from torch import nn

PRECISIONS = ("auto", "bfloat16", "float32")


def compute_dtype(precision: str, weight: torch.Tensor) -> torch.dtype:
    """The type to multiply `weight` in. `auto` is bfloat16 only where that is fast."""
    if precision == "auto":
        lower = weight.dtype == torch.float32 and has_fast_bfloat16(weight.device)
        return torch.bfloat16 if lower else weight.dtype
    return getattr(torch, precision)


def with_bfloat16_linears[M: nn.Module](model: M) -> M:
    """A copy for inference, in which autocast has nothing to cast. It shares all other weights."""
    copies = {id(tensor): tensor for tensor in (*model.parameters(), *model.buffers())}
    for module in model.modules():
        if isinstance(module, nn.Linear):
            copies |= {
                id(w): nn.Parameter(w.detach().bfloat16(), False) for w in module.parameters()
            }
    return deepcopy(model, copies)


@cache
def has_fast_bfloat16(device: torch.device) -> bool:
    """Without hardware for it, bfloat16 is emulated, and dozens of times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    # Every CPU with AMX has AVX512-BF16 too.
    return device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
