"""The ONNX form of the network."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, partial
from itertools import chain, groupby

import numpy as np
import onnxruntime

from advsrl.annotation import Sentence
from advsrl.batching import within_budget
from advsrl.folders.folder import TOKENIZER, ModelFolder
from advsrl.folders.weights import INT8, SCALE, Weights
from advsrl.labelling.network import Scores
from advsrl.labelling.propositions import Propositions
from advsrl.text.piece_batch import lay_out, round_up
from advsrl.text.word_pieces import WordPieces

# Sentences are padded to a multiple of this, and only those of the same padded length share a
# batch. So attention adds up the same numbers in the same order, whatever else is in the batch.
_GRID_STEP = 8
# More would no longer stay in a core's cache.
_MAX_PIECES = 512
# On a CPU, each of these makes one operator that is slower than those it replaces.
_SLOWER_FUSIONS = ("SkipLayerNormFusion", "BiasGeluFusion")


class OnnxNetwork:
    max_tokens = 3000

    def __init__(self, folder: ModelFolder, threads: int) -> None:
        self.threads = threads
        self._pieces = WordPieces(folder.read(TOKENIZER).decode(), **folder.manifest["pieces"])
        # Batching counts a sentence's pieces shortly before encoding reads them.
        self._pieces_of = lru_cache(maxsize=2048)(self._pieces)
        weights = Weights(folder)
        self._graphs = {
            name: _Graph(folder.read(f"{name}.onnx"), dict(_initializers(listed, weights)))
            for name, listed in folder.manifest["graphs"].items()
        }

    def prepare(self, sentences: Sequence[Sentence]) -> Sequence[Sentence]:
        return sentences

    def batches(self, sentences: Sequence[Sentence]) -> Iterator[list[int]]:
        special = len(self._pieces.prefix) + len(self._pieces.suffix)
        lengths = [sum(map(len, self._pieces_of(s.words))) + special for s in sentences]
        order = sorted(range(len(sentences)), key=lengths.__getitem__)
        for _, alike in groupby(order, lambda n: round_up(lengths[n], _GRID_STEP)):
            yield from within_budget(alike, lengths, _MAX_PIECES)

    def encode(
        self, batch: Sequence[Sentence], detect: bool
    ) -> tuple[np.ndarray, np.ndarray | None]:
        pieces = [self._pieces_of(sentence.words) for sentence in batch]
        counts = np.zeros((len(batch), max(map(len, pieces))), np.int64)
        for row, words in zip(counts, pieces, strict=True):
            row[: len(words)] = list(map(len, words))
        ids = [list(chain.from_iterable(words)) for words in pieces]
        arrays = lay_out(ids, counts, self._pieces, grid_step=_GRID_STEP)
        outputs = self._graphs["encode"](arrays._asdict())
        return outputs["words"], outputs.get("target_logits")

    def score(self, features: np.ndarray, propositions: Propositions) -> Scores:
        outputs = self._graphs["score"](
            {"words": features, **propositions.arrays(features.shape[1])}
        )
        if "elements" in self._graphs:
            return Scores(partial(self._element_logits, outputs.pop("tags")), **outputs)
        return Scores(**outputs)

    def _element_logits(self, states: np.ndarray, frames: np.ndarray) -> np.ndarray:
        return self._graphs["elements"]({"states": states, "frames": frames})["tags"]


class _Graph:
    """A run takes one core. Running several batches at once uses cores better than sharing one."""

    def __init__(self, graph: bytes, initializers: Mapping[str, np.ndarray]) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        options.enable_mem_pattern = False  # it plans for shapes that come again, and ours do not
        values = [onnxruntime.OrtValue.ortvalue_from_numpy(a) for a in initializers.values()]
        options.add_external_initializers(list(initializers), values)
        self._session = onnxruntime.InferenceSession(
            graph, options, ["CPUExecutionProvider"], disabled_optimizers=_SLOWER_FUSIONS
        )
        self._inputs = [node.name for node in self._session.get_inputs()]
        self._outputs = [node.name for node in self._session.get_outputs()]

    def __call__(self, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
        results = self._session.run(None, {name: arrays[name] for name in self._inputs})
        return dict(zip(self._outputs, results, strict=True))


def _initializers(
    listed: Mapping[str, Iterable[str]], weights: Weights
) -> Iterator[tuple[str, np.ndarray]]:
    for name in listed["float32"]:
        yield name, weights[name]
    for use in ("int8_table", "int8_product"):
        for name in listed[use]:
            integers, scale = weights.quantised(name)
            yield (
                name + INT8,
                np.ascontiguousarray(integers.T if use == "int8_product" else integers),
            )
            yield name + SCALE, scale
