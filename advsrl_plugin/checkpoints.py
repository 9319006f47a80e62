"""Recovery from a kill that fell while a checkpoint was being written."""

import os
from pathlib import Path
from zipfile import is_zipfile

from allennlp.training import Checkpointer
from allennlp.training.trainer import TrainerCheckpoint


def remove_torn_checkpoints(folder: str | os.PathLike) -> None:
    """AllenNLP writes each pair in place, and keeps the one before until that is done."""
    for weights in Path(folder).glob("model_state_*.th"):
        pair = weights, weights.with_name(weights.name.replace("model", "training"))
        if not all(map(is_zipfile, pair)):
            for file in pair:
                file.unlink(missing_ok=True)


@Checkpointer.register("last_whole")
class LastWholeCheckpointer(Checkpointer):
    """The stock checkpointer, with which `--recover` goes on from the last whole checkpoint."""

    def load_checkpoint(self) -> TrainerCheckpoint | None:
        remove_torn_checkpoints(self._serialization_dir)
        return super().load_checkpoint()
