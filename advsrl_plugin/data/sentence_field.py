"""The field that carries a `Sentence` to the model."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, cast

from allennlp.data import Batch, Field, Instance, Vocabulary
from allennlp.nn.util import move_to_device

from advsrl.annotation import Sentence
from advsrl.bio import OUTSIDE, flatten
from advsrl.formats import srl_jsonl
from advsrl.formats.json_checks import Json
from advsrl.lexicon import facts
from advsrl_plugin.data import namespaces
from advsrl_plugin.data.teaching import TAUGHT


@dataclass(frozen=True)
class SentenceBatch:
    sentences: list[Sentence] = field(repr=False)  # the trainer logs its first batch

    def to_json(self) -> list[Json]:
        """AllenNLP calls this when it writes a batch out."""
        return [srl_jsonl.to_json(sentence) for sentence in self.sentences]


class SentenceField(Field[Any]):
    """Adds the sentence's labels to the vocabulary, and reaches the model as a `SentenceBatch`.

    It makes no tensors, since which predicates a sentence has may be up to the model.
    """

    __slots__ = ["frame_files", "number", "sentence"]

    def __init__(
        self, sentence: Sentence, frame_files: tuple[str, ...] = (), number: int = 0
    ) -> None:
        self.sentence = sentence
        self.number = number
        """Its place among all sentences of the data path, whichever worker read it."""
        self.frame_files = frame_files
        """What the `fitted` vocabulary adds to the lexicon."""

    def count_vocab_items(self, counter: dict[str, dict[str, int]]) -> None:
        sentence = self.sentence
        if sentence.domain is not None:
            counter[namespaces.DOMAINS][sentence.domain] += 1
        if sentence.is_target_text:
            return
        counter[namespaces.TAGS][OUTSIDE] += len(sentence.words)
        for predicate in sentence.predicates or ():
            if predicate.arguments is not None:
                for part in flatten(predicate.parts()):
                    counter[namespaces.TAGS]["B-" + part.role] += 1
                    if inside := part.end - part.start - 1:
                        counter[namespaces.TAGS]["I-" + part.role] += inside
        # Frame files list the real rolesets. All that a teacher could add to them is its guesses.
        if not (self.frame_files and sentence.domain == TAUGHT):
            namespaces.count_facts(facts(sentence), counter)

    def get_padding_lengths(self) -> dict[str, int]:
        return {}

    def as_tensor(self, padding_lengths: dict[str, int]) -> Sentence:
        return self.sentence

    def batch_tensors(self, tensor_list: list[Sentence]) -> SentenceBatch:
        return SentenceBatch(tensor_list)

    def empty_field(self) -> SentenceField:
        return SentenceField(Sentence(()))

    def human_readable_repr(self) -> Json:
        return srl_jsonl.to_json(self.sentence)

    def __len__(self) -> int:
        return len(self.sentence.words)

    def __str__(self) -> str:
        return f"SentenceField of {self.sentence}"


def field_of(instance: Instance) -> SentenceField:
    return cast(SentenceField, instance["annotation"])


def sentence_of(instance: Instance) -> Sentence:
    """The sentence that one of our readers made `instance` from."""
    return field_of(instance).sentence


def as_batch(instances: Sequence[Instance], vocab: Vocabulary, device: Any) -> dict[str, Any]:
    """The arguments of the model's `forward` and `annotate`, outside a data loader."""
    batch = Batch(instances)
    batch.index_instances(vocab)
    return move_to_device(batch.as_tensor_dict(), device)


def in_reading_order(instances: Sequence[Instance]) -> list[int]:
    """The indices of `instances`, which loader workers deliver in any order."""
    return sorted(range(len(instances)), key=lambda n: field_of(instances[n]).number)
