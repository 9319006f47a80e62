import json

import pytest

from tests.helpers import DEV, read


@pytest.fixture
def predict(allennlp, run, tmp_path):
    def command(text, *options, **arguments):
        source, output = tmp_path / "in.txt", tmp_path / "out.txt"
        source.write_bytes(text.encode())
        options = [*options, "--predictor-args", json.dumps(arguments), "--output-file", output]
        allennlp("predict", run / "model.tar.gz", source, "--silent", *options)
        return output

    return command


@pytest.mark.parametrize("batch_size", [1, 64])
def test_a_bad_line_gets_an_error_in_its_place(predict, caplog, batch_size):
    good = '{"sentence": "Chop the onions."}'
    bad = [
        "Plain text",
        "[1]",
        '{"id": 4, "words": ["Go"], "predicates": [3]}',
        '{"sentense": "Go"}',
        '{"sentence": 5}',
        '{"sentence": "\\ud83d"}',
        '{"sentence": "Go", "text": "Go"}',
    ]
    output = predict("\r\n".join(["\ufeff" + good, *bad, "", good]), "--batch-size", batch_size)
    first, *errors, last = map(json.loads, output.read_text().splitlines())
    assert first["verbs"] == last["verbs"] != []
    assert all(repr(line)[:12] in answer["error"] for line, answer in zip(bad, errors, strict=True))
    assert errors[2]["id"] == 4
    assert caplog.text.count("Not labelled") == len(bad)


def test_plain_text_in_and_a_corpus_layout_out(predict):
    output = predict("Chop the onions. Hello!\n", input_format="text", output_format="conll2005")
    first, second = read(output)
    assert (first.predicates[0].sense, second.words) == ("chop.01", ("Hello", "!"))


def test_a_corpus_can_be_labelled_and_scored(predict, allennlp, run):
    corpus = "".join(path.read_text(encoding="utf-8") for path in sorted(DEV.iterdir()))
    output = predict(corpus, "--use-dataset-reader", "--batch-size", 8)
    scores = json.loads(
        allennlp("srl-score", DEV, output, "--system-format", "srl_jsonl", "--json")
    )
    expected = json.loads((run / "metrics.json").read_text())["best_validation_fmax"]
    assert scores["f1"] == pytest.approx(expected)
