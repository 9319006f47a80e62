import io
import tarfile

import pytest

from advsrl.formats.frame_files import read_facts
from advsrl_plugin import downloads
from advsrl_plugin.corpora.ewt import PROPBANK, TREEBANK
from advsrl_plugin.corpora.propbank import FRAMES
from tests.helpers import SHARED, needs_shared, read

SKELETON = """\
d 0 0 [WORD] PRP (TOP(S(NP*) -     -           (ARG0*)     (ARG0*)
d 0 1 [WORD] VBD (VP*        give  give_up.07  (V*         *
d 0 2 [WORD] RP  (PRT*)      -     -           *)          *
d 0 3 [WORD] DT  (NP*        -     -           (ARG1-DSP*  *
d 0 4 [WORD] NN  *))         search search.01  *)          (V*)
d 0 5 [WORD] .   *))         -     -           *           *

d 1 0 [WORD] UH  (TOP(INTJ*  -     -
d 1 1 [WORD] .   *))         -     -
"""
TREES = """\
# text = We gave up the search.
1 We we PRON PRP _ 2 nsubj _ _
2 gave give VERB VBD _ 0 root _ _
3 up up ADP RP _ 2 prt _ _
4 the the DET DT _ 5 det _ _
5 search search NOUN NN _ 2 obj _ _
6 . . PUNCT . _ 2 punct _ _

# text = Oh
1 Oh oh INTJ UH _ 0 root _ _
"""


def archive(path, source, files):
    with tarfile.open(path, "w:gz") as tar:
        for name, text in files.items():
            member = tarfile.TarInfo(f"top-{source.commit}/{name}")
            member.size = len(text)
            tar.addfile(member, io.BytesIO(text.encode()))
    return path


@pytest.fixture
def sources(tmp_path):
    lists = {f"docs/evaluation/ewt.{s}.txt": "chat/00/d.xml" for s in ("train", "dev", "test")}
    propbank = {"data/google/ewt/chat/00/d.xml.gold_skel": SKELETON, **lists}
    treebank = {"not-to-release/sources/chat/d.xml.conllu": TREES}
    return [
        *("--propbank", archive(tmp_path / "a.tar.gz", PROPBANK, propbank)),
        *("--treebank", archive(tmp_path / "b.tar.gz", TREEBANK, treebank)),
    ]


def test_joins_the_sources_into_three_editions(allennlp, tmp_path, sources):
    output = allennlp("srl-corpus", "ewt", tmp_path / "data/ewt", *sources)
    assert "CC BY-SA 4.0" in output
    assert "dev: 1 sentences, and 1 left out" in output

    def propositions(format):
        [sentence] = read(tmp_path / "data/ewt" / format / "dev", format)
        return {
            p.sense: [(a.role, sentence.phrase(a.start, a.end)) for a in p.arguments]
            for p in sentence.predicates
        }

    spans, noun = [("A0", "We"), ("A1", "the search")], {"search.01": [("A0", "We")]}
    assert propositions("conll2005") == {"give.07": spans}
    assert propositions("srl_jsonl") == {"give_up.07": spans, **noun}
    assert propositions("conll2009") == {"give_up.07": [("A0", "We"), ("A1", "search")], **noun}


def test_refuses_other_archives_and_a_folder_in_use(allennlp, tmp_path, sources):
    with pytest.raises(SystemExit, match="new or empty folder"):
        allennlp("srl-corpus", "ewt", tmp_path, *sources)
    with pytest.raises(SystemExit, match=r"b\.tar\.gz: expected the archive https"):
        allennlp("srl-corpus", "ewt", tmp_path / "new", "--propbank", sources[3], *sources[2:])
    sources[1].write_bytes(sources[1].read_bytes()[:150])
    with pytest.raises(SystemExit, match="not a whole"):
        allennlp("srl-corpus", "ewt", tmp_path / "new", *sources)
    assert not (tmp_path / "new").exists()


@needs_shared
def test_equals_an_independent_join(allennlp, tmp_path):
    propbank, treebank = (
        SHARED / f"upstream/{name}.tar.gz" for name in ("propbank-release", "UD_English-EWT")
    )
    allennlp("srl-corpus", "ewt", tmp_path, "--propbank", propbank, "--treebank", treebank)
    for format in ("conll2005", "conll2009"):
        assert read(tmp_path / format, format) == read(SHARED / "ewt" / format, format)


# The last argument's closing tag is wrong, as in two of the real files.
FRAME = """<frameset><predicate lemma="perk"><roleset id="perk_up.04" name="cheer">
<aliases><alias pos="v">perk_up</alias><alias pos="n">perkup</alias></aliases>
<roles><role descr="cheerer" f="PAG" n="0"/><role descr="cheered" f="ppt" n="1"/></roles>
<example><text>`` Tea perks us up ''</text><propbank><rel relloc="2 4">perks up</rel>
<arg type="ARG0" start="1" end="1">Tea</arg><arg type="ARG1" start="3" end="3">us</arg>
</propbank></example>
<example><text>Tea perks us up</text><propbank><rel relloc="1">perks</rel></propbank></example>
<example><text>We perk up</text><propbank><rel relloc="1 2">perk up</rel>
<arg type="ARG1" start="?" end="?">We</arg></propbank></example>
<example><text>a perkup for fun</text><propbank><rel relloc="1">perkup</rel>
<arg type="ARGM-PNC" start="2" end="3">for fun</rel></propbank></example>
</roleset></predicate></frameset>"""


def test_frame_files_give_rolesets_and_the_examples_that_are_whole(allennlp, tmp_path):
    source = archive(tmp_path / "frames.tar.gz", FRAMES, {"frames/perk.xml": FRAME})
    assert "Left out 2" in allennlp("srl-corpus", "propbank", tmp_path / "pb", "--frames", source)
    assert set(read_facts(tmp_path / "pb")) == {
        ("sense", "perk_up", ".04"),
        *[("alias", "perk", "perk"), ("alias", "perkup", "perk_up")],
        *[("function", "perk_up.04", "A0=PAG"), ("function", "perk_up.04", "A1=PPT")],
    }
    verb, noun = read(tmp_path / "pb/examples.jsonl", "srl_jsonl")
    assert (verb.partial, verb.words[0], verb.predicates[0].kind) == (True, '"', "verb")
    assert [part.role for part in verb.predicates[0].parts()] == ["A0", "V", "A1", "C-V"]
    assert (noun.predicates[0].kind, noun.predicates[0].arguments[0].role) == ("noun", "AM-PRP")


@needs_shared
def test_no_example_of_a_test_set_reaches_training(allennlp, tmp_path):
    source = SHARED / "upstream/propbank-frames.tar.gz"
    allennlp("srl-corpus", "propbank", tmp_path / "pb", "--frames", source)
    rows = (SHARED / "upstream/frame-examples-in-test-sets.tsv").read_text().splitlines()[1:]
    written = {sentence.id for sentence in read(tmp_path / "pb/examples.jsonl", "srl_jsonl")}
    assert (len(rows), len(written)) == (188, 22102)
    assert written.isdisjoint(row.replace("\t", "#") for row in rows)


def test_a_wrong_download_does_not_stay_in_the_cache(allennlp, tmp_path, monkeypatch):
    (cached := tmp_path / "cached").write_text("<html>Not found</html>")
    monkeypatch.setattr(downloads, "cached_path", lambda url: cached)
    with pytest.raises(SystemExit, match="cut short or is wrong"):
        allennlp("srl-corpus", "propbank", tmp_path / "pb")
    assert not cached.exists()
