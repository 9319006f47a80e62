import re
from collections import Counter
from unicodedata import normalize

import pytest

from advsrl import Argument, InputError, Predicate
from advsrl.formats.frame_files import read_facts
from advsrl.lexicon import Lexicon
from tests.helpers import SHARED, needs_shared, read, read_text

DOCUMENT = """\
<fullTextAnnotation xmlns="http://framenet.icsi.berkeley.edu">
<sentence ID="7"><text> Ann gave it up, R&amp;D</text>
  <annotationSet status="UNANN" frameName="Never_done" luName="it.n">
    <layer name="PENN"><label name="np" start="1" end="3"/></layer>
    <layer name="Target"><label name="Target" start="10" end="11"/></layer>
  </annotationSet>
  <annotationSet status="MANUAL" frameName="Surrendering" luName="give up.v">
    <layer name="Target" rank="1">
      <label name="Target" start="13" end="14"/><label name="Target" start="5" end="8"/>
    </layer>
    <layer name="FE" rank="1">
      <label name="Theme" start="10" end="11"/><label name="Giver" start="1" end="3"/>
      <label name="Recipient" itype="INI"/>
    </layer>
    <layer name="FE" rank="2"><label name="Owner" start="1" end="3"/></layer>
  </annotationSet>
</sentence>
<sentence ID="8"><text>Nothing here</text></sentence>
</fullTextAnnotation>
"""


def test_reads_frames_and_leaves_other_sentences_unannotated(tmp_path):
    first, second = read_text(tmp_path, DOCUMENT, "framenet")
    elements = (Argument("Giver", 0, 1), Argument("Theme", 2, 3))
    assert first.predicates == (Predicate(((1, 2), (3, 4)), "give up.v", "Surrendering", elements),)
    assert first.words == ("Ann", "gave", "it", "up,", "R&D")
    assert (first.chars(1, 3), first.phrase(1, 3), first.id) == ((5, 12), "gave it", "7")
    assert first.features["pos"][:2] == ("NP", "_")
    assert (first.partial, second.predicates) == (False, None)


def test_a_file_with_examined_non_frames_is_partial(tmp_path):
    text = DOCUMENT.replace("Surrendering", "Other_sense")
    assert read_text(tmp_path, text, "framenet")[0].partial
    assert not read_text(tmp_path, text, "framenet", partial=False)[0].partial


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (DOCUMENT.replace("&amp;", "&"), ":2: broken XML"),
        (DOCUMENT[:200], r":\d+: broken XML"),
        ("<frame/>", ": expected FrameNet's <fullTextAnnotation>"),
        (
            DOCUMENT.replace('end="14"', 'end="20"'),
            r": sentence 1 \(ID 7\): .* 13 to 20 does not lie",
        ),
        (DOCUMENT.replace('start="5"', 'start="x"'), ": sentence 1 .* does not lie"),
        (DOCUMENT.replace('start="5" end="8"', 'start="4" end="4"'), ": sentence 1 .* no word"),
        (DOCUMENT.replace("<text>Nothing here</text>", ""), r": sentence 2 \(ID 8\): it has no"),
        ('<!DOCTYPE a [<!ENTITY e SYSTEM "mine.txt">]><a>&e;</a>', ":1: broken XML"),
    ],
    ids=range(8),
)
def test_bad_input_names_file_place_and_cause(tmp_path, text, message):
    with pytest.raises(InputError, match=f"mine.txt{message}"):
        read_text(tmp_path, text, "framenet")


def test_frame_files(tmp_path):
    (tmp_path / "frame.xsl").write_text("not a frame")
    (tmp_path / "Giving.xml").write_text(
        '<frame name="Giving"><FE name="Donor" coreType="Core"/>'
        '<FE name="Time" coreType="Peripheral"/><lexUnit name="donate.v"/></frame>'
    )
    lexicon = Lexicon.from_facts(read_facts(tmp_path))
    assert lexicon.senses("donate.v") == ["Giving"]
    assert (lexicon.roles, lexicon.core_roles) == (
        {"Giving": ["Donor", "Time"]},
        {"Giving": ["Donor"]},
    )


@needs_shared
@pytest.mark.parametrize(
    ("path", "counts"),
    [
        ("framenet/train/NTI*", (1146, 6901, 0, 12146)),
        ("framenet/dev", (387, 2272, 0, 4031)),
        ("framenet/test", (1909, 3447, 0, 6222)),
        ("asfalda/train", (1338, 1697, 1171, 3586)),
        ("asfalda/dev", (265, 323, 244, 664)),
        ("asfalda/test", (273, 306, 233, 649)),
    ],
)
def test_corpora_have_their_published_counts(path, counts):
    sentences = read(SHARED / path, "framenet")
    predicates = [predicate for sentence in sentences for predicate in sentence.predicates or ()]
    evoking = Counter(predicate.evokes for predicate in predicates)
    elements = sum(len(predicate.arguments) for predicate in predicates)
    assert (len(sentences), evoking[True], evoking[False], elements) == counts
    assert {sentence.partial for sentence in sentences} == {path.startswith("asfalda")}


ACCENTED = "Zo\u00e9 a d\u00e9j\u00e0 \u00e9t\u00e9 \u00e9lue \u00e0 la t\u00eate du comit\u00e9"


@pytest.mark.parametrize("saved", ["NFC", "NFD"])
@pytest.mark.parametrize("annotated", ["NFC", "NFD"])
def test_labels_stay_on_their_words_when_accents_are_saved_another_way(tmp_path, annotated, saved):
    words = [word.span() for word in re.finditer(r"\S+", normalize(annotated, ACCENTED))]

    def label(name, first, last):
        return f'<label name="{name}" start="{words[first][0]}" end="{words[last][1] - 1}"/>'

    text = f"""<fullTextAnnotation><sentence><text>{normalize(saved, ACCENTED)}</text>
    <annotationSet status="MANUAL" frameName="Choosing">
    <layer name="Target">{label("Target", 4, 4)}</layer>
    <layer name="FE">{label("Chosen", 0, 0)}{label("Role", 5, 9)}</layer>
    </annotationSet></sentence></fullTextAnnotation>"""
    [sentence] = read_text(tmp_path, text, "framenet")
    elements = (Argument("Chosen", 0, 1), Argument("Role", 5, 10))
    assert sentence.predicates == (Predicate(((4, 5),), None, "Choosing", elements),)
    assert sentence.phrase(4, 5) == normalize(saved, "\u00e9lue")
