from collections import Counter, defaultdict
from dataclasses import replace

import pytest
import torch
from allennlp.data import Vocabulary

from advsrl_plugin import InputError, Predicate, Sentence
from advsrl_plugin.data.trees import Tree, count_labels
from advsrl_plugin.modules.scaffold import SyntaxScaffold


def parsed(words, tags, parse, predicate):
    features = {"pos": tuple(tags.split()), "parse": tuple(parse.split())}
    target = Predicate(((predicate, predicate + 1),))
    return Sentence(tuple(words.split()), (target,), features=features, place="mine.txt:7")


LONG = parsed(
    "The vet said cats may nap .",
    "DT NN VBD NNS MD VB .",
    "(S(NP* *) (VP* (SBAR(S(NP*) (VP* (VP*))))) *)",
    predicate=5,
)
SHORT = parsed("Dogs bark", "NNS VBP", "(S(NP*) (VP*))", predicate=1)


def test_the_edges_of_a_tree():
    assert Tree(LONG).edges()[1:] == [
        ["NP", "_", "VP", "SBAR S", "VP", "VP", "_"],
        ["_", "NP", "_", "NP", "_", "VP SBAR", "_"],
    ]
    assert Tree(LONG).far_ends() == [[1, 1, 5, 5, 5, 5, 6], [0, 0, 2, 3, 4, 2, 6]]


def test_a_tree_as_each_predicate_sees_it():
    assert Tree(LONG).relations(2) == [
        ["B-NP", "I-NP", "B-VBD", "B-SBAR", "I-SBAR", "I-SBAR", "B-."],
        ["S 0", "S 0", "VP 0", "VP 0", "VP 0", "VP 0", "S 0"],
    ]
    assert Tree(LONG).relations(5) == [
        ["B-NP", "I-NP", "B-VBD", "B-NP", "B-MD", "B-VB", "B-."],
        ["S 2", "S 2", "VP 2", "S 0", "VP 0", "VP 0", "S 2"],
    ]


@pytest.mark.parametrize("parse", ["(S(NP*) (VP*)", "*) *", "(S* NP"])
def test_a_broken_tree_is_refused_with_its_place(parse):
    with pytest.raises(InputError, match=r"mine\.txt:7: word \d: .* in the parse"):
        Tree(parsed("Dogs bark", "NNS VBP", parse, 1))


@pytest.fixture
def scaffold():
    counter = defaultdict(Counter)
    for sentence in (LONG, SHORT):
        count_labels(sentence, counter)
    torch.manual_seed(0)
    return SyntaxScaffold(Vocabulary(counter), 8, 8, predicate_weight=1, word_weight=1)


def loss(scaffold, features, sentences):
    positions = [sentence.predicates[0].position for sentence in sentences]
    trees = list(map(Tree.of, sentences))
    return scaffold.predicate_loss(features, trees, positions) + scaffold.word_loss(features, trees)


def test_padding_target_text_and_sentences_without_a_tree_change_nothing(scaffold):
    features = torch.randn(4, 7, 8)
    others = [replace(LONG, features={"parse": ("-",) * 7}), LONG.as_target_text()]
    alone = loss(scaffold, features[:1], [LONG]) + loss(scaffold, features[1:2, :2], [SHORT])
    torch.testing.assert_close(loss(scaffold, features, [LONG, SHORT, *others]), alone / 2)
    assert loss(scaffold, features[2:], others) == 0


def test_every_label_and_pointer_can_be_learnt(scaffold):
    features = torch.randn(2, 7, 8, requires_grad=True)
    optimizer = torch.optim.Adam([features, *scaffold.parameters()], lr=0.1)
    for _ in range(60):
        optimizer.zero_grad()
        (last := loss(scaffold, features, [LONG, SHORT])).backward()
        optimizer.step()
    assert last < 0.05
