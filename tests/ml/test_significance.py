import numpy as np
import pytest
from arch.bootstrap import MCS, SPA
from scipy import stats

from foldhouse.ml.significance import confidence_set_p, correlated_null, superior_ability_p

rng = np.random.default_rng(0)
NOISE = rng.standard_normal((2000, 20))
LOSSES = 10 + rng.standard_normal((500, 3))


def test_independent_tickers_have_binomial_hits():
    assert correlated_null(NOISE, 0).hits_tail == pytest.approx(
        stats.binom.sf(np.arange(-1, 20), 20, 0.05), abs=0.04
    )


def test_copies_of_one_ticker_hit_together_or_not_at_all():
    null = correlated_null(np.tile(NOISE[:, :1], 20), 0)
    assert null.hits_tail[1] == null.hits_tail[20] == pytest.approx(0.05, abs=0.02)
    assert np.quantile(null.max_t_draws, 0.95) == pytest.approx(1.645, abs=0.15)


def test_the_confidence_set_drops_a_worse_model_and_keeps_twins_together():
    p = confidence_set_p(np.column_stack([LOSSES[:, 0] + 1, LOSSES[:, 1], LOSSES[:, 2], LOSSES[:, 1]]), 0)
    assert p[0] < 0.01 < 0.05 < p[1] == p[3]
    assert p.max() == 1


def test_superior_ability_needs_a_model_that_beats_the_benchmark():
    benchmark = LOSSES[:, 0]
    assert superior_ability_p(benchmark, LOSSES[:, 1:] - [0, 0.5], 0) < 0.01
    assert superior_ability_p(benchmark, LOSSES[:, 1:] + 0.1, 0) > 0.2
    assert superior_ability_p(benchmark, LOSSES[:, :1], 0) is None


@pytest.mark.parametrize(("days", "models", "seed"), [(30, 2, 0), (201, 5, 1), (400, 3, 2), (333, 8, 3)])
def test_both_tests_equal_those_of_arch(days, models, seed):
    random = np.random.default_rng(seed)
    y = 0.01 * random.standard_t(4, (days, 1))
    forecasts = 0.002 * random.random(models) * y + 0.003 * random.random(models) * random.normal(
        size=(days, models)
    )
    forecasts[3:, 0] = 0
    losses, benchmark = (y - forecasts) ** 2, y[:, 0] ** 2
    options = {"reps": 999, "block_size": int(np.ceil(days ** (1 / 3))), "seed": seed}
    mcs, spa = MCS(losses, size=0.05, **options), SPA(benchmark, losses, **options)
    mcs.compute()
    spa.compute()
    assert confidence_set_p(losses, seed) == pytest.approx(mcs.pvalues["Pvalue"].sort_index().to_numpy())
    assert superior_ability_p(benchmark, losses, seed) == pytest.approx(spa.pvalues["consistent"])
