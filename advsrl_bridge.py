"""Gives AllenNLP 2.10.1 back what transformers, huggingface_hub and torch have since removed.

The `allennlp` command imports itself before any plugin, so `advsrl_bridge.pth` imports this module
whenever Python starts. It therefore imports nothing at the top. It only installs an import hook,
which runs each function below when the AllenNLP module that needs it is imported.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from importlib.machinery import ModuleSpec
    from typing import Any

# These scripts register nothing. They download NLTK data at import, and need `pkg_resources`.
_SCRIPTS = {f"allennlp_models.rc.tools.{name}" for name in ("narrativeqa", "orb", "orb_utils")}


def _restore_tokenizer_methods(_: Any) -> None:
    from transformers import PreTrainedTokenizerBase, PreTrainedTokenizerFast

    def encode_plus(self: Any, text: Any, text_pair: Any = None, **options: Any) -> Any:
        return self(text, text_pair, **options)

    def build_inputs_with_special_tokens(self: Any, ids: list[int]) -> list[int]:
        sample = self("a", return_special_tokens_mask=True)
        marked, special = sample["input_ids"], sample["special_tokens_mask"]
        return marked[: special.index(0)] + ids + marked[len(marked) - special[::-1].index(0) :]

    _restore(PreTrainedTokenizerBase, encode_plus=encode_plus, batch_encode_plus=encode_plus)
    _restore(
        PreTrainedTokenizerFast, build_inputs_with_special_tokens=build_inputs_with_special_tokens
    )


def _restore_bert_tokenizer(srl_reader: Any) -> None:
    """The reader looks each piece up in `vocab`, which transformers now builds anew every time."""
    from functools import cached_property

    from transformers.models.bert.tokenization_bert_legacy import WordpieceTokenizer

    class BertTokenizer(srl_reader.BertTokenizer):
        __module__, __qualname__ = srl_reader.__name__, "BertTokenizer"  # where pickle looks for it

        @cached_property
        def vocab(self) -> dict[str, int]:
            return self.get_vocab()

        @cached_property
        def wordpiece_tokenizer(self) -> Any:
            return WordpieceTokenizer(self.vocab, self.unk_token)

    srl_reader.BertTokenizer = BertTokenizer


def _restore_loading_defaults(cached_transformers: Any) -> None:
    """Tokenizers used to ignore `add_special_tokens`, and weights used to load in float32."""
    get_model, get_tokenizer = cached_transformers.get, cached_transformers.get_tokenizer

    def in_float32(*arguments: Any, **options: Any) -> Any:
        if "torch_dtype" not in options:
            options.setdefault("dtype", "float32")
        return get_model(*arguments, **options)

    def tokenizer(model_name: str, add_special_tokens: bool = True, **options: Any) -> Any:
        return get_tokenizer(model_name, **options)

    cached_transformers.get, cached_transformers.get_tokenizer = in_float32, tokenizer


def _restore_adamw(_: Any) -> None:
    import torch
    import transformers

    class AdamW(torch.optim.Optimizer):
        """Unlike torch's, it can leave out the bias correction, as BERT's own training did."""

        def __init__(
            self,
            params: Any,
            lr: float = 1e-3,
            betas: tuple[float, float] = (0.9, 0.999),
            eps: float = 1e-6,
            weight_decay: float = 0.0,
            correct_bias: bool = True,
        ) -> None:
            defaults = {"lr": lr, "betas": betas, "eps": eps, "weight_decay": weight_decay}
            super().__init__(params, defaults | {"correct_bias": correct_bias})

        def step(self, closure: Any = None) -> Any:
            loss = closure() if closure else None
            for group in self.param_groups:
                for weight in group["params"]:
                    if weight.grad is not None:
                        self._update(weight, weight.grad, group)
            return loss

        @torch.no_grad()
        def _update(self, weight: Any, gradient: Any, group: dict[str, Any]) -> None:
            if not (state := self.state[weight]):
                state.update(step=0, exp_avg=weight * 0, exp_avg_sq=weight * 0)
            state["step"] += 1
            rate, (first, second) = group["lr"], group["betas"]
            mean = state["exp_avg"].lerp_(gradient, 1 - first)
            square = state["exp_avg_sq"].mul_(second).addcmul_(gradient, gradient, value=1 - second)
            if group["correct_bias"]:
                rate *= (1 - second ** state["step"]) ** 0.5 / (1 - first ** state["step"])
            weight.addcdiv_(mean, square.sqrt().add_(group["eps"]), value=-rate)
            if group["weight_decay"]:
                weight.mul_(1 - group["lr"] * group["weight_decay"])

    _restore(transformers, AdamW=AdamW)


def _restore_verbose(_: Any) -> None:
    from functools import wraps

    import torch

    scheduler: Any = torch.optim.lr_scheduler.ReduceLROnPlateau
    construct = scheduler.__init__

    @wraps(construct)
    def taking_verbose(*arguments: Any, verbose: bool = False, **options: Any) -> None:
        construct(*arguments, **options)

    scheduler.__init__ = taking_verbose


def _restore_hub_classes(_: Any) -> None:
    """As much of them as `allennlp push-to-hf` calls. A push is now an upload, without git."""
    from pathlib import Path

    import huggingface_hub as hub

    class HfFolder:
        get_token = staticmethod(hub.get_token)

    class Repository:
        def __init__(self, folder: Path, clone_from: str, use_auth_token: Any = None) -> None:
            self._folder, self._url, self._token = folder, hub.RepoUrl(clone_from), use_auth_token
            folder.mkdir(parents=True, exist_ok=True)

        def git_pull(self, rebase: bool = False) -> None:
            """An upload keeps the files that the repository already has."""

        def lfs_track(self, patterns: list[str]) -> None:
            """The hub itself decides how to store large files."""

        def push_to_hub(self, commit_message: str) -> None:
            hub.HfApi(token=self._token).upload_folder(
                repo_id=self._url.repo_id, folder_path=self._folder, commit_message=commit_message
            )

    _restore(hub, HfFolder=HfFolder, Repository=Repository)


def _restore_repository_names(push_to_hf: Any) -> None:
    """`create_repo` used to take a repository's name and its organisation apart."""

    class HfApi(push_to_hf.HfApi):
        def create_repo(self, name: str, organization: str | None, **options: Any) -> str:
            return super().create_repo("/".join(filter(None, (organization, name))), **options)

    push_to_hf.HfApi = HfApi


