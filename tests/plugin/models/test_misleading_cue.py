"""The first word tells the role in training, and misleads in the target domain.

The noun tells the role nine times in ten in both. "Surely" goes with A0 in every source sentence,
and opens every target sentence.
"""

import random

import pytest
import torch
from allennlp.common import Params
from allennlp.data import Batch, DatasetReader
from allennlp.models import Model

from advsrl_plugin import Argument, FittedVocabulary, Predicate, Sentence
from advsrl_plugin.modules import adversary
from advsrl_plugin.modules.gradient_reversal import reverse_gradient

MODEL = {
    "type": "adversarial_tagger",
    "embedder": {"token_embedders": {"tokens": {"embedding_dim": 8}}},
    "conditioning": {"embedding_dim": 2},
    "encoder": {"type": "gru", "input_size": 10, "hidden_size": 8},
    "domains": "source_target",
    "deltas": [],
}
HEADS = ["least_squares", "cnn", "per_token"]


def sentences(count, in_target, labelled=True):
    generator = random.Random(in_target + labelled)
    for _ in range(count):
        role = generator.choice(["A0", "A1"])
        noun = "cooks" if (role == "A0") == (generator.random() < 0.9) else "eggs"
        cue = "Surely" if in_target or role == "A0" else "Maybe"
        arguments = (Argument(role, 1, 2),) if labelled else None
        predicate = Predicate(((2, 3),), arguments=arguments)
        sentence = Sentence((cue, noun, "boil"), (predicate,))
        yield sentence if labelled else sentence.as_target_text()


def target_f1(head, seed):
    torch.manual_seed(seed)
    reader = DatasetReader.by_name("srl_jsonl")()
    training = [*sentences(40, in_target=False), *sentences(40, in_target=True, labelled=False)]
    batches = [
        Batch(list(map(reader.text_to_instance, own)))
        for own in (training, sentences(200, in_target=True))
    ]
    for instance in (*batches[0], *batches[1]):
        reader.apply_token_indexers(instance)
    vocab = FittedVocabulary.fit(batches[0])
    for batch in batches:
        batch.index_instances(vocab)
    train, test = (batch.as_tensor_dict() for batch in batches)

    options = {"head": head, "schedule": "constant", "max_lambda": 3.0}
    model = Model.from_params(Params(MODEL | {"adversary": options}).duplicate(), vocab=vocab)
    optimizer = torch.optim.Adam(model.parameters(), lr=0.01, betas=(0.5, 0.99))
    for _ in range(300):
        optimizer.zero_grad()
        model(**train)["loss"].backward()
        optimizer.step()
    model.eval()(**test)
    return model.get_metrics()["f1"]


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("seed", [0, 1])
def test_the_adversary_removes_the_cue(head, seed):
    assert target_f1(head, seed) > 0.85


@pytest.mark.parametrize("head", HEADS)
@pytest.mark.parametrize("factor", [0, -1], ids=["blocked", "flipped"])
def test_the_cue_stays_if_the_gradient_is_not_reversed(monkeypatch, head, factor):
    def broken(features, scale):
        return reverse_gradient(features, factor * scale)

    monkeypatch.setattr(adversary, "reverse_gradient", broken)
    assert target_f1(head, 0) < 0.6
