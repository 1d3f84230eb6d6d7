from itertools import combinations

import numpy as np
import pytest
from arch.bootstrap import SPA
from scipy.stats import rankdata

from foldhouse.ml.outside import search as searching
from foldhouse.ml.outside.search import overfitting, search


def test_overfitting_equals_the_share_of_logits_at_or_under_zero(monkeypatch):
    monkeypatch.setattr(searching, "PARTS", 8)
    gains = np.random.default_rng(0).normal(np.linspace(0, 0.08, 30), 1, (400, 30))
    parts, logits = np.split(gains, 8), []
    for chosen in combinations(range(8), 4):
        one, other = (
            np.vstack([parts[at] for at in range(8) if (at in chosen) == side]) for side in (True, False)
        )
        place = rankdata(other.mean(0) / other.std(0))[np.argmax(one.mean(0) / one.std(0))] / 31
        logits.append(np.log(place / (1 - place)))
    assert 0 < overfitting(gains) == pytest.approx(np.mean(np.array(logits) <= 0))


@pytest.mark.parametrize("edge", [0, 0.07])
def test_the_search_has_the_p_value_of_archs_spa(edge):
    random = np.random.default_rng(1)
    gains = random.normal(size=(1500, 1)) + random.normal(size=(1500, 40))
    gains[:, 7] += edge
    oracle = SPA(np.zeros(1500), -gains, block_size=1, reps=2000, seed=0)
    oracle.compute()
    assert search(gains, 0).spa_p == pytest.approx(oracle.pvalues["consistent"], abs=0.06)


def test_a_variant_that_never_trades_is_not_the_best_of_losers():
    gains = np.random.default_rng(0).normal(-0.5, 1, (100, 3)) * [0, 1, 1]
    assert search(gains, 0).best != 0
