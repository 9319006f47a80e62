import json
import shutil

import pytest

from advsrl_plugin import InputError
from advsrl_plugin.comparison.experiment import Experiment
from tests.helpers import DEV, ROOT, SHARED, needs_shared

CONFIG = {"train_data_path": str(DEV), "dataset_reader": {"type": "conll2005"}}
GOOD = {"variants": {"a": CONFIG, "b": CONFIG}, "baseline": "a", "tests": {"t": str(DEV)}}


def load(folder, **changes):
    (folder / "e.jsonnet").write_text(json.dumps(GOOD | changes))
    return Experiment.from_file(folder / "e.jsonnet", {})


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"baseline": "c"}, "'c' is not a variant"),
        ({"baselines": {"b": "z"}}, "'z' is not a variant"),
        ({"variants": {"a": CONFIG, "../b": CONFIG}}, "may have letters"),
        ({"variants": {"a": {}}}, "not a training config"),
        ({"seeds": [1, 1]}, "different seeds"),
        ({"seeds": 0}, "different seeds"),
        ({"tests": {}}, "'tests' is empty"),
        ({"allow_overlap": ["u"]}, "'u' is not a test set"),
        ({"test": {}}, "unknown key 'test'"),
    ],
)
def test_bad_files_are_refused_by_name(tmp_path, changes, message):
    with pytest.raises(InputError, match=rf"e\.jsonnet: .*{message}"):
        load(tmp_path, **changes)


def test_new_training_data_outdates_training_and_new_test_data_only_the_scores(tmp_path):
    train, test = (shutil.copytree(DEV, tmp_path / name) for name in ("train", "test"))

    def fingerprints():
        variants = {"a": CONFIG | {"train_data_path": str(train)}}
        [job] = load(tmp_path, variants=variants, tests={"t": str(test)}, seeds=1).jobs()
        return job.training_fingerprint, job.fingerprint

    first = fingerprints()
    (train / "chat.txt").touch()
    assert fingerprints() == first
    (test / "chat.txt").write_text("Hi -\n")
    second = fingerprints()
    assert [a == b for a, b in zip(first, second, strict=True)] == [True, False]
    (train / "chat.txt").write_text("Hi -\n")
    assert not set(fingerprints()) & set(second)


def corpus(layout):
    splits = {split: f"ewt/{layout}/{split}" for split in ("train", "dev", "test")}
    return splits | {"out_of_domain": f"masc/{layout}/test"}


@needs_shared
@pytest.mark.parametrize(
    ("name", "paths", "variants"),
    [
        ("spans", corpus("conll2005"), 4),
        ("frames", {"corpus": "framenet"}, 6),
        ("adaptation", corpus("conll2005"), 3),
        ("french_frames", {"corpus": "asfalda"}, 4),
        ("dependencies", corpus("conll2009") | {"unlabelled": "masc/conll2009/unlabelled"}, 4),
    ],
)
def test_the_shipped_experiments_find_their_data(name, paths, variants):
    arguments = {key: str(SHARED / path) for key, path in paths.items()}
    jobs = Experiment.from_file(ROOT / f"experiments/{name}.jsonnet", arguments).jobs()
    assert len({job.training_fingerprint for job in jobs}) == 3 * variants
