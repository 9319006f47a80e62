import json

import pytest

from advsrl.formats import WRITABLE
from advsrl.formats.conversion import convert
from advsrl_plugin import FORMATS
from tests.helpers import DEV, FIXTURES, read, read_text


@pytest.mark.parametrize("target", WRITABLE)
@pytest.mark.parametrize("source", ["conll2005", "conll2009", "framenet"])
def test_every_format_takes_every_corpus(tmp_path, source, target):
    sentences = read(FIXTURES / source / "dev", source)
    losses = convert(sentences, FORMATS[target], tmp_path / "out.gz")
    assert (losses == {}) == (target == "srl_jsonl")
    if FORMATS[target].task == FORMATS[source].task:
        assert not {"arguments", "targets"} & set(losses)
    assert [path.name for path in tmp_path.iterdir()] == ["out.gz"]


def test_says_what_is_lost(tmp_path):
    text = "The - - (A0*\ndog - - *)\nsaw 01 see (V*)\nit - - (A1*)\n\nHi - -\n"
    sentences = read_text(tmp_path, text, "conll2005")
    assert convert(sentences, FORMATS["conll2009"], tmp_path / "out") == {
        "sentences' domains": (2, 2),
        "arguments": (1, 2),
    }
    losses = convert(sentences, FORMATS["deep_srl"], tmp_path / "out")
    assert (losses["sentences' words"], losses["senses"]) == ((1, 2), (1, 1))


def test_spans_go_to_their_heads_where_the_tree_is_known(tmp_path):
    argument = {"role": "A0", "tokens": [0, 2]}
    line = {
        "words": ["Dogs", "here", "bark"],
        "features": {"head": ["3", "1", "0"]},
        "predicates": [{"tokens": [2, 3], "arguments": [argument]}],
    }
    convert(
        read_text(tmp_path, json.dumps(line), "srl_jsonl"), FORMATS["conll2009"], tmp_path / "o"
    )
    assert read(tmp_path / "o", "conll2009")[0].predicates[0].arguments[0].start == 0


def test_the_command(allennlp, tmp_path):
    output = tmp_path / "dev.jsonl"
    allennlp("srl-convert", DEV, output, "--from", "conll2005", "--to", "srl_jsonl")
    assert read(output, "srl_jsonl") == read(DEV)
    with pytest.raises(SystemExit, match="would be overwritten"):
        allennlp("srl-convert", tmp_path, output, "--from", "srl_jsonl", "--to", "conll2005")
    (tmp_path / "z.jsonl").write_text("broken")
    with pytest.raises(SystemExit, match=r"z\.jsonl:1: not JSON"):
        allennlp("srl-convert", tmp_path, tmp_path / "new", "--from", "srl_jsonl", "--to", "calor")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["dev.jsonl", "z.jsonl"]


@pytest.mark.parametrize("layer", ["props", "words", "senses"])
def test_no_layer_that_is_read_is_overwritten(allennlp, tmp_path, layer):
    layers = {"props": "go (V*)\n", "words": "Go\n", "senses": "02\n"}
    for name, text in layers.items():
        (tmp_path / f"x.{name}").write_text(text)
    (tmp_path / "link").hardlink_to(tmp_path / f"x.{layer}")
    formats = ["--from", "conll2005", "--to", "srl_jsonl"]
    for output in (f"x.{layer}", "link"):
        with pytest.raises(SystemExit, match="would be overwritten"):
            allennlp("srl-convert", tmp_path / "x.props", tmp_path / output, *formats)
    assert (tmp_path / f"x.{layer}").read_text() == layers[layer]


def test_another_encoding_is_read_and_a_link_is_written_through(allennlp, tmp_path):
    (tmp_path / "in").write_text("Zoé - (A0*)\nva go (V*)\n", encoding="cp1252")
    (link := tmp_path / "link").symlink_to("real")
    command = ["srl-convert", tmp_path / "in", link, "--from", "conll2005", "--to", "srl_jsonl"]
    with pytest.raises(SystemExit, match=r"in:1: this is not UTF-8 text: it has the byte 0xE9"):
        allennlp(*command)
    with pytest.raises(SystemExit, match="always UTF-8"):
        allennlp(*command, "--to-options", '{"encoding": "cp1252"}')
    allennlp(*command, "--encoding", "cp1252")
    assert link.is_symlink()
    assert read(tmp_path / "real", "srl_jsonl")[0].words == ("Zoé", "va")
