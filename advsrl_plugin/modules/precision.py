"""The choice between bfloat16 and float32."""

from collections.abc import Iterable
from contextlib import AbstractContextManager, nullcontext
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


def autocast(precision: str, like: torch.Tensor) -> AbstractContextManager:
    lower = compute_dtype(precision, like) == torch.bfloat16
    return torch.autocast(like.device.type, torch.bfloat16) if lower else nullcontext()


def row_step(dtype: torch.dtype, device: torch.device, rows: int) -> int:
    """What to round a number of rows up to. On a CPU, the first bfloat16 product of each shape
    takes twice as long as the later ones, so there should be few shapes.
    """
    if dtype != torch.bfloat16 or device.type != "cpu":
        return 1
    return 2 ** max(rows.bit_length() - 4, 2)


def with_bfloat16_linears[M: nn.Module](model: M, fixed: Iterable[torch.Tensor]) -> M:
    """A copy in which autocast need not cast the `fixed` weights. It shares all the others."""
    copies = {id(tensor): tensor for tensor in (*model.parameters(), *model.buffers())}
    fixed_ids = set(map(id, fixed))
    for module in model.modules():
        for weight in module.parameters() if isinstance(module, nn.Linear) else ():
            if id(weight) in fixed_ids:
                copies[id(weight)] = nn.Parameter(weight.detach().bfloat16(), requires_grad=False)
    return deepcopy(model, copies)


@cache
def has_fast_bfloat16(device: torch.device) -> bool:
    """Without hardware for it, bfloat16 is emulated, and dozens of times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    # Every CPU with AMX has AVX512-BF16 too.
    return device.type == "cpu" and torch.cpu.get_capabilities().get("avx512_bf16", False)
