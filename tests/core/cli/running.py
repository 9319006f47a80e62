"""Running the command, in this process or as its own, and texts to give it."""

import csv
import json
import os
import random
import signal
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.helpers import ROOT

COMMAND = [sys.executable, "-m", "advsrl"]
ENVIRONMENT = os.environ | {"PYTHONPATH": os.pathsep.join([str(ROOT), *sys.path])}
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


@contextmanager
def started(*arguments, **options):
    """`advsrl label` as a process, which does not outlive the block."""
    command = [*COMMAND, "label", *map(str, arguments)]
    # Tests that run in the background ignore Ctrl-C, and the process would inherit that.
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen(command, env=ENVIRONMENT, **PIPES | options) as process:
        try:
            yield process
        finally:
            process.kill()


def wait_until(condition):
    deadline = time.monotonic() + 120
    while not condition():
        assert time.monotonic() < deadline, "it did not happen"
        time.sleep(0.01)


def sentences(count, seed=0):
    choose = random.Random(seed).choice
    people = ("The nurse", "A farmer", "Our neighbour", "Zoë", "The council")
    deeds = ("sold", "painted", "tried to buy", "did not find", "wants to repair")
    things = ("the barn", "an old lamp", "two boats", "the fence")
    return [f"{choose(people)} {choose(deeds)} {choose(things)} in {n}." for n in range(count)]


def report(count):
    """A document of `count` sentences, with blank lines between its paragraphs."""
    return "".join(s + (" " if n % 4 else "\n\n") for n, s in enumerate(sentences(count), 1))


def requests(count):
    return "".join(json.dumps({"id": n, "text": s}) + "\n" for n, s in enumerate(sentences(count)))


def answers(text):
    return [json.loads(line) for line in text.splitlines()]


def table(path):
    with open(path, encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))
