import random
import shutil
import subprocess
from dataclasses import astuple
from importlib.util import find_spec
from itertools import pairwise
from pathlib import Path

import pytest

from advsrl import Argument, InputError, Predicate, Sentence
from advsrl.formats import conll2005
from advsrl.scoring.corpora import score_corpora
from advsrl.scoring.spans import SpanScorer
from tests.helpers import SHARED, needs_shared


def assert_official(gold, system, report):
    scorer = SpanScorer()
    score_corpora(*(conll2005.read(path, require_words=False) for path in (gold, system)), scorer)
    rows = [line.split() for line in report.splitlines()]
    official = {row[0]: row[1:] for row in rows if len(row) == 7}
    ours = {
        role: [*map(str, astuple(counts)), *counts.percentages()]
        for role, counts in {"Overall": scorer.overall(), **scorer.by_role()}.items()
    }
    assert ours == official
    totals = scorer.totals()
    perfect = f"{100 * totals['perfect_propositions'] / totals['propositions']:.2f}"
    assert [str(totals["sentences"]), str(totals["propositions"]), perfect] == [
        row[-1] for row in rows[:3]
    ]


@needs_shared
@pytest.mark.parametrize("suffix", [".props", ".txt"])
@pytest.mark.parametrize("name", ["gold", "system1", "system2", "system3"])
def test_equals_the_recorded_official_output(name, suffix):
    folder = SHARED / "scorer-oracle/conll2005"
    report = (folder / f"{name}.stdout.txt").read_text()
    assert_official(folder / f"gold{suffix}", folder / f"{name}{suffix}", report)


def random_props(generator, length):
    predicates = []
    for position in sorted(generator.sample(range(length), generator.randint(0, 3))):
        cuts = [0, *(n for n in range(1, length) if generator.random() < 0.8), length]
        parts = [
            Argument(generator.choice(["A0", "C-A0", "A1", "C-A1", "R-A0", "V", "C-V"]), *span)
            for span in pairwise(cuts)
            if generator.random() < 0.7
        ]
        lemma = generator.choice(["go"] * 9 + ["be"])
        predicates.append(Predicate.from_parts(((position, position + 1),), lemma, None, parts))
    rows = conll2005.write(Sentence(("w",) * length, tuple(predicates))).split("\n")
    return "\n".join(" ".join(row.split("\t")[5:]) for row in rows)


@pytest.mark.skipif(not shutil.which("perl"), reason="the official scorer needs perl")
@pytest.mark.skipif(not find_spec("allennlp_models"), reason="allennlp-models has the scorer")
def test_equals_the_official_scorer_on_random_files(tmp_path):
    files = [tmp_path / "gold", tmp_path / "system"]
    generator = random.Random(0)
    for file in files:
        file.write_text("".join(random_props(generator, 3 + n % 2) for n in range(3000)))
    package = Path(find_spec("allennlp_models").origin).parent
    command = ["perl", package / "structured_prediction/tools/srl-eval.pl", *files]
    report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    assert_official(*files, report)


@pytest.mark.parametrize(
    ("system", "message"),
    [
        (["a b"], "gold:2: the system's output ends before sentence 2"),
        (["a b", "c", "d"], "system:3: sentence 3 has no gold"),
        (["a", "c"], "system:1: .* gold:1: it has 1 words, not 2"),
        (["a b", "x"], "system:2: .* it has 'x' for 'c'"),
    ],
)
def test_corpora_that_do_not_pair_up_are_refused(system, message):
    def corpus(name, lines):
        return [Sentence(tuple(s.split()), (), place=f"{name}:{n}") for n, s in enumerate(lines, 1)]

    with pytest.raises(InputError, match=message):
        score_corpora(corpus("gold", ["a b", "c"]), corpus("system", system), SpanScorer())
