"""How much domain a model's frozen features still hold."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import RidgeClassifierCV
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

_FOLDS = 5


class Probed(NamedTuple):
    accuracy: float
    """The mean over domains, so that a large one does not decide it."""
    chance: float


def probe(features: np.ndarray, domains: Sequence[str]) -> Probed | None:
    """A new linear classifier, cross-validated. `None` without two domains of enough sentences.

    The adversary's own accuracy cannot show this: features may fool it and still tell the domain.
    """
    large = {domain for domain, size in Counter(domains).items() if size >= _FOLDS}
    if len(large) < 2:
        return None
    rows = [n for n, domain in enumerate(domains) if domain in large]
    ridge = RidgeClassifierCV(np.logspace(0, 4, 5), class_weight="balanced")
    scores = cross_val_score(
        make_pipeline(StandardScaler(), ridge),
        features[rows],
        [domains[n] for n in rows],
        scoring="balanced_accuracy",
        cv=StratifiedKFold(_FOLDS, shuffle=True, random_state=0),
    )
    return Probed(float(scores.mean()), 1 / len(large))
