"""Tracing a tagger into ONNX graphs, which name their weights but do not hold them."""

import logging
import warnings
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

import numpy as np
import onnx
import torch
from torch import Tensor, nn

from advsrl.annotation import Predicate, Sentence
from advsrl.folders.weights import INT8, SCALE
from advsrl.labelling.propositions import Propositions
from advsrl.text.piece_batch import PieceBatch, lay_out
from advsrl_plugin.export.operators import Int8Embedding, Int8Linear, OnnxBiLstm, onnx_attention
from advsrl_plugin.models.adversarial_tagger import AdversarialTagger
from advsrl_plugin.modules.frame_role_tagger import FrameRoleTagger
from advsrl_plugin.modules.proposition_tensors import PropositionTensors
from advsrl_plugin.modules.residual_lstm import BiLstm
from advsrl_plugin.modules.transformer import TransformerWordEmbedder
from advsrl_plugin.modules.transformer.runners import run

type Tensors = dict[str, Tensor]


class Graph(NamedTuple):
    onnx: bytes
    weights: dict[str, list[str]]
    """The names of the weights that it needs, by the form that it needs them in."""


def trace(
    model: AdversarialTagger, embedder: TransformerWordEmbedder, int8: bool
) -> dict[str, Graph]:
    """This changes the `model`, which can then no longer run."""
    # Shapes differ from each other and from 1, so that tracing takes none of them as fixed.
    counts = np.array([[1, 4, 1, 1, 1], [1, 1, 0, 0, 0], [2, 1, 0, 0, 0]])
    pieces = lay_out([[0] * 8] * 3, counts, embedder.pretrained.pieces)._asdict()
    sentence = Sentence(("a",) * 5, (Predicate(((0, 2),)),) * 7)
    words = np.zeros((3, 6, embedder.get_output_dim()), np.float32)
    rows = {"words": words, **next(Propositions.split([sentence])).arrays(6)}

    def encode(inputs: Tensors) -> Tensors:
        batch = PieceBatch(**inputs)
        states = run(embedder.transformer, batch, onnx_attention)
        means = (
            nn.functional.embedding(batch.word_rows, states) * batch.word_weights[..., None]
        ).sum(2)
        features, logits = model.encode_embedded(means, batch.word_weights[:, :, 0] > 0)
        return {"words": features} | ({} if logits is None else {"target_logits": logits})

    def score(inputs: Tensors) -> Tensors:
        tensors = PropositionTensors(*(inputs[name] for name in PropositionTensors._fields))
        return model.outputs(model.score_tensors(inputs["words"], tensors))

    jobs = {"encode": (encode, pieces), "score": (score, rows)}
    if isinstance(roles := model.roles, FrameRoleTagger):
        states = np.zeros((3, 5, model.encoder.get_output_dim()), np.float32)
        jobs["elements"] = (
            lambda inputs: {"tags": roles.element_logits(**inputs)},
            {"states": states, "frames": np.zeros(3, np.int64)},
        )
    with torch.no_grad():
        outputs = {name: list(call(_tensors(arrays))) for name, (call, arrays) in jobs.items()}
    embedder.transformer.set_attn_implementation("eager")  # for models that run their own
    _swap(model, BiLstm, OnnxBiLstm)
    if int8:
        _swap(embedder, nn.Linear, Int8Linear)
        embedder.transformer.set_input_embeddings(
            Int8Embedding(embedder.transformer.get_input_embeddings())
        )
    return {name: _graph(model, *job, outputs[name]) for name, job in jobs.items()}


def _tensors(arrays: Mapping[str, np.ndarray]) -> Tensors:
    return {name: torch.as_tensor(array) for name, array in arrays.items()}


def _swap(root: nn.Module, kind: type[nn.Module], stand_in: Callable[[Any], nn.Module]) -> None:
    for name, module in list(root.named_modules()):
        if isinstance(module, kind):
            root.set_submodule(name, stand_in(module))


class _Traced(nn.Module):
    def __init__(self, model: nn.Module, call: Callable[[Tensors], Tensors]) -> None:
        super().__init__()
        self.model, self._call = model, call

    def forward(self, inputs: Tensors) -> tuple[Tensor, ...]:
        return tuple(self._call(inputs).values())


def _graph(
    model: nn.Module, call: Callable, arrays: Mapping[str, np.ndarray], outputs: list[str]
) -> Graph:
    inputs = _tensors(arrays)
    # All that varies is dynamic. The width of the features does not vary.
    shapes = {
        name: dict.fromkeys(
            range(t.dim() - (name in ("words", "states"))), torch.export.Dim.DYNAMIC
        )
        for name, t in inputs.items()
    }
    logging.getLogger("torch.onnx").setLevel(logging.ERROR)
    with torch.no_grad(), warnings.catch_warnings(action="ignore"):
        program = torch.onnx.export(
            _Traced(model, call).eval(),
            (),
            kwargs={"inputs": inputs},
            dynamic_shapes={"inputs": shapes},
            input_names=list(inputs),
            output_names=outputs,
            opset_version=23,
            optimize=False,  # it would fold weights into the graph; ONNX Runtime does so at loading
            verbose=False,
        )
    assert program is not None
    return _without_weights(program, model)


def _without_weights(program: torch.onnx.ONNXProgram, model: nn.Module) -> Graph:
    from onnx_ir.passes import common as passes

    passes.RemoveUnusedNodesPass()(program.model)
    passes.ClearMetadataAndDocStringPass()(program.model)  # it has the paths of the source files
    state, needed = (
        model.state_dict(),
        dict[str, list[str]](float32=[], int8_table=[], int8_product=[]),
    )
    for value in list(program.model.graph.initializers.values()):
        if (name := (value.name or "").removeprefix("model.")) in state:
            value.name = name
            if name.endswith(INT8):
                is_table = isinstance(model.get_submodule(name.rpartition(".")[0]), Int8Embedding)
                needed["int8_table" if is_table else "int8_product"].append(name.removesuffix(INT8))
            elif not name.endswith(SCALE):
                needed["float32"].append(name)
    proto = program.model_proto
    for tensor in proto.graph.initializer:
        if tensor.name in state:
            tensor.ClearField("raw_data")
            tensor.data_location = onnx.TensorProto.EXTERNAL
            tensor.external_data.add(key="location", value="weights")
    return Graph(proto.SerializeToString(), needed)
