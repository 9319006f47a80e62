import json
from collections import Counter
from itertools import product

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader
from allennlp.data.data_loaders import MultiProcessDataLoader
from allennlp.data.dataset_readers.dataset_reader import DistributedInfo, WorkerInfo

from advsrl_plugin import PropositionTokenSampler
from advsrl_plugin.data.readers import Conll2005Reader, SrlJsonlReader
from advsrl_plugin.data.sentence_field import field_of, sentence_of
from tests.helpers import DEV, TRAIN, read


def test_workers_share_the_sentences_between_them():
    loader = MultiProcessDataLoader(Conll2005Reader(), TRAIN, batch_size=8, num_workers=2)
    assert Counter(map(sentence_of, loader.iter_instances())) == Counter(read(TRAIN))


def test_a_map_from_a_config_names_the_domains():
    instances = Conll2005Reader().read(Params({"web": str(DEV)}))
    assert {sentence_of(instance).domain for instance in instances} == {"web"}


def test_overlapping_arguments_are_reported(tmp_path, caplog):
    arguments = [{"role": "A", "tokens": [1, 3]}, {"role": "B", "tokens": [2, 3]}]
    line = {"words": list("abc"), "predicates": [{"tokens": [0, 1], "arguments": arguments}]}
    (tmp_path / "a.jsonl").write_text(json.dumps(line))
    [instance] = SrlJsonlReader().read(tmp_path)
    assert len(sentence_of(instance).predicates[0].arguments) == 2
    assert "1 arguments overlap" in caplog.text


@pytest.mark.parametrize("shuffle", [True, False])
def test_the_sampler_gives_each_sentence_once_within_the_budget(shuffle):
    instances = list(Conll2005Reader().read(TRAIN))
    costs = [len(s.words) * max(1, len(s.predicates)) for s in read(TRAIN)]
    batches = PropositionTokenSampler(30, shuffle=shuffle).get_batch_indices(instances)
    assert sorted(n for batch in batches for n in batch) == list(range(120))
    assert all(len(batch) == 1 or sum(costs[n] for n in batch) <= 30 for batch in batches)
    assert 10 <= PropositionTokenSampler(10**6, min_batches=10).get_num_batches(instances) <= 12


def test_ranks_and_their_workers_share_the_sentences_out():
    numbered = []
    for rank, worker in product(range(2), range(3)):
        reader = DatasetReader.by_name("conll2005")()
        reader._set_distributed_info(DistributedInfo(2, rank))
        reader._set_worker_info(WorkerInfo(3, worker))
        numbered += ((f.number, f.sentence.words) for f in map(field_of, reader.read(TRAIN)))
    assert sorted(numbered) == list(enumerate(sentence.words for sentence in read(TRAIN)))


def test_a_spread_domain_is_read_once_over_its_epochs():
    instances = list(Conll2005Reader().read({"gold": DEV, "large": TRAIN}))
    sampler = PropositionTokenSampler(100, spread={"large": 3})
    seen = Counter(
        n for _ in range(3) for batch in sampler.get_batch_indices(instances) for n in batch
    )
    assert [seen[n] for n in range(150)] == [3] * 30 + [1] * 120
