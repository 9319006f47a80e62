import pytest

from advsrl import FORMATS, InputError, Predicate, Sentence
from advsrl.lexicon import Lexicon, facts
from tests.helpers import SHARED, needs_shared, read, read_text


def written(name, marks, word="run", tag="VBP", **features):
    """A sentence of one verb for each of the `marks`, which say whether it is a predicate."""
    predicate = Predicate(((0, 1),), "run", "run.02", ())
    columns = {key: (value,) for key, value in {"pos": tag, **features}.items()}
    sentences = (Sentence((word,), (predicate,) * mark, features=columns) for mark in marks)
    return "".join(map(FORMATS[name].write, sentences))


def states(sentences):
    return ["none" if s.predicates is None else "part" if s.partial else "all" for s in sentences]


@pytest.mark.parametrize("name", ["conll2005", "conll2009", "conll2012", "conllu_srl"])
@pytest.mark.parametrize(
    ("marks", "options", "state"),
    [
        ([0, 0], {}, "none"),
        ([0] * 201, {"tag": "Vx"}, "none"),
        ([0, 0], {"tag": "NN"}, "all"),
        ([0, 0], {"word": "Is"}, "all"),
        ([0] * 300 + [1], {"tag": "NN"}, "all"),
    ],
)
def test_a_file_without_predicates_is_not_annotated_if_it_must_have_some(
    tmp_path, name, marks, options, state
):
    sentences = read_text(tmp_path, written(name, marks, **options), name)
    assert states(sentences) == [state] * len(marks)
    lexicon = Lexicon.from_facts(fact for sentence in sentences for fact in facts(sentence))
    assert lexicon.is_partial == (state == "none")


@pytest.mark.parametrize(
    ("name", "key"), [("conll2012", "document"), ("conll2012", "part"), ("conllu_srl", "misc")]
)
def test_each_document_is_judged_apart(tmp_path, name, key):
    documents = [[1] * 9 + [0] * 3, [0, 0], [0] * 9 + [1], [1, 1, 0] * 3, [1, 0, 0]]
    text = "".join(
        "# newdoc\n" + written(name, marks, **{key: str(n)}) for n, marks in enumerate(documents)
    )
    expected = ["all"] * 12 + ["none"] * 2 + ["part"] * 19 + ["all"] * 3
    assert states(read_text(tmp_path, text, name)) == expected
    for partial, state in ((False, "all"), (True, "part")):
        forced = [found if found == "none" else state for found in expected]
        assert states(read_text(tmp_path, text, name, partial=partial)) == forced


def test_the_option_takes_true_or_false():
    with pytest.raises(InputError, match="true or false"):
        FORMATS["conllu_srl"].with_options(partial=0.5)


@needs_shared
def test_complete_corpora_are_taken_for_complete():
    sentences = read(SHARED / "up/*.conllu", "conllu_srl")
    assert set(states(s for s in sentences if "VERB" in s.features["upos"])) == {"all"}
