"""The layouts that public corpora and tools have, and files as people save them."""

import os
import re
import tarfile
from dataclasses import replace

import pytest

from advsrl import FORMATS, Argument, InputError, Predicate, Sentence
from advsrl.formats import WRITABLE
from advsrl.roles import long_role
from tests.helpers import FIXTURES, SHARED, needs_shared, read, read_text

LAYOUTS = FIXTURES / "layouts"
TEXTS = {path.name: path.read_text(encoding="utf-8") for path in LAYOUTS.iterdir()}
UP2, RELEASE, ONTONOTES = (
    TEXTS[name] for name in ("up2.conllup", "up2_release.conllup", "ontonotes.gold_conll")
)
TREEBANK = str(LAYOUTS / "treebank.conllu")
GO = Predicate(((2, 3),), None, "go.02", (Argument("A0", 1, 2), Argument("A4", 5, 6)))


def test_conll2008_has_split_words():
    first, second = read(LAYOUTS / "conll2008.txt", "conll2009")
    assert first.words == ("Oslo", "-", "based", "bakers", "sell", "rye")
    assert first.features["lemma"][:3] == ("oslo", "-", "base")
    assert (first.features["pos"][3], first.features["gold_pos"][3]) == ("NN", "NNS")
    assert (first.features["head"][0], first.features["deprel"][0]) == ("3", "HMOD")
    roles = (Argument("A0", 3, 4), Argument("A1", 5, 6))
    assert (first.predicates, second.predicates) == (
        (Predicate(((4, 5),), None, "sell.01", roles),),
        (),
    )


def test_up2_has_heads_and_spans():
    first, second = read(LAYOUTS / "up2.conllup", "conllu_srl")
    assert first.words == ("Les", "meuniers", "vont", "à", "le", "café")
    assert first.features.keys() == {"lemma", "upos", "head", "deprel"}
    assert (first.predicates, second.predicates) == ((GO,), ())
    spans = (Argument("A0", 0, 2, head=1), Argument("A4", 3, 6, head=5))
    first, _ = read(LAYOUTS / "up2.conllup", "conllu_spans")
    assert first.predicates == (replace(GO, arguments=spans),)


@pytest.mark.parametrize("name", ["conllu_srl", "conllu_spans"])
def test_a_release_without_words_is_joined_to_its_treebank(tmp_path, name):
    with pytest.raises(InputError, match=r"txt:3: .* no words .* Universal Dependencies treebank"):
        read_text(tmp_path, RELEASE, name)
    assert read_text(tmp_path, RELEASE, name, treebank=TREEBANK) == read_text(tmp_path, UP2, name)


def test_declared_columns_may_have_any_order_and_other_names(tmp_path):
    text = """\
# global.columns = UP:PRED UP:ARGHEADS FORM GOLD:ARGHEADS GOLD:PRED PARSEME:MWE

_ _ We _ _ _
be.01 A1:1 go A0:1 go.02 1:VID
"""
    [sentence] = read_text(tmp_path, text, "conllu_srl")
    assert sentence.words == ("We", "go")
    assert sentence.predicates == (Predicate(((1, 2),), None, "go.02", (Argument("A0", 0, 1),)),)
    assert sentence.features["parseme:mwe"] == ("_", "1:VID")
    assert sentence.features["up:pred"] == ("_", "be.01")


def test_declared_columns_may_end_in_a_column_for_each_predicate_or_have_no_predicates(tmp_path):
    text = "# global.columns = ID FORM SRL:PRED\n1 We _ A0\n2 go go.02 V\n\n"
    first, second = read_text(tmp_path, text + "# global.columns = FORM\nGo\n", "conllu_srl")
    assert first.predicates == (Predicate(((1, 2),), None, "go.02", (Argument("A0", 0, 1),)),)
    assert second.predicates is None


def test_up1_is_read_from_a_pipe_and_its_layout_may_show_late():
    reading, writing = os.pipe()
    with open(writing, "w") as sink:
        sink.write("1 Hi _ _ _ _ _ _ _ _\n\n1 Go _ _ _ _ _ _ Y go.02 _\n")
    with open(reading):
        sentences = read(f"/dev/fd/{reading}", "conllu_srl")
    assert [s.predicates for s in sentences] == [(), (Predicate(((0, 1),), None, "go.02", ()),)]


