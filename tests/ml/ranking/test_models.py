from datetime import date

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from scipy.stats import rankdata
from sklearn.linear_model import Ridge as Oracle

from foldhouse.errors import InputError
from foldhouse.features import choose_features
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.ranking.entrants import choose_entrants
from foldhouse.ml.ranking.models import Composite, Options, Ridge, rank_correlations
from foldhouse.ml.ranking.panel import Panel, yearly_folds
from foldhouse.ml.ranking.ranks import SCALE, centred_ranks
from foldhouse.ml.ranking.walk import Fit, walk


def monthly_panel(months=48, stocks=50):
    """The first feature is rewarded, the second punished, and the third is noise."""
    random = np.random.default_rng(0)
    day = np.timedelta64(1, "D")
    ends = (np.datetime64("2010-02") + np.arange(months + 1) * np.timedelta64(1, "M")).astype(
        "datetime64[D]"
    ) - day
    decided, known = np.repeat(ends[:-1], stocks), np.repeat(ends[1:] + day, stocks)
    draws = random.standard_normal((len(decided), 4)).T
    target = draws[0] - draws[1] + 2 * draws[3]
    return Panel.of(("a", "b", "c"), centred_ranks(draws[:3], decided), target, decided, known)


@given(
    arrays(
        float,
        (3, 12),
        elements=st.sampled_from([np.nan, np.inf, -1.0, -0.0, 0.0, 0.5, 7.0]) | st.floats(width=32),
    ),
    st.integers(0, 12),
    st.sampled_from([np.float32, np.float64]),
)
def test_ranks_equal_scipys_within_each_date_with_the_missing_in_the_middle(values, first, kind):
    ranks = centred_ranks(values.astype(kind), np.arange(12) >= first) / SCALE
    values[np.isinf(values)] = np.nan
    for part in (slice(first), slice(first, None)):
        own = values[:, part]
        if own.size:
            count = np.maximum(np.isfinite(own).sum(axis=1, keepdims=True), 1)
            expected = np.nan_to_num((rankdata(own, axis=1, nan_policy="omit") - 0.5) / count - 0.5)
            np.testing.assert_allclose(ranks[part].T, expected, atol=1 / SCALE)


def test_a_year_trains_on_no_outcome_that_ends_after_its_first_decision():
    panel = monthly_panel()
    folds = yearly_folds(panel.decided, panel.known, 2, None, refits=True)
    spans = [
        [str(panel.decided[row]) for row in (fold.train[-1], fold.test[0], fold.test[-1])] for fold in folds
    ]
    assert spans == [["2011-11-30", "2012-01-31", "2012-12-31"], ["2012-11-30", "2013-01-31", "2013-12-31"]]
    [once] = yearly_folds(panel.decided, panel.known, 2, date(2011, 6, 15), refits=False)
    assert [str(day) for day in panel.decided[once.test[[0, -1]]]] == ["2011-06-30", "2013-12-31"]


def test_ridge_equals_scikit_learn_on_both_parts_of_its_window(monkeypatch):
    monkeypatch.setattr(Ridge, "PENALTIES", (0.1,))
    panel = monthly_panel()
    x, y = (np.concatenate([getattr(part, name) for part in panel.earlier_and_later()]) for name in "xy")
    oracle = Oracle(0.1 * len(y) / 12, fit_intercept=False).fit(x / SCALE, y)
    np.testing.assert_allclose(
        Ridge().fit(panel).predict(panel.x), oracle.predict(panel.x / SCALE), atol=1e-6
    )


def test_the_composite_keeps_a_papers_sign_and_learns_any_other():
    panel = monthly_panel()
    assert np.sign(Composite({"a": False, "b": False, "c": True}).fit(panel).weights).tolist() == [1, -1, 1]
    assert np.sign(Composite({"a": True, "b": True, "c": True}).fit(panel).weights).tolist() == [1, 1, 1]
    assert rank_correlations(panel)["b"] == pytest.approx(np.corrcoef(panel.x[:, 1], panel.y)[0, 1], abs=1e-3)


def test_a_linear_models_reasons_sum_to_its_score_and_a_new_date_refits_only_the_last_fold(
    tmp_path, monkeypatch
):
    entrants, fitted, run = choose_entrants(["ridge"], Options(0, "quick"), ())[1:], [], Fit.run
    monkeypatch.setattr(Fit, "run", lambda job: fitted.append(job.fold.fold_id) or run(job))
    for months in (47, 48):
        panel = monthly_panel(months)
        folds = yearly_folds(panel.decided, panel.known, 1, None, refits=True)
        scores = walk(panel, folds, entrants, FanOut(FoldCache(tmp_path)))["ridge"]
    assert fitted == [0, 1, 2, 2]
    np.testing.assert_allclose(scores.contributions.sum(axis=1), scores.values[-50:], atol=1e-12)


def test_features_are_chosen_by_set_and_column_and_dropped_with_a_minus():
    sets = {"one": ["a", "b"], "two": ["c", "D"]}
    assert choose_features(["two", "A", "-d"], sets) == ["c", "a"]
    assert choose_features(["-a"], sets, ["one"]) == ["b"]
    with pytest.raises(InputError, match="leaves no feature"):
        choose_features(["a", "-one"], sets)
