"""Damaged, oversized and malicious files are read, or refused with their name. Nothing else."""

import gzip
import json
import os
import random
import re
import tracemalloc
from functools import cache

import pytest

from advsrl import FORMATS, Argument, InputError, Predicate, Sentence
from advsrl.formats import srl_jsonl
from advsrl.formats.files import MAX_LINE
from advsrl.formats.verbs import to_verbs
from advsrl.lexicon import facts
from advsrl.scoring import SCORERS
from advsrl.scoring.corpora import score_corpora
from tests.helpers import FIXTURES, read

SOURCES = {"conll2009": "conll2009", "conllu_srl": "conll2009", "calor": "framenet"}
SAMPLES = [
    *((name, None) for name in FORMATS if name != "conllu_spans"),
    *[("conll2009", "conll2008.txt"), ("conll2009", "czech.conll09"), ("framenet", "lu7.xml")],
    *[("conll2012", "ontonotes.gold_conll"), ("conll2012", "propbank_release.gold_conll")],
    *[("conllu_srl", "up2.conllup"), ("conllu_spans", "up2.conllup")],
    *[("conllu_srl", "up2_release.conllup"), ("conllu_srl", "treebank.conllu")],
]
EXAMPLES = int(os.environ.get("FUZZ_EXAMPLES", 100))
ODD = [
    *("\udce9", "\udcff\udcfe", "(A0)", "PRED", "FORM", "# global.columns = ", "\n# newdoc\n", "."),
    *"\n\r\t _-*()|:#\"'<>[]{},0\x00\ufeff\u00a0\u2028\u0663\u00b2",
    *("\n\n", "-1", "99", "9" * 5000, "1e999", "NaN", "null", "true", "[]", "{}", '""', "\\ud800"),
    *("Y", "V", "B-V", "I-V", "(V*)", "(A0*", "*)", "|||", "1-2", "1.1", "&x;", "B:", "TARGET"),
]


@cache
def sample(name, file):
    """A valid file, cut into words and signs."""
    if file:
        text = (FIXTURES / "layouts" / file).read_text(encoding="utf-8")
    elif name == "framenet":
        text = min((FIXTURES / "framenet/dev").iterdir()).read_text(encoding="utf-8")
        text = "</sentence>".join([*text.split("</sentence>")[:2], "</fullTextAnnotation>"])
    else:
        source, layout = SOURCES.get(name, "conll2005"), FORMATS[name]
        sentences = [s for s in read(FIXTURES / source / "dev", source) if s.predicates][:2]
        text = "".join(layout.write(layout.fit(sentence)) for sentence in sentences)
    return re.findall(r"\w+|\W", text)


def assert_refused_by_name_or_usable(path, name):
    treebank = {"treebank": FIXTURES / "layouts/treebank.conllu"} if "conllu" in name else {}
    try:
        sentences = list(FORMATS[name].with_options(**treebank).read(path))
    except InputError as error:
        message = str(error)
        assert message.startswith(str(path))
        assert len(message) < 500
        return
    for sentence in sentences:
        to_verbs(sentence)
        list(facts(sentence))
        line = srl_jsonl.write(sentence).encode()
        assert len(srl_jsonl.from_json(json.loads(line)).words) == len(sentence.words)
    for scorer in (make() for make in SCORERS.values()):
        score_corpora(sentences, sentences, scorer)
        assert scorer.overall().missed == 0


@pytest.mark.parametrize(("name", "file"), SAMPLES)
def test_a_damaged_file_is_refused_by_name_or_can_be_used(tmp_path, name, file):
    for seed in range(EXAMPLES):
        generator, parts = random.Random(seed), list(sample(name, file))
        for _ in range(generator.randint(1, 3)):
            start = generator.randrange(len(parts))
            new = generator.choice([ODD, parts, [""]])
            parts[start : start + generator.choice([0, 1, 1, 1, 3, 20])] = [generator.choice(new)]
        data = "".join(parts).encode(errors="surrogateescape")
        if generator.random() < 0.1:
            data = data[: generator.randrange(len(data))]
        (path := tmp_path / "damaged.txt").write_bytes(data)
        assert_refused_by_name_or_usable(path, name)


