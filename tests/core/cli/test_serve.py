from unittest.mock import Mock

from advsrl.cli import main


def test_it_serves_the_chosen_model_to_this_machine_alone(monkeypatch):
    monkeypatch.setattr("advsrl.server.serve", serve := Mock())
    assert main(["serve", "--port", "8123", "--min-confidence", "0.7"]) == 0
    labeller, *address = serve.call_args.args
    assert (labeller.decoding.min_confidence, address) == (0.7, ["127.0.0.1", 8123])