@pytest.mark.parametrize(
    "text",
    [
        ONTONOTES,
        ONTONOTES.replace("sell 01", "sell sell.01"),
        ONTONOTES.replace("(ARG0*)", "(ARG0)").replace("(V*)", "(V)"),
        re.sub(r" +(-|\(1\))\n", "\n", ONTONOTES),
        re.sub(r" +(-|\(1\))\n", "\n", ONTONOTES).replace("(ARG0*)", "(ARG0)"),
    ],
    ids=["plain", "rolesets", "starless", "no coreference", "both"],
)
def test_conll2012_variants(tmp_path, text):
    roles = (Argument("ARG0", 0, 1), Argument("ARG1", 2, 4))
    assert [s.predicates for s in read_text(tmp_path, text, "conll2012")] == [
        (Predicate(((1, 2),), "sell", "sell.01", roles),),
        (),
        None,
    ]


def test_propbank_release():
    first, second = read(LAYOUTS / "propbank_release.gold_conll", "conll2012")
    roles, verb = (Argument("ARG0", 0, 1), Argument("ARG1", 3, 4)), (Argument("V", 1, 3),)
    assert first.predicates == (Predicate(((1, 2),), "pick_up", "pick_up.04", roles, verb),)
    assert (first.features.keys(), second.predicates) == ({"document", "pos", "parse"}, ())


def test_exemplars_are_partial_and_a_unit_may_have_none(tmp_path):
    (tmp_path / "lu9.xml").write_text('<lexUnit name="vend.v" frame="Commerce_sell"/>')
    with pytest.raises(InputError, match="holds no sentences"):
        read(tmp_path, "framenet")
    first, second = read([LAYOUTS / "lu7.xml", tmp_path], "framenet")
    elements = (Argument("Seller", 0, 1), Argument("Goods", 4, 5))
    assert first.predicates == (Predicate(((1, 2),), "sell.v", "Commerce_sell", elements),)
    assert (first.partial, first.domain, second.predicates) == (True, "exemplars", None)


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("conllu_srl", UP2.replace("A4:6", "A4:7"), "5: expected role:word in UP:ARGHEADS"),
        ("conllu_srl", UP2.replace("A4:6", "A4:5-6"), "5: expected role:word"),
        ("conllu_srl", UP2.replace("A4:6", " :6"), "5: expected role:word"),
        ("conllu_spans", UP2.replace("A4:4-6", "A4:6-4"), "5: expected role:first-last"),
        ("conllu_srl", UP2.replace("go.02", "_"), "5: .* on a word that is no predicate"),
        ("conllu_srl", UP2.replace(" XPOS", ""), "3: .* 10 columns as global.columns declares"),
        ("conllu_srl", UP2.replace("XPOS", "UPOS"), "3: global.columns has a name twice"),
        ("conllu_srl", UP2.replace("ARGHEADS", "X"), "3: .* read it as conllu_spans"),
        ("conllu_spans", UP2.replace("ARGSPANS", "X"), "3: .* read it as conllu_srl"),
        ("conllu_srl", "1 Go go VERB _ _ 0 root go.02 _", "1: expected DEPS .* global.columns"),
        ("conllu_srl", RELEASE.replace("= b", "= c"), "11: .* no sentence with the sent_id 'c'"),
        ("conllu_srl", RELEASE.replace("# sent_id = b\n", ""), "10: .* no '# sent_id'"),
        ("conllu_srl", RELEASE.replace("6\t_\t_\t_\n", ""), "3: .* 5 words, and 6 at .*conllu:6"),
        ("conll2012", "a.xml 0 0 [WORD] VB (TOP*) go go.02 (V*)", "1: .* joined to the treebank"),
        ("conll2012", ONTONOTES.replace("mill 0 2", "mill 0 3"), "4: .* expects word number 2"),
        ("framenet", TEXTS["lu7.xml"].replace("frame=", "f="), " the <lexUnit> has no name or no"),
    ],
    ids=range(16),
)
def test_bad_input_names_file_line_and_cause(tmp_path, name, text, message):
    options = {"treebank": TREEBANK} if "conllu" in name else {}
    with pytest.raises(InputError, match=f"mine.txt:{message}"):
        read_text(tmp_path, text, name, **options)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("calor", {"columns": 5}),
        ("conll2009", {"columns": []}),
        ("conll2012", {"partial": "false"}),
        ("conllu_srl", {"treebank": 5}),
        ("framenet", {"encoding": "utf-9"}),
    ],
)
def test_an_option_of_the_wrong_type_is_refused(tmp_path, name, options):
    with pytest.raises(InputError, match=r"must|expected"):
        read_text(tmp_path, RELEASE, name, **options)


