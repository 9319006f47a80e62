"""Paths and data that several test modules use. They need no torch."""

from pathlib import Path

import pytest

from advsrl.formats import FORMATS

ROOT = Path(__file__).parent.parent
FIXTURES = ROOT / "fixtures"
TRAIN, DEV = FIXTURES / "conll2005/train", FIXTURES / "conll2005/dev"
SHARED = ROOT.parent / "shared/data"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="the outside corpora are absent")


def read(path, format="conll2005"):
    return list(FORMATS[format].read(path))


def read_text(folder, text, format, **options):
    (folder / "mine.txt").write_text(text, encoding="utf-8")
    return list(FORMATS[format].with_options(**options).read(folder / "mine.txt"))


def roles(answer):
    return [
        (p["tokens"], p["sense"], [(a["role"], a["tokens"]) for a in p["arguments"]])
        for p in answer["predicates"]
    ]
