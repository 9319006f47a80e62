"""Batches of equal work."""

import random
from bisect import bisect
from collections.abc import Iterable, Sequence

from allennlp.data import BatchSampler, Instance

from advsrl.batching import within_budget
from advsrl_plugin.data.equal_batches import agreed_count, is_distributed_worker, recut
from advsrl_plugin.data.sentence_field import in_reading_order, sentence_of


@BatchSampler.register("proposition_tokens")
class PropositionTokenSampler(BatchSampler):
    """Batches sentences of similar length, counting a sentence's tokens once for each predicate.

    Batches do not depend on the order in which loader workers deliver. Distributed workers all
    get the same number of them.

    # Parameters

    max_tokens : The budget of a batch.
    min_batches : A small corpus gets a smaller budget, so that an epoch has about this many steps.
    length_noise : Lengths are scaled by a random factor of up to `1 + length_noise` either way
        before sorting, so that batches differ between epochs.
    shuffle : True for training, which also leaves out the sentences that are not annotated.
    target_share : Unlabelled target sentences are added to every training batch, this many for
        each labelled one and of the same lengths, on top of the budget.
    spread : For a domain that is too large to read in every epoch, the number of epochs that its
        sentences are spread over.
    """

    def __init__(
        self,
        max_tokens: int,
        min_batches: int = 1,
        length_noise: float = 0.2,
        shuffle: bool = True,
        target_share: float = 0.25,
        spread: dict[str, int] | None = None,
    ) -> None:
        self._spread, self._epoch = spread or {}, 0
        self._target_share = target_share
        self._max_tokens = max_tokens
        self._min_batches = min_batches
        self._length_noise = length_noise if shuffle else 0.0
        self._shuffle = shuffle
        self._agreed: int | None = None

    def get_batch_indices(self, instances: Sequence[Instance]) -> Iterable[list[int]]:
        seed = random.random() if self._shuffle else 0
        generator = random.Random(seed)
        batches = self._batches(instances, generator)
        self._epoch += 1  # after --recover, the trainer asks for each earlier epoch's batches too
        if self._shuffle:
            generator.shuffle(batches)
            # With a generator of its own, a seed gives the same source batches with it and without.
            self._add_target_text(batches, instances, random.Random(seed + 1))
        return batches

    def get_num_batches(self, instances: Sequence[Instance]) -> int:
        """With `shuffle` and without distributed workers, epochs differ by a few batches."""
        return len(self._batches(instances, random.Random(0)))

    def _batches(self, instances: Sequence[Instance], generator: random.Random) -> list[list[int]]:
        sentences = [sentence_of(instance) for instance in instances]
        lengths = [len(sentence.words) for sentence in sentences]
        copies = [max(1, len(sentence.predicates or ())) for sentence in sentences]
        keys = {
            n: lengths[n] * (1 + self._length_noise) ** generator.uniform(-1, 1)
            for place, n in enumerate(in_reading_order(instances))
            if not (self._shuffle and sentences[n].is_target_text)
            and (place - self._epoch) % self._spread.get(sentences[n].domain or "", 1) == 0
        }
        order = sorted(keys, key=keys.__getitem__)
        if self._shuffle:
            order = [n for n in order if sentences[n].predicates is not None]
        tokens = sum(lengths[n] * copies[n] for n in order)
        budget = min(self._max_tokens, tokens / self._min_batches)
        batches = list(within_budget(order, lengths, budget, copies))
        if is_distributed_worker():
            # Once only: the primary worker asks for the number of batches more often than the rest.
            self._agreed = self._agreed or agreed_count(batches)
            batches = recut(batches, min(self._agreed, len(order)))
        return batches

    def _add_target_text(
        self, batches: list[list[int]], instances: Sequence[Instance], generator: random.Random
    ) -> None:
        sentences = [sentence_of(instance) for instance in instances]
        lengths = [len(sentence.words) for sentence in sentences]
        target = [n for n in in_reading_order(instances) if sentences[n].is_target_text]
        generator.shuffle(target)
        target.sort(key=lengths.__getitem__)
        target_lengths = [lengths[n] for n in target]
        for batch in batches if target else ():
            count = max(1, int(len(batch) * self._target_share + generator.random()))
            like = (
                lengths[n] + generator.uniform(-1, 1) for n in generator.choices(batch, k=count)
            )
            batch += (target[_near(target_lengths, length, generator)] for length in like)


def _near(keys: Sequence[float], key: float, generator: random.Random) -> int:
    """A random place among the tenth of the sorted `keys` that lies around `key`."""
    width = max(1, len(keys) // 10)
    start = min(max(bisect(keys, key) - width // 2, 0), len(keys) - width)
    return start + generator.randrange(width)
