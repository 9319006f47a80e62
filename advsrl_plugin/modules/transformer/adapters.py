"""Low-rank adapters (LoRA, Hu et al. 2021)."""

import re

import numpy as np
from allennlp.common.checks import ConfigurationError
from torch import nn

from advsrl.folders.weights import DOWN, UP, Weights

_SCALE = 2
"""What an adapter's output is multiplied by: LoRA's alpha over its rank."""


def add_adapters(transformer: nn.Module, rank: int) -> None:
    """Puts an adapter beside every linear layer, and fixes all other weights."""
    # Here, since it takes a second to import.
    from peft import LoraConfig, inject_adapter_in_model
    from peft.tuners.lora import LoraLayer

    if rank < 1:
        raise ConfigurationError(f"The rank of adapters must be at least 1, found {rank}.")
    linears = [name for name, part in transformer.named_modules() if isinstance(part, nn.Linear)]
    config = LoraConfig(r=rank, lora_alpha=_SCALE * rank, target_modules=linears)
    inject_adapter_in_model(config, transformer)
    for part in transformer.modules():
        if isinstance(part, LoraLayer):
            part.cast_input_dtype_enabled = False  # it would undo bfloat16 before each adapter


def take_out_adapters(transformer: nn.Module) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Leaves the plain layers. For each, returns the factors `down` and `up` of what was added."""
    adapters = {}
    for name, part in list(transformer.named_modules()):
        if hasattr(part, "base_layer"):
            down, up = (part.get_parameter(f"lora_{x}.default.weight").detach() for x in "AB")
            adapters[name] = down.numpy(), _SCALE * up.numpy()
            transformer.set_submodule(name, part.get_submodule("base_layer"))
    return adapters


def weight_from(weights: Weights, name: str) -> np.ndarray:
    """A torch model's weight from a model folder, which names adapters in its own way."""
    if match := re.fullmatch(r"(.*)\.lora_([AB])\.default\.weight", name):
        layer = f"{match[1]}.weight"
        return weights[layer + DOWN] if match[2] == "A" else weights[layer + UP] / _SCALE
    return weights.without_adapter(name.replace(".base_layer.", "."))
