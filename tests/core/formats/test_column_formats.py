import pytest

from advsrl import FORMATS, Argument, InputError, Predicate
from advsrl.bio import to_tags
from advsrl.roles import long_role
from tests.helpers import DEV, SHARED, needs_shared, read, read_text

CONLL2009 = """\
1 Dogs dog dogs NNS NN _ _ 2 2 SBJ SBJ _ _ A0|A1
2 bark bark bark VBP VB _ _ 0 0 ROOT ROOT Y bark.01 -
"""
CONLLU = """\
# text = 1 000 au
1\t1 000\t_\tNUM\t_\t_\t2\tnsubj\t_\t_\tA0
2-3\tau\t_\t_\t_\t_\t_\t_\t_\t_
2\tà\t_\tVERB\t_\t_\t0\troot\tY\tgo.01\t_
"""
CALOR = """\
Il\tPRON\tB:Motion:FE:Theme\t_
va\tVERB\tB:Motion:TARGET:aller bien\tB:OTHER:TARGET:aller
"""
CONLL2012 = "#begin document\nd 0 0 Go VB (TOP* go 01 - - * (V*) -\nd 0 1 ! . *) - - - - * * -\n"
DEEP_SRL = "1 We go ||| B-A0 B-V\n"


def test_conll2009_takes_the_predicted_columns_and_keeps_the_gold(tmp_path):
    [sentence] = read_text(tmp_path, CONLL2009, "conll2009")
    roles = (Argument("A0", 0, 1), Argument("A1", 0, 1))
    assert sentence.predicates == (Predicate(((1, 2),), None, "bark.01", roles),)
    assert sentence.features["pos"] == ("NN", "VB")
    [gold] = read_text(tmp_path, CONLL2009, "conll2009", columns="gold")
    assert gold.features["pos"] == ("NNS", "VBP")
    for either in (sentence, gold):
        assert FORMATS["conll2009"].write(either).split() == CONLL2009.replace("-", "_").split()


def test_a_blind_conll2009_file_only_marks_predicates(tmp_path):
    blind = "".join(" ".join(line.split()[:13]) + "\n" for line in CONLL2009.splitlines())
    [sentence] = read_text(tmp_path, blind, "conll2009")
    assert sentence.predicates == (Predicate(((1, 2),)),)


def test_conllu_in_the_layout_of_other_languages(tmp_path):
    [sentence] = read_text(tmp_path, CONLLU, "conllu_srl")
    assert sentence.words == ("1 000", "à")
    assert sentence.predicates == (Predicate(((1, 2),), None, "go.01", (Argument("A0", 0, 1),)),)


def test_plain_conllu_is_not_annotated(tmp_path):
    [sentence] = read_text(tmp_path, "1\tGo\tgo\tVERB\t_\t_\t0\troot\t_\t_\n", "conllu_srl")
    assert sentence.predicates is None


def test_a_sentence_may_have_no_morphology_in_a_file_that_has_some(tmp_path):
    text = CONLL2009 + "\n" + CONLL2009.replace("NN _ _", "NN _ Plur")
    morphology = [s.features["morph"] for s in read_text(tmp_path, text, "conll2009")]
    assert morphology == [("_", "_"), ("Plur", "_")]


def test_a_conll2012_sentence_may_start_with_an_entity_of_one_word(tmp_path):
    [sentence] = read_text(tmp_path, CONLL2012.replace("* (V*)", "(GPE) (V*)"), "conll2012")
    assert sentence.features["ne"] == ("(GPE)", "*")


def test_an_unknown_lemma_is_not_invented(tmp_path):
    [sentence] = read_text(tmp_path, DEEP_SRL, "deep_srl")
    [again] = read_text(tmp_path, FORMATS["conll2005"].write(sentence), "conll2005")
    assert again.predicates == sentence.predicates


def test_calor_with_other_token_columns(tmp_path):
    [sentence] = read_text(tmp_path, CALOR, "calor", columns=["word", "pos"])
    assert (sentence.partial, sentence.features) == (True, {"pos": ("PRON", "VERB")})
    assert sentence.predicates == (
        Predicate(((1, 2),), "aller bien", "Motion", (Argument("Theme", 0, 1),)),
        Predicate(((1, 2),), "aller", "OTHER", ()),
    )


def test_deep_srl_joins_the_lines_of_a_sentence(tmp_path):
    sentences = read_text(tmp_path, "0 We go ||| B-V O\n" + DEEP_SRL * 2 + "Go ||| V\n", "deep_srl")
    assert [[p.position for p in s.predicates] for s in sentences] == [[0, 1], [1], [0]]


