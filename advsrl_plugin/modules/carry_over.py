"""Starting a model from a trained one that knew fewer labels."""

from collections.abc import Hashable, Sequence
from typing import Protocol, runtime_checkable

from allennlp.common.checks import ConfigurationError
from torch import nn


@runtime_checkable
class HasNamedRows(Protocol):
    def row_names(self) -> dict[str, Sequence[Hashable]]:
        """What the rows stand for, of each weight whose rows are not in the vocabulary's order."""


def carry_over(old: nn.Module, new: nn.Module) -> None:
    """Copies every weight that both have. Rows for new words and labels stay as they start.

    The vocabulary of `new` extends that of `old`, so most rows keep their place.
    """
    old_rows, new_rows, trained = _row_names(old), _row_names(new), old.state_dict()
    for name, weight in new.state_dict().items():
        if (source := trained.get(name)) is None:
            continue
        if source.shape[1:] != weight.shape[1:]:
            raise ConfigurationError(
                f"{name} is {tuple(source.shape)} in the archive and {tuple(weight.shape)} here."
            )
        if name in new_rows:
            places = {row: n for n, row in enumerate(new_rows[name])}
            kept = [n for n, row in enumerate(old_rows[name]) if row in places]
            weight[[places[old_rows[name][n]] for n in kept]] = source[kept]
        else:
            (weight[: len(source)] if source.dim() else weight).copy_(source)


def _row_names(model: nn.Module) -> dict[str, Sequence[Hashable]]:
    return {
        f"{path}.{name}": rows
        for path, module in model.named_modules()
        if isinstance(module, HasNamedRows)
        for name, rows in module.row_names().items()
    }
