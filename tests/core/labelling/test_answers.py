import json

import pytest

from advsrl.formats import rolesets, srl_jsonl
from advsrl.formats.rolesets import Role, Roleset
from tests.core.bracketed import SALE, answer, sentence


def first_argument(sense, role, **options):
    labelled = answer(sentence("a b", f"{sense} [V a] [{role} b]"), **options)
    return labelled["sentences"][0]["predicates"][0]["arguments"][0]


@pytest.mark.parametrize(
    ("sense", "role", "name"),
    [
        ("sell.01", "A0", "agent"),
        ("sell.01", "ARG2", "recipient"),
        ("sell.01", "C-A2", "recipient"),
        ("sell.01", "R-A1", "patient"),
        ("sell.01", "A4", "beneficiary"),
        ("sell.01", "A5", "other"),
        ("sell.01", "R-ARGM-LOC", "place"),
        ("go.02", "A0", "agent"),
        ("go.02", "A3", "source"),
        ("go.02", "A4", "destination"),
        ("treat.03", "A2", "theme"),
        ("treat.03", "A3", "instrument"),
        ("unlisted.01", "A1", "patient"),
        ("unlisted.01", "A2", "other"),
        ("unlisted.01", "AM-TMP", "time"),
        ("unlisted.01", "AM-XYZ", "other"),
        ("Commerce_buy", "C-Buyer", "buyer"),
    ],
)
def test_every_argument_has_a_name(sense, role, name):
    argument = first_argument(sense, role)
    assert (argument["role"], argument["name"]) == (role, name)
    assert "description" not in argument


@pytest.fixture
def folder(tmp_path):
    listed = [
        Roleset("sell.01", "", [], {"A0": Role("PAG", "vendor"), "A2": Role("GOL", "customer")}),
        Roleset("hand.01", "", [], {"A2": Role("GOL", "taker")}),
    ]
    (tmp_path / rolesets.FILE_NAME).write_text("".join(map(rolesets.write, listed)))
    return tmp_path


def test_rolesets_give_descriptions_and_the_tags_that_a_model_lacks(folder):
    assert first_argument("sell.01", "C-ARG2", rolesets=folder)["description"] == "customer"
    assert "description" not in first_argument("sell.01", "AM-TMP", rolesets=folder)
    assert first_argument("hand.01", "A2", rolesets=folder)["name"] == "recipient"


def test_an_answer_stays_readable_as_srl_jsonl(folder):
    stored = json.loads(json.dumps(answer(SALE, rolesets=folder)))
    assert srl_jsonl.sentences_of(stored) == [SALE]