def test_conll2012_is_what_allennlp_models_reads(tmp_path):
    ontonotes = pytest.importorskip("allennlp_models.common.ontonotes")
    sentences = read(DEV)
    path = tmp_path / "dev.gold_conll"
    path.write_text("".join(map(FORMATS["conll2012"].write, sentences)), encoding="utf-8")
    (tmp_path / "dev.gold_skel").write_text("not this one")
    theirs = ontonotes.Ontonotes().dataset_iterator(str(tmp_path))
    for ours, their, again in zip(sentences, theirs, read(tmp_path, "conll2012"), strict=True):
        assert list(ours.words) == their.words
        tags = [to_tags(predicate, len(ours.words)) for predicate in ours.predicates]
        assert tags == [tags for _, tags in their.srl_frames]
        assert again.predicates == ours.predicates


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("conll2009", CONLL2009.replace("\n", " _\n"), "1: PRED marks 1 predicates, but 2 APRED"),
        ("conll2009", CONLL2009.replace("_ _ A0", "Y dog.01 A0"), "1: PRED marks 2 predicates"),
        ("conll2009", CONLL2009 * 2, "3: CoNLL-2009 expects word number 3"),
        ("conll2009", CONLL2009.replace(" Y ", " go "), "2: expected Y or _"),
        ("conll2009", CONLL2012, r"\d: "),
        ("conll2009", DEEP_SRL, "1: not a CoNLL-2009 file"),
        ("conllu_srl", CONLLU.replace("\t_\tA0", "\tbe.01\tA0"), "2: column 10 marks 2 predicates"),
        ("conllu_srl", CALOR, "1: not a CoNLL-U file"),
        ("conll2012", CONLL2012.replace("(V*)", "(V*"), "2: the span .* is never closed"),
        ("conll2012", CONLL2012.replace("(V*)", "*").replace("go 01", "- -"), r"2: .* no \(V"),
        ("conll2012", CONLL2009, "1: not a CoNLL-2012 file"),
        ("deep_srl", DEEP_SRL + "2 We go ||| O O", "2: .* out of range"),
        ("deep_srl", "1 We go ||| I-A0 B-V", "1: tag 0, 'I-A0', is not well-formed"),
        ("deep_srl", "1 We go ||| B-V", "1: expected a predicate's index"),
        ("deep_srl", "1 We go ||| B-A0| B-V", "1: a tag has an empty role"),
        ("calor", "1 a _ _ _ _ B:X:FE:Y|", "1: expected a tag"),
        ("deep_srl", CALOR, "1: expected 'index words"),
        ("calor", CALOR, "1: expected the token columns"),
        ("calor", "1 a _ _ _ _ B:X:FE:Y", "1: expected one frame and one target"),
        ("calor", "1 a _ _ _ _ B-X", "1: expected a tag"),
        *[
            ("srl_text", t, r"\d: expected plain text")
            for t in (CONLL2009, CONLLU, DEEP_SRL, CONLL2012)
        ],
        ("srl_text", "Hi -\n\nWe - (A0*)\n", "3: expected plain text"),
    ],
)
def test_bad_input_names_file_line_and_cause(tmp_path, name, text, message):
    with pytest.raises(InputError, match=f"mine.txt:{message}"):
        read_text(tmp_path, text, name)


@needs_shared
@pytest.mark.parametrize(
    ("path", "name", "counts"),
    [
        ("ewt/conll2009/train", "conll2009", (12542, 204550, 40482, 81383)),
        ("ewt/conll2009/dev", "conll2009", (1974, 24969, 4977, 9580)),
        ("ewt/conll2009/test", "conll2009", (2062, 25009, 4799, 9329)),
        ("ewt/conll2005/train", "conll2005", (12542, 204550, 31180, 67612)),
        ("ewt/conll2005/dev", "conll2005", (1974, 24969, 3807, 7903)),
        ("ewt/conll2005/test", "conll2005", (2062, 25009, 3655, 7666)),
        ("masc/conll2005/test", "conll2005", (1625, 30870, 4447)),
        ("masc/conll2009/test", "conll2009", (1625, 30870)),
        ("masc/conll2009/unlabelled", "conll2009", (1623, 29220)),
        ("up/en_*.conllu", "conllu_srl", (2002, 25148, 4977, 9662)),
    ],
)
def test_corpora_have_their_published_counts(path, name, counts):
    sentences = read(SHARED / path, name)
    predicates = [predicate for sentence in sentences for predicate in sentence.predicates or ()]
    found = (len(sentences), sum(len(s.words) for s in sentences), len(predicates))
    assert (*found, sum(len(p.arguments or ()) for p in predicates))[: len(counts)] == counts


@needs_shared
@pytest.mark.parametrize(("path", "name"), [("conll2012", "conll2012"), ("he.txt", "deep_srl")])
def test_other_layouts_of_the_same_sentences_agree(path, name):
    def propositions(sentences):
        return [
            (s.words, p.target, [(long_role(a.role), a.start, a.end) for a in p.parts()])
            for s in sentences
            for p in s.predicates
        ]

    folder = SHARED / "layouts/conll2005"
    assert propositions(read(folder / path, name)) == propositions(read(folder / "official.txt"))


@needs_shared
@pytest.mark.parametrize(
    ("path", "name"),
    [
        ("conll2009/full.txt", "conll2009"),
        ("conll2009/multi-label.txt", "conll2009"),
        ("calor/assumed.conll", "calor"),
    ],
)
def test_real_files_are_written_back_as_they_were(path, name):
    path = SHARED / "layouts" / path
    assert "".join(map(FORMATS[name].write, read(path, name))) == path.read_text(encoding="utf-8")
