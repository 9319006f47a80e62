import csv
import json
import logging
import re
import shutil
import subprocess
import sys
import time

import pytest

from advsrl_plugin.comparison import domain_analyses
from advsrl_plugin.comparison.experiment import Experiment
from advsrl_plugin.comparison.provenance import current_code
from advsrl_plugin.comparison.runner import _start
from advsrl_plugin.comparison.score_analyses import gap_between_tests
from advsrl_plugin.comparison.store import Comparison, Run
from advsrl_plugin.comparison.worker import complete
from advsrl_plugin.data.teaching import Teacher
from tests.helpers import DEV, FIXTURES, ROOT, TRAIN
from tests.plugin.helpers import tiny_config

pytestmark = pytest.mark.slow

EXPERIMENT = """
local config = import '%(root)s/training_configs/he2017_adv.jsonnet';
local small(unlabelled=null, reader={}, max_lambda=1, epochs=2) = config(
  'fixtures/conll2009/train', 'fixtures/conll2009/dev', epochs, 'conll2009', reader=reader,
  vectors='%(vectors)s', layers=2, hidden=16, unlabelled=unlabelled, max_lambda=max_lambda
) + {data_loader+: {batch_sampler+: {min_batches: 20}}, trainer+: {optimizer+: {lr: 0.05}}};
{
  variants: {%(variants)s},
  baseline: 'plain',
  tests: {
    dev: 'fixtures/conll2009/dev',
    seen: {'<i>$a$': 'fixtures/conll2009/train/chat.txt', b: 'fixtures/conll2009/train/[bc][uo]*'},
  },
  allow_overlap: ['seen'],
  seeds: %(seeds)s,
}"""
BOTH = "plain: small(max_lambda=0), clusters: small()"


def experiment(folder, vectors, variants=BOTH, seeds=2):
    values = {"root": ROOT, "vectors": vectors, "variants": variants, "seeds": seeds}
    (folder / "experiment.jsonnet").write_text(EXPERIMENT % values)
    return folder / "experiment.jsonnet"


@pytest.fixture(scope="module")
def finished(tmp_path_factory, vectors):
    folder = tmp_path_factory.mktemp("comparison")
    command = ["srl-compare", experiment(folder, vectors), "-s", folder / "out", "--jobs", "2"]
    subprocess.run([sys.executable, "-m", "allennlp", *command], check=True)
    return folder / "out"


def summary(folder):
    return json.loads((folder / "comparison.json").read_text())["variants"]


def test_scores_are_those_of_the_scorer_and_seeds_differ(allennlp, finished):
    variants = summary(finished)
    scores = variants["clusters"]["tests"]["dev"]
    files = [
        finished / f"runs/clusters/seed-2/dev.{side}.jsonl.gz" for side in ("gold", "predicted")
    ]
    options = ["--format", "srl_jsonl", "--task", "dependencies", "--json"]
    scored = json.loads(allennlp("srl-score", *files, *options))
    assert scores["f1_by_seed"][0] != scores["f1_by_seed"][1] == pytest.approx(scored["f1"])
    gain = scores["f1"] - variants["plain"]["tests"]["dev"]["f1"]
    low, high = scores["difference"]["interval"]
    assert low < scores["difference"]["mean"] == pytest.approx(gain)
    assert f"{100 * gain:+.1f} [{100 * low:+.1f}, {100 * high:+.1f}]" in (
        finished / "comparison.md"
    ).read_text(encoding="utf-8")


