"""scikit-learn is the oracle."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV, RidgeCV
from sklearn.model_selection import TimeSeriesSplit
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from foldhouse.ml.core.sample import Sample
from foldhouse.ml.daily.models.linear import Logistic, Ridge
from foldhouse.ml.daily.models.penalty_paths import logistic_path

PENALTIES, CS = np.logspace(-3, 6, 10), np.logspace(-4, 4, 9)
EXACT = {"solver": "newton-cholesky", "tol": 1e-12, "max_iter": 1000}


def awkward(signal, horizon=1, rows=600, seed=0):
    """Heavy tails, unlike units, a constant column and one that is the difference of two others."""
    random = np.random.default_rng(seed)
    x = random.standard_t(3, (rows + 100, 10))
    y = 0.01 * (signal * x[:, 0] + random.standard_normal(len(x)))
    x[:, 7], x[:, 8], x[:, 9] = 0.1, x[:, 1] - x[:, 2], 1e6 + 1e3 * x[:, 9]
    train = Sample(x, np.arange(rows), y[:rows], y, y, horizon)
    return train, replace(train, rows=np.arange(rows, len(x)), y=np.empty(0))


@pytest.mark.parametrize("level", [0, 0.1])
def test_a_column_that_varies_only_by_rounding_in_training_moves_no_forecast(level):
    train, test = awkward(0.1)
    train.history[:600, 7] = level + 1e-15 * np.random.default_rng(1).standard_normal(600)
    train.history[600:, 7] = 0.5
    assert np.abs(Ridge().fit(train).predict(test)).max() < 0.05


def purged(horizon):
    return TimeSeriesSplit(5, gap=horizon - 1)


@pytest.mark.parametrize("horizon", [1, 5])
@pytest.mark.parametrize("signal", [0, 0.1, 1, 30])
def test_ridge_equals_leave_one_out_or_on_overlapping_targets_a_search_on_purged_splits(signal, horizon):
    train, test = awkward(signal, horizon)
    search = {"cv": purged(horizon), "scoring": "neg_mean_squared_error"} if horizon > 1 else {}
    oracle = make_pipeline(StandardScaler(), RidgeCV(PENALTIES, **search)).fit(train.x, train.y)
    model = Ridge().fit(train)
    assert model.predict(test) == pytest.approx(oracle.predict(test.x), abs=1e-10)
    assert model.weights == pytest.approx(oracle[1].coef_ / oracle[0].scale_, abs=1e-8)


@pytest.mark.parametrize("horizon", [1, 5])
@pytest.mark.parametrize("signal", [0, 0.1, 1, 30])
def test_logistic_equals_a_search_on_purged_splits(signal, horizon):
    train, test = awkward(signal, horizon)
    search = LogisticRegressionCV(
        alphas=1 / CS,
        cv=purged(horizon),
        l1_ratios=(0,),
        scoring="neg_log_loss",
        **EXACT,
    )
    oracle = make_pipeline(StandardScaler(), search).fit(train.x, train.y > 0)
    assert Logistic().fit(train).probability(test) == pytest.approx(
        oracle.predict_proba(test.x)[:, 1], abs=1e-5
    )


def test_logistic_takes_the_strongest_penalty_when_no_split_holds_both_signs():
    train, test = awkward(0)
    train = replace(train, y=np.where(train.rows < 570, -0.01, 0.01))
    oracle = make_pipeline(StandardScaler(), LogisticRegression(alpha=1 / CS[0], **EXACT)).fit(
        train.x, train.y > 0
    )
    assert Logistic().fit(train).probability(test) == pytest.approx(
        oracle.predict_proba(test.x)[:, 1], abs=1e-5
    )


@settings(max_examples=60)
@given(
    st.integers(4, 200),
    st.integers(0, 40),
    st.sampled_from([0, 1, 1000]),
    st.floats(-3, 3),
    st.integers(0, 99),
)
def test_the_logistic_path_ends_at_the_minimum_even_on_few_lopsided_or_separable_rows(
    rows, width, signal, shift, seed
):
    random = np.random.default_rng(seed)
    design = np.column_stack([random.standard_t(2, (rows, width)), np.ones(rows)])
    signs = np.sign(signal * design[:, 0] + shift + random.standard_normal(rows))
    signs[:2] = -1, 1
    for c, found in zip(CS, logistic_path(design, signs, 1 / CS), strict=True):
        wrong = np.exp(-np.logaddexp(0, signs * (design @ found)))
        pull = np.append(found[:-1] / c, 0)
        assert pull == pytest.approx((signs * wrong) @ design, abs=1e-4 * np.linalg.norm(design))
