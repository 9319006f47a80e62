import copy
import csv
import io
import json
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import advsrl
from advsrl.server.admission import LARGE_BODY
from tests.core.serving import connect, reply, send, serving

REQUESTS = [
    {"id": "a", "text": "Zo\u00eb sold the barn. It was not empty.", "year": 1987},
    {"sentence": "Chop the onions."},
    {"words": ["We", "left"], "predicates": [1]},
    "The council plans to close the library.",
    {"text": ""},
]
LARGE = {"text": "We left. " + " " * LARGE_BODY}


@pytest.fixture(scope="module")
def port(small):
    with serving(small, body_bytes=100_000, requests=10, tags=5000) as port:
        yield port


def test_concurrent_clients_get_the_labellers_answers(port, small):
    requests = [*REQUESTS, LARGE] * 5
    with ThreadPoolExecutor(30) as pool:
        replies = list(pool.map(lambda request: send(port, "/label", request), requests))
    assert replies == [(200, answer) for answer in small.pipe(requests)]


def test_lists_and_events(port, small):
    answers = list(small.pipe(REQUESTS))
    rows = list(advsrl.events(answers))
    assert send(port, "/label", REQUESTS) == (200, answers)
    assert send(port, "/label", []) == (200, [])
    assert send(port, "/events", REQUESTS) == (200, rows)
    table = send(port, "/events?format=csv", REQUESTS)[1].removeprefix("\ufeff")
    assert [row["id"] for row in csv.DictReader(io.StringIO(table))] == [r["id"] for r in rows]


def test_the_schema_names_the_routes_and_every_key_of_a_row(port):
    assert send(port, "/health") == (200, {"status": "ok"})
    paths = send(port, "/openapi.json")[1]["paths"]
    assert set(paths) == {"/label", "/events", "/health"}
    rows = paths["/events"]["post"]["responses"]["200"]["content"]["application/json"]["schema"]
    assert list(rows["items"]["properties"]) == list(send(port, "/events", "We left.")[1][0])
    assert send(port, "/docs")[0] == 404


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (b"We left.", 400, "expected UTF-8 JSON"),
        (b"", 400, "expected UTF-8 JSON"),
        (b'"caf\xe9"', 400, "can't decode"),
        (b'"\\ud800"', 400, "surrogates"),
        (b'{"text": "", "id": 1e999}', 400, "Out of range"),
        (b"[" * 99_000, 400, "expected UTF-8 JSON"),
        (3, 422, "expected a text"),
        ({"txet": "a"}, 422, "'sentence', 'words' or 'text'"),
        (["a", {"words": ["a"], "predicates": [4]}], 422, "at index 1: the predicate at [4, 5)"),
        (["a"] * 11, 413, "over 10 requests"),
        ({"words": ["a"] * 100, "predicates": list(range(51))}, 413, "over 5,000 tags"),
        ("a " * 200, 413, "over 5,000 tags"),
        ("a" * 100_000, 413, "over 100,000 bytes"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_bad_request_gets_its_cause(port, body, status, cause):
    found, answer = send(port, "/label", body)
    assert found == status
    assert cause in answer["error"]


def test_a_bad_option_or_key_gets_its_cause(port):
    assert "format: Input should be" in send(port, "/events?format=xls", "a")[1]["error"]
    status, answer = send(port, "/events", {"text": "We left.", "first_sentence": "x"})
    assert status == 422
    assert "expected a number for 'first_sentence'" in answer["error"]


def start(connection, header, value, data=b""):
    connection.putrequest("POST", "/label")
    connection.putheader(header, value)
    connection.endheaders(data)


def test_an_oversized_body_is_refused_before_it_has_ended(port):
    with connect(port) as stated, connect(port) as chunked:
        start(stated, "Content-Length", 10**12)
        start(chunked, "Transfer-Encoding", "chunked", b"%x\r\n" % 10**9 + b" " * 100_001)
        assert reply(stated)[0] == reply(chunked)[0] == 413


def test_a_client_that_stalls_loses_its_place(small):
    with serving(small, queue=1, seconds_to_send=0.5) as port, connect(port) as stalled:
        start(stalled, "Content-Length", 10)
        assert reply(stalled)[0] == 408
        assert send(port, "/label", "We left.")[0] == 200


def with_label(labeller, label):
    changed = copy.copy(labeller)
    changed.label = label
    return changed


@pytest.fixture
def held(small):
    """A labeller that waits at a gate."""

    def label(sentences):
        labeller.started.set()
        assert labeller.gate.wait(60)
        return small.label(sentences)

    labeller = with_label(small, label)
    labeller.started, labeller.gate = threading.Event(), threading.Event()
    return labeller


def test_past_the_queue_it_answers_503_and_recovers(held):
    with serving(held, queue=1) as port, connect(port) as first:
        first.request("POST", "/label", '"We left."')
        assert held.started.wait(60)
        status, answer = send(port, "/label", "We left.")
        assert send(port, "/health")[0] == 200
        held.gate.set()
        assert (status, reply(first)[0], send(port, "/label", "We left.")[0]) == (503, 200, 200)
        assert "busy" in answer["error"]


@pytest.mark.parametrize("limits", [{"large_queue": 1}, {"large_bytes": 0, "body_bytes": 20_000}])
def test_large_requests_cannot_fill_the_queue_and_leave_it_with_their_client(held, limits):
    with serving(held, **limits) as port:
        with connect(port) as first:
            first.request("POST", "/label", json.dumps(LARGE))
            assert held.started.wait(60)
            assert (send(port, "/label", LARGE)[0], send(port, "/label", "")[0]) == (503, 200)
        # The gate is still shut, so only the client's leaving can free the place.
        assert any(send(port, "/label", " " * LARGE_BODY)[0] == 200 for _ in range(500))
        held.gate.set()


def test_a_failure_is_logged_without_the_text(small, caplog):
    def label(sentences):
        raise KeyError(sentences[0].text)

    with serving(with_label(small, label)) as port:
        assert send(port, "/label", "Top secret.")[0] == 500
    assert "KeyError" in caplog.text
    assert "secret" not in caplog.text


@pytest.mark.slow
def test_serve_binds_loopback_logs_no_text_and_stops():
    code = "import advsrl, advsrl.server; advsrl.server.serve(advsrl.load(), port=0)"
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen([sys.executable, "-c", code], **output) as process:
        try:
            line = next(line for line in process.stdout if "http://" in line)
            port = int(line.partition("http://127.0.0.1:")[2].split()[0])
            assert send(port, "/label?text=secret", "A secret.")[0] == 200
            assert send(port, "/label", {"words": "secret"})[0] == 422
        finally:
            process.send_signal(signal.SIGINT)
        assert "secret" not in process.stdout.read()
    assert process.returncode == 0