def test_reruns_only_what_changed_and_survives_a_failure(allennlp, finished, tmp_path, vectors):
    out = shutil.copytree(finished, tmp_path / "out")
    results = {name: Run(out, name, 1).result_file for name in ("plain", "clusters")}
    before = {name: file.read_text() for name, file in results.items()}
    variants = """plain: small(max_lambda=0), broken: small() + {model+: {task: 'x'}},
        clusters: small('fixtures/text'), some: small('fixtures/text', {max_unlabelled: 5})"""
    file = experiment(tmp_path, vectors, variants, seeds=1)
    with pytest.raises(SystemExit, match="1 of 4 runs failed"):
        allennlp("srl-compare", file, "-s", out, "--jobs", 2)
    assert [file.read_text() == before[name] for name, file in results.items()] == [True, False]
    assert [(n, v["seeds"], v["unlabelled_sentences"]) for n, v in summary(out).items()] == [
        ("plain", [1], 0),
        ("broken", [], 0),
        ("some", [1], 5),
        ("clusters", [1], 24),
    ]
    allennlp("srl-report", out)
    assert (out / "figures/unlabelled.pdf").exists()


def test_a_killed_run_goes_on_from_its_checkpoint(allennlp, tmp_path, vectors):
    file, out = experiment(tmp_path, vectors, "plain: small(epochs=5)", seeds=1), tmp_path / "out"
    [job], run = Experiment.from_file(file, {}).jobs(), Run(out, "plain", 1)
    process = _start(job, out, 1, [])
    while process.poll() is None and not (run.training / "metrics_epoch_1.json").exists():
        time.sleep(0.01)
    process.kill()
    process.wait()
    whole = min(run.training.glob("model_state_*.th")).read_bytes()
    (run.training / "model_state_e4_b0.th").write_bytes(whole)
    (run.training / "training_state_e4_b0.th").write_bytes(whole[:1000])  # as if killed just then
    (out / "comparison.json").write_text('{"version": 1}')
    # The kill may have cut the second epoch's file short, so only the first is read.
    first_epoch = json.loads((run.training / "metrics_epoch_0.json").read_text())
    assert not run.result_file.exists()
    allennlp("srl-compare", file, "-s", out)
    assert [epoch["epoch"] for epoch in run.result["epochs"]] == [0, 1, 2, 3, 4]
    assert run.result["epochs"][0]["training_duration"] == first_epoch["training_duration"]


def test_the_report_stands_alone_and_has_what_applies(allennlp, finished):
    allennlp("srl-report", finished)
    page = (finished / "report.html").read_text(encoding="utf-8")
    assert re.findall(r'<h2 id="(\w+)"', page) == [
        *("results", "gap", "precision_recall", "complexity", "length", "training"),
        *("probe", "labels", "clusters", "overlap", "code"),
    ]
    assert page.index("On dev, clusters scores") < page.index("<table>")
    assert "test set seen (100.0%) also stand in the training data of plain, clusters" in page
    for spread in ("standard deviation", "interval over seeds", "with 95% intervals", "its band"):
        assert spread in page
    assert current_code()["hash"] in page
    for suffix in ("tex", "csv"):
        assert len(list(finished.glob(f"tables/*.{suffix}"))) == page.count("<table>")
    assert "Amount of unlabelled text</b> needs" in page
    assert not re.search(r'src="(?!data:)|https?:|<i>', page)
    assert "&lt;i&gt;$a$" in page
    assert (finished / "figures/length.pdf").read_bytes().startswith(b"%PDF")


def test_libraries_log_their_routine_only_for_debugging(
    allennlp, finished, tmp_path, vectors, caplog, monkeypatch
):
    # An earlier `allennlp evaluate` in this process has turned that logger off.
    monkeypatch.setattr(logging.getLogger("allennlp.common.params"), "disabled", False)
    out = shutil.copytree(finished, tmp_path / "out")
    for level, is_logged in ((logging.INFO, False), (logging.DEBUG, True)):
        with caplog.at_level(level):
            allennlp("srl-compare", experiment(tmp_path, vectors), "-s", out)
            allennlp("srl-report", out)
        names = {record.name for record in caplog.records}
        assert ["allennlp.common.params" in names, "fontTools.subset" in names] == [is_logged] * 2


