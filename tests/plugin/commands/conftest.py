import sys

import pytest
from allennlp.commands import main


@pytest.fixture
def allennlp(monkeypatch, capsys):
    """Runs the `allennlp` command in this process, and returns what it prints."""

    def run(*arguments):
        capsys.readouterr()
        monkeypatch.setattr(sys, "argv", ["allennlp", *map(str, arguments)])
        main()
        return capsys.readouterr().out

    return run