CAFE = Sentence(("#", "Zoé", "va"), (Predicate(((2, 3),), "go", "go.02", (Argument("A0", 1, 2),)),))
CORPUS_FORMATS = sorted(set(WRITABLE) - {"srl_text", "conll2005_props"})


@pytest.mark.parametrize("name", sorted(set(CORPUS_FORMATS) - {"srl_jsonl"}))
def test_comment_lines_are_passed_over_and_the_word_hash_is_not(tmp_path, name):
    text = FORMATS[name].write(CAFE)
    header = "# newdoc id = a\n# Exported: today\n\n"
    commented = f"{header}# sent_id = 1\n# text = # Zoé va\n{text}# sent_id = 2\n{text}"
    sentences = read_text(tmp_path, commented, name)
    assert [s.words for s in sentences] == [CAFE.words] * 2
    assert sentences == read_text(tmp_path, text * 2, name)


@pytest.mark.parametrize("name", [*CORPUS_FORMATS, "framenet", "conllu_spans"])
def test_a_file_reads_alike_however_it_was_saved(tmp_path, name):
    text = {"framenet": TEXTS["lu7.xml"], "conllu_spans": UP2}.get(name)
    text = text or FORMATS[name].write(CAFE) * 2
    clean = read_text(tmp_path, text, name)
    for saved in (
        "\ufeff" + text.replace("\n", "\r\n"),
        text.replace("\n", " \t\n") + "\n\n",
        text.replace("\t", "  ").rstrip(),
    ):
        assert read_text(tmp_path, saved, name) == clean
    for encoding in ("cp1252", "utf-16"):
        (path := tmp_path / "mine.txt").write_text(text, encoding=encoding)
        assert list(FORMATS[name].with_options(encoding=encoding).read(path)) == clean
        with pytest.raises(InputError, match=r"mine.txt:\d+: .*encoding"):
            read(path, name)


@needs_shared
@pytest.mark.parametrize(
    ("file", "name"),
    [
        *((f"{n}.gold_conll", "conll2012") for n in ("roleset_in_sense", "starless")),
        ("propbank_release.gold_conll", "conll2012"),
        *((n, "conll2009") for n in ("comment.conll09", "conll2008.txt")),
        *((n, "conllu_srl") for n in ("up2_gold.conllup", "up2_merged.conllup")),
        ("up2_merged.conllup", "conllu_spans"),
    ],
)
def test_files_that_others_wrote(file, name):
    [sentence] = read(SHARED / "faults" / file, name)
    [predicate] = sentence.predicates
    arguments = [(long_role(a.role), a.start, a.end) for a in predicate.arguments]
    assert (predicate.target, predicate.sense) == (((1, 2),), "sleep.01")
    assert arguments == [("ARG0", 0, 1)]


@needs_shared
def test_propbank_release_agrees_with_conll2012_on_verbs():
    def propositions(name):
        sentences = read(SHARED / "layouts/conll2005" / name, "conll2012")
        return {(s.words, p.target, tuple(p.parts())) for s in sentences for p in s.predicates}

    assert propositions("conll2012") < propositions("propbank-release.conll")


@needs_shared
def test_a_real_skeleton_says_what_it_lacks(tmp_path):
    with tarfile.open(SHARED / "upstream/propbank-release.tar.gz") as tar:
        member = next(m for m in tar if m.name.endswith(".gold_skel"))
        tar.extract(member, tmp_path)
    with pytest.raises(InputError, match="srl-corpus ewt"):
        read(tmp_path, "conll2012")