@pytest.mark.parametrize("name", sorted(FORMATS.keys() - {"srl_text"}))
def test_a_file_of_another_format_is_refused_by_name_or_can_be_used(tmp_path, name):
    for other in SAMPLES:
        (path := tmp_path / "other.txt").write_text("".join(sample(*other)), encoding="utf-8")
        assert_refused_by_name_or_usable(path, name)


def test_a_json_value_of_any_type_is_refused_by_name_or_can_be_used(tmp_path):
    argument = Argument("A1", 2, 3, 0.5, head=2)
    verb = (Argument("V", 0, 2),)
    predicate = Predicate(((0, 1),), "go_on", "go_on.15", (argument,), verb, 0.5, "verb")
    located = {"text": "go on it", "offsets": ((0, 2), (3, 5), (6, 8)), "domain": "a", "id": 1}
    sentence = Sentence(("go", "on", "it"), (predicate,), True, {"head": tuple("011")}, **located)
    line = {"sentences": [srl_jsonl.to_json(sentence)], "id": 1, "domain": "b", "calibrated": False}

    def changed(node, new):
        yield new
        if isinstance(node, dict):
            yield from (node | {k: v} for k in node for v in changed(node[k], new))
        elif isinstance(node, list):
            for n, item in enumerate(node):
                yield from ([*node[:n], v, *node[n + 1 :]] for v in changed(item, new))

    for new in (None, True, -1, 10**30, 0.5, "", "x", "\ud800", "9" * 5000, [], [[]], {}, {"a": 1}):
        for damaged in changed(line, new):
            (path := tmp_path / "damaged.jsonl").write_text(json.dumps(damaged))
            assert_refused_by_name_or_usable(path, "srl_jsonl")


def refusal(path, name):
    """The message, and the most bytes that Python held on the way."""
    read(FIXTURES / "text", "srl_text")  # spaCy's rules are loaded once
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=re.escape(str(path))) as error:
            read(path, name)
        return str(error.value), tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("name", FORMATS)
def test_an_endless_line_is_refused_without_reading_it(tmp_path, name):
    """A gigabyte of text in a file of a megabyte."""
    (tmp_path / "big.gz").write_bytes(gzip.compress(b"word " * 2_000_000) * 100)
    message, peak = refusal(tmp_path / "big.gz", name)
    assert ("broken XML" if name == "framenet" else "over 10,000,000 characters") in message
    assert peak < 20 * MAX_LINE


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("conll2005", "word -\n" * 100_000, "over 2000 lines"),
        ("deep_srl", "0 " + "word " * 2001 + "||| B-V" + " O" * 2000, "2001 words"),
        ("srl_jsonl", json.dumps({"words": ["a"] * 2001}), "2001 words"),
        ("srl_jsonl", json.dumps({"words": ["a"], "predicates": [0] * 2001}), "2001 predicates"),
        ("srl_jsonl", "[" * 100_000, "not JSON"),
    ],
    ids=lambda value: value[:24],
)
def test_limits(tmp_path, name, text, cause):
    (tmp_path / "big.txt").write_text(text)
    message, peak = refusal(tmp_path / "big.txt", name)
    assert cause in message
    assert peak < 20_000_000


@pytest.mark.parametrize("kind", ["external", "expanding"])
def test_xml_entities_neither_read_files_nor_grow(tmp_path, kind):
    (secret := tmp_path / "secret.txt").write_text("secret")
    doubling = "".join(f'<!ENTITY e{n + 1} "&e{n};&e{n};">' for n in range(40))
    entities = f'<!ENTITY e0 "word ">{doubling}'
    if kind == "external":
        entities = f'<!ENTITY e40 SYSTEM "{secret.as_uri()}">'
    body = "<fullTextAnnotation><sentence><text>&e40;</text></sentence></fullTextAnnotation>"
    (tmp_path / "a.xml").write_text(f"<!DOCTYPE x [{entities}]>{body}")
    with pytest.raises(InputError, match="broken XML"):
        read(tmp_path / "a.xml", "framenet")
