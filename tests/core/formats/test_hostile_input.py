"""Damaged, oversized and malicious files are read, or refused with their name. Nothing else."""

import gzip
import io
import json
import os
import re
import tarfile
import tracemalloc
from functools import cache

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from advsrl import FORMATS, InputError
from advsrl.formats import srl_jsonl
from advsrl.formats.files import MAX_LINE
from advsrl.formats.verbs import to_verbs
from advsrl_plugin.archive_checks import checked_config
from tests.helpers import FIXTURES, read

SOURCES = {"conll2009": "conll2009", "conllu_srl": "conll2009", "calor": "framenet"}
ODD = [
    *"\n\r\t _-*()|:#\"'<>[]{},0\x00\ufeff\u00a0\u2028\u0663\u00b2",
    *("\n\n", "-1", "99", "9" * 5000, "1e999", "NaN", "null", "true", "[]", "{}", '""', "\\ud800"),
    *("Y", "V", "B-V", "I-V", "(V*)", "(A0*", "*)", "|||", "1-2", "1.1", "&x;", "B:", "TARGET"),
]


@cache
def sample(name):
    """A valid file, cut into words and signs."""
    if name == "framenet":
        text = min((FIXTURES / "framenet/dev").iterdir()).read_text(encoding="utf-8")
        text = "</sentence>".join([*text.split("</sentence>")[:2], "</fullTextAnnotation>"])
    else:
        source, layout = SOURCES.get(name, "conll2005"), FORMATS[name]
        sentences = [s for s in read(FIXTURES / source / "dev", source) if s.predicates][:2]
        text = "".join(layout.write(layout.fit(sentence)) for sentence in sentences)
    return re.findall(r"\w+|\W", text)


@pytest.mark.parametrize("name", FORMATS)
@settings(max_examples=int(os.environ.get("FUZZ_EXAMPLES", 60)))
@given(st.randoms(use_true_random=True))
def test_a_damaged_file_is_refused_by_name_or_can_be_used(tmp_path_factory, name, generator):
    parts = list(sample(name))
    for _ in range(generator.randint(1, 3)):
        start = generator.randrange(len(parts))
        new = generator.choice([ODD, parts, [""]])
        parts[start : start + generator.choice([0, 1, 1, 1, 3, 20])] = [generator.choice(new)]
    path = tmp_path_factory.getbasetemp() / "damaged.txt"
    path.write_bytes("".join(parts).encode())
    try:
        sentences = read(path, name)
    except InputError as error:
        message = str(error)
        assert message.startswith(str(path))
        assert len(message) < 500
    else:
        for sentence in sentences:
            to_verbs(sentence)
            line = srl_jsonl.write(sentence).encode()
            assert len(srl_jsonl.from_json(json.loads(line)).words) == len(sentence.words)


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
        ("srl_text", "word " * 2001, "2001 words"),
        ("srl_text", "word " * 300_000, "the limit is 1,000,000"),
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


@pytest.mark.parametrize(
    ("name", "kind"),
    [("../up", tarfile.REGTYPE), ("/root", tarfile.REGTYPE), ("link", tarfile.SYMTYPE)],
)
def test_an_archive_that_leads_elsewhere_is_refused(tmp_path, name, kind):
    config, member = tarfile.TarInfo("config.json"), tarfile.TarInfo(name)
    config.size, member.type, member.linkname = 2, kind, ".."
    with tarfile.open(tmp_path / "model.tar.gz", "w:gz") as tar:
        tar.addfile(config, io.BytesIO(b"{}"))
        tar.addfile(member)
    with pytest.raises(InputError, match="leads out of the archive"):
        checked_config(tmp_path / "model.tar.gz")