def _skip_scripts(util: Any) -> None:
    scan = util.import_module_and_submodules

    def import_module_and_submodules(package_name: str, exclude: set[str] | None = None) -> None:
        scan(package_name, _SCRIPTS | (exclude or set()))

    util.import_module_and_submodules = import_module_and_submodules


def _restore(owner: Any, **names: Any) -> None:
    for name, value in names.items():
        if not hasattr(owner, name):
            setattr(owner, name, value)


_BEFORE: dict[str, Callable[[Any], None]] = {
    "allennlp.common.cached_transformers": _restore_tokenizer_methods,
    "allennlp.common.push_to_hf": _restore_hub_classes,
    "allennlp.training.learning_rate_schedulers": _restore_verbose,
    "allennlp.training.optimizers": _restore_adamw,
}
_AFTER: dict[str, Callable[[Any], None]] = {
    "allennlp.common.cached_transformers": _restore_loading_defaults,
    "allennlp.common.push_to_hf": _restore_repository_names,
    "allennlp.common.util": _skip_scripts,
    "allennlp_models.structured_prediction.dataset_readers.srl": _restore_bert_tokenizer,
}


class _Hook:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: Any = None
    ) -> ModuleSpec | None:
        if name not in _BEFORE and name not in _AFTER:
            return None
        from importlib.machinery import PathFinder

        spec: Any = PathFinder.find_spec(name, path)
        execute = spec.loader.exec_module

        def exec_module(module: Any) -> None:
            if name in _BEFORE:
                _BEFORE[name](module)
            execute(module)
            if name in _AFTER:
                _AFTER[name](module)

        spec.loader.exec_module = exec_module
        return spec


sys.meta_path.insert(0, _Hook())
