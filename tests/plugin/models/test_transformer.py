import shutil

import pytest
import torch
from allennlp.commands.train import train_model
from allennlp.common import Params
from allennlp.predictors import Predictor
from torch.overrides import TorchFunctionMode

from tests.helpers import DEV, FIXTURES, read, roles
from tests.plugin.helpers import config_file, epoch_metrics, tiny_config, train


@pytest.mark.parametrize("format", ["conll2005", "conll2009", "framenet"])
def test_trains_for_each_task_and_the_archive_stands_alone(tmp_path, bert, format):
    copy = shutil.copytree(bert, tmp_path / "bert")
    data = {"train": FIXTURES / format / "train", "dev": FIXTURES / format / "dev"}
    config = tiny_config(tmp_path, copy, "transformer_adv", format=format, clusters=3, **data)
    train_model(config, tmp_path / "run")
    shutil.rmtree(copy)
    predictor = Predictor.from_path(tmp_path / "run/model.tar.gz")
    answer = predictor.predict_json({"words": ["We", "sold", "it"], "predicates": [1]})
    assert answer["predicates"][0]["sense"]
    assert epoch_metrics(tmp_path / "run", "training_domain_loss")[0] > 0


def test_the_adversary_takes_the_unlabelled_text(tmp_path, bert):
    predictor = train(tmp_path, bert, "transformer_adv", unlabelled=FIXTURES / "text")
    assert predictor._model._domains.num_domains == 2


@pytest.fixture(scope="module")
def labeller(tmp_path_factory):
    """The default model, downloaded and trained on the fixtures. They have no sentence below."""
    folder = tmp_path_factory.mktemp("transformer")
    train_model(Params.from_file(config_file(folder, "transformer")), folder / "run")
    return Predictor.from_path(folder / "run/model.tar.gz")


def arguments(predicate):
    return {argument["role"]: argument["text"] for argument in predicate["arguments"]}


def test_a_copula_has_two_arguments(labeller):
    [predicate] = labeller.predict("The soup is cold.")["predicates"]
    assert (predicate["text"], arguments(predicate)) == ("is", {"A1": "The soup", "A2": "cold"})


def test_an_infinitive_is_a_predicate_too(labeller):
    predicates = labeller.predict("They came to get the keys.")["predicates"]
    assert [predicate["text"] for predicate in predicates] == ["came", "get"]


def test_offsets_tell_equal_words_apart(labeller):
    [predicate] = labeller.predict("The grey cat chased the grey mouse.")["predicates"]
    assert [(a["role"], a["chars"]) for a in predicate["arguments"]] == [
        ("A0", [0, 12]),
        ("A1", [20, 34]),
    ]


@pytest.mark.parametrize(("text", "words"), [("What a day!", 4), ("", 0), ("x" * 2000, 1)])
def test_odd_text_gets_an_answer(labeller, text, words):
    answer = labeller.predict(text)
    assert len(answer["words"]) == words >= len(answer["predicates"])


def test_a_sentence_beyond_the_window_is_labelled_to_its_end(labeller):
    answer = labeller.predict("the bank raised its rates and " * 99 + "the chef sold the old mill")
    assert len(answer["words"]) == 600
    assert answer["predicates"][-1]["text"] == "sold"
    assert answer["predicates"][-1]["arguments"]


def test_a_sentence_gets_the_same_roles_alone_and_in_a_batch(labeller):
    texts = ["The soup is cold.", "", "They came to get the keys, but nobody was at home.", "Go!"]
    together = labeller.predict_batch_json([{"sentence": text} for text in texts])
    assert list(map(roles, together)) == [roles(labeller.predict(text)) for text in texts]


def test_the_host_waits_once_for_a_batch_of_given_predicates(labeller):
    """On a GPU, each of these operations would make the host wait."""

    class Waits(TorchFunctionMode):
        count = 0

        def __torch_function__(self, function, types, arguments=(), options=None):
            name = function.__name__
            reads = name in ("item", "tolist", "cpu", "numpy", "nonzero", "__bool__", "__int__")
            # Word pieces stay on the host, so reading them waits for nothing.
            self.count += reads and not (name == "numpy" and arguments[0].dtype == torch.int64)
            return function(*arguments, **options or {})

    sentences = read(DEV)
    labeller.label(sentences)  # the first call casts the weights
    with Waits() as waits:
        labeller.label(sentences)
    assert waits.count == 1