def test_the_gap_is_that_of_the_results_from_either_side(allennlp, finished, tmp_path):
    out = shutil.copytree(finished, tmp_path / "out")
    scores = summary(out)["plain"]["tests"]
    for reference, other in (("seen", "dev"), ("dev", "seen")):
        allennlp("srl-report", out, "--gap-from", reference)
        [file] = out.glob("tables/gap*.csv")
        row = next(csv.DictReader(file.read_text(encoding="utf-8-sig").splitlines()))
        parts = sum(float(row[part]) for part in ("sentence length", "rare predicates", "the rest"))
        gap = pytest.approx(100 * (scores[reference]["f1"] - scores[other]["f1"]), abs=0.002)
        assert [float(row[f"below {reference}"]), parts] == [gap, gap]


def test_without_counts_of_predicates_the_gap_is_split_by_length_alone(finished):
    comparison = Comparison(finished)
    comparison.predicates = {}  # as in a folder of an earlier release
    [[head, (_, whole, length, rest), _]] = gap_between_tests(comparison).tables.values()
    assert head[2:] == ("sentence length", "the rest")
    assert length.value + rest.value == pytest.approx(whole.value)


def test_mixed_code_is_said_in_the_table(allennlp, finished, tmp_path, vectors):
    out = shutil.copytree(finished, tmp_path / "out")
    assert "differ in their code" not in (out / "comparison.md").read_text(encoding="utf-8")
    Run(out, "plain", 2).code_file.unlink()
    with pytest.raises(SystemExit, match="other code made 1 of the 6 runs"):
        allennlp("srl-compare", experiment(tmp_path, vectors, seeds=3), "-s", out)
    printed = allennlp("srl-compare", experiment(tmp_path, vectors), "-s", out)
    assert "unrecorded code made plain/seed-2" in printed


def test_a_test_set_that_was_trained_on_is_refused_before_training(allennlp, tmp_path, vectors):
    file = experiment(tmp_path, vectors)
    file.write_text(file.read_text().replace("allow_overlap: ['seen'],", ""))
    with pytest.raises(SystemExit, match=r"test set seen .* the limit is 10%"):
        allennlp("srl-compare", file, "-s", tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_a_teacher_labels_once_for_all_runs(tmp_path, vectors, monkeypatch):
    taught = {"labelled": str(TRAIN), "taught": str(FIXTURES / "text")}
    config = tiny_config(tmp_path, vectors, "he2017").as_dict(quiet=True)
    config["dataset_reader"]["teacher"], config["train_data_path"] = "small", taught
    calls, label = [], Teacher._label
    monkeypatch.setattr(Teacher, "_label", lambda *given: calls.append(1) or label(*given))
    for job in Experiment({"taught": config}, {}, {"dev": str(DEV)}, [1, 2], []).jobs():
        complete(job, tmp_path, [])
    data = Run(tmp_path, "taught", 2).result["training_data"]
    assert (len(calls), data["unlabelled_sentences"]) == (1, 24)
    assert "taught" not in data["labels"]


def test_divergence_is_zero_on_the_training_data_and_is_drawn(finished, monkeypatch):
    monkeypatch.setattr(domain_analyses, "_FEWEST_USES", 2)
    comparison = Comparison(finished)
    run = comparison.first("clusters")
    assert max(domain_analyses.divergences(run, "seen").values()) == pytest.approx(0, abs=1e-9)
    assert 0 < max(domain_analyses.divergences(run, "dev").values()) <= 1
    [*_, panel] = domain_analyses.gain_by_divergence(comparison).panels
    assert len(panel.series["clusters"]) >= 3


def test_refuses_other_folders_and_later_versions(allennlp, tmp_path, vectors):
    with pytest.raises(SystemExit, match="new or empty folder"):
        allennlp("srl-compare", experiment(tmp_path, vectors), "-s", tmp_path)
    with pytest.raises(SystemExit, match="run allennlp srl-compare first"):
        allennlp("srl-report", tmp_path)
    (tmp_path / "comparison.json").write_text('{"version": 2}')
    with pytest.raises(SystemExit, match="needs a newer"):
        allennlp("srl-compare", tmp_path / "experiment.jsonnet", "-s", tmp_path)
