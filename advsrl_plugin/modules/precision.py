"""The choice between bfloat16 and float32."""

from functools import cache

import torch

PRECISIONS = ("auto", "bfloat16", "float32")


def compute_dtype(precision: str, weight: torch.Tensor) -> torch.dtype:
    """The type to multiply `weight` in. `auto` is bfloat16 only where that is fast."""
    if precision == "auto":
        lower = weight.dtype == torch.float32 and has_fast_bfloat16(weight.device)
        return torch.bfloat16 if lower else weight.dtype
    return getattr(torch, precision)


@cache
def has_fast_bfloat16(device: torch.device) -> bool:
    """Without hardware for it, bfloat16 is emulated, and dozens of times slower than float32."""
    if device.type == "cuda":
        return torch.cuda.get_device_capability(device) >= (8, 0)
    # Every CPU with AMX has AVX512-BF16 too. Versions of torch that cannot tell do not use either.
    supported = getattr(torch.cpu, "_is_avx512_bf16_supported", None)
    return device.type == "cpu" and supported is not None and supported()
