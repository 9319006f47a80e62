"""A callback that writes down what each distributed worker saw. Workers import this module."""

from collections import defaultdict
from pathlib import Path

import torch
import torch.distributed as dist
from allennlp.commands.train import TrainModel
from allennlp.common.util import prepare_environment
from allennlp.training import TrainerCallback

import advsrl_plugin  # noqa: F401 (a worker of `allennlp train` loads the plugins)


@TrainerCallback.register("witness")
class Witness(TrainerCallback):
    def on_start(self, trainer, *args, **kwargs):
        self.seen = defaultdict(list)

    def on_batch(self, trainer, inputs, outputs, metrics, epoch, number, is_training, **kwargs):
        sentences = (s for batch in inputs for s in batch["annotation"].sentences)
        own = [" ".join(s.words) for s in sentences if not s.is_target_text]
        self.seen[epoch, is_training] += own

    def on_epoch(self, trainer, metrics, epoch, **kwargs):
        record = {"seen": dict(self.seen), "weights": trainer.model.state_dict()}
        record["group_sizes"] = [len(group["params"]) for group in trainer.optimizer.param_groups]
        torch.save(record, Path(self.serialization_dir, f"witness_{dist.get_rank()}.pt"))


def train_each(rank, configs, meeting):
    """What a worker of `allennlp train` does, for many configs at the cost of one start-up."""
    torch.set_num_threads(1)
    dist.init_process_group("gloo", f"file://{meeting}", world_size=2, rank=rank)
    for folder, config in configs.items():
        prepare_environment(config)
        job = TrainModel.from_params(config, serialization_dir=str(folder), local_rank=rank)
        job.run()
