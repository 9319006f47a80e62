"""Low-rank adapters (LoRA, Hu et al. 2021)."""

from allennlp.common.checks import ConfigurationError
from torch import nn

SCALE = 2
"""What an adapter's output is multiplied by: LoRA's alpha over its rank."""


def add_adapters(transformer: nn.Module, rank: int) -> None:
    """Puts an adapter beside every linear layer, and fixes all other weights."""
    # Here, since it takes a second to import.
    from peft import LoraConfig, inject_adapter_in_model
    from peft.tuners.lora import LoraLayer

    if rank < 1:
        raise ConfigurationError(f"The rank of adapters must be at least 1, found {rank}.")
    linears = [name for name, part in transformer.named_modules() if isinstance(part, nn.Linear)]
    config = LoraConfig(r=rank, lora_alpha=SCALE * rank, target_modules=linears)
    inject_adapter_in_model(config, transformer)
    for part in transformer.modules():
        if isinstance(part, LoraLayer):
            part.cast_input_dtype_enabled = False  # it would undo bfloat16 before each adapter
