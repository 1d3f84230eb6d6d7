from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import rankdata
from sklearn.decomposition import PCA

from foldhouse.expectations.training import check_forecasts_ignore_future
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.revenue.classifiers import GROWTH_FEATURE, Preparation, Ranker
from foldhouse.ml.revenue.cohorts import Cohorts, by_cohort
from foldhouse.ml.revenue.drift import QUANTILES, drift
from foldhouse.ml.revenue.ranking import CohortJob, rank
from foldhouse.ml.revenue.study import entrants, probe_of, walk
from foldhouse.settings.revenue import RevenueSettings

FEATURES = [GROWTH_FEATURE, "firm_signal", "firm_noise"]
SMALL = RevenueSettings(seeds=2, rounds=10, history_draws=1, train_cohorts=2)


@pytest.fixture(scope="module")
def rows():
    random = np.random.default_rng(0)
    rows = pd.MultiIndex.from_product([range(2018, 2022), range(80)], names=["cohort", "cik"]).to_frame(
        index=False
    )
    rows[FEATURES] = random.normal(size=(len(rows), 3))
    is_late = rows["cik"] % 10 == 0
    return rows.assign(
        outperform=rows["firm_signal"] + random.normal(0, 0.5, len(rows)) > 0,
        decision_date=pd.to_datetime(rows["cohort"].astype(str) + "-04-30"),
        known_on=pd.to_datetime((rows["cohort"] + 1 + is_late).astype(str) + "-04-30"),
    )


@pytest.fixture(scope="module")
def cohorts(rows):
    return Cohorts.of(rows, FEATURES)


def test_no_label_is_trained_on_before_its_known_on():
    cohort = np.array([2018, 2018, 2018, 2019, 2020])
    decided = np.array(["2018-04-30"] * 3 + ["2019-04-30", "2020-04-30"], "datetime64[D]")
    known = np.array(["2019-04-30", "2020-04-30", "NaT", "2020-04-30", "NaT"], "datetime64[D]")
    folds = by_cohort(cohort, decided, known, train_cohorts=1)
    assert [(f.fold_id, f.train.tolist(), f.test.tolist(), f.purged) for f in folds] == [
        (2019, [0], [3], 1),
        (2020, [0, 1, 3], [4], 0),
    ]
    assert [fold.fold_id for fold in by_cohort(cohort, decided, known, train_cohorts=2)] == [2020]


def test_filling_and_clipping_are_learned_on_training_rows_alone():
    train = np.column_stack([np.arange(101.0), np.ones(101), np.full(101, np.nan)])
    test = np.array([[np.nan, 5, 5], [1000, 5, 5], [-1000, 5, 5]])
    assert Preparation(train).apply(test).tolist() == [[50], [99], [1]]


def test_the_score_is_the_mean_percentile_rank_of_the_seeds(cohorts):
    [fold, _] = cohorts.folds(2)
    both, *each = (
        rank(CohortJob.of(cohorts, fold, Ranker("ensemble", seeds, 10))) for seeds in [(1, 2), (1,), (2,)]
    )
    assert not np.array_equal(each[0].score, each[1].score)
    assert both.score == pytest.approx(np.mean([rankdata(one.probability) / 80 for one in each], axis=0))
    assert both.probability == pytest.approx(np.mean([one.probability for one in each], axis=0))


@pytest.mark.parametrize("kind", ["ensemble", "xgboost", "logistic"])
def test_the_first_reason_is_the_feature_with_the_signal(cohorts, kind):
    ranked = rank(CohortJob.of(cohorts, cohorts.folds(2)[1], Ranker(kind, (1,), 30), explained=5))
    assert set(ranked.reasons.rows) == set(np.argsort(-ranked.score, kind="stable")[:5])
    assert (ranked.reasons.columns[::3] == 1).all() and (ranked.reasons.effects[::3] > 0).all()


def test_the_same_rows_in_another_order_give_the_same_scores(rows, cohorts):
    shuffled = Cohorts.of(rows.sample(frac=1, random_state=1), FEATURES)
    one, other = (
        rank(CohortJob.of(c, c.folds(2)[0], Ranker("ensemble", (1,), 10))) for c in (cohorts, shuffled)
    )
    assert np.array_equal(one.probability, other.probability)


def test_a_finished_fold_is_not_fitted_again(cohorts, tmp_path, monkeypatch):
    fitted = []
    monkeypatch.setattr(CohortJob, "run", lambda job: fitted.append(job) or rank(job))
    field, cache = entrants(SMALL), FoldCache(tmp_path)
    first = walk(cohorts, cohorts.folds(2)[:1], field, FanOut(cache))
    second = walk(cohorts, cohorts.folds(2), field, FanOut(cache))
    # The newest cohort has reasons for every firm, so one model fits it again once there is a newer.
    assert len(fitted) - 1 == len(second) == 2 * len(field)
    assert np.array_equal(first["ensemble", 2020].score, second["ensemble", 2020].score)


def test_history_weights_look_back_only_and_skip_what_is_missing(cohorts):
    one_firm = {
        "cik": np.zeros(3, int),
        "cohort": np.array([2018, 2019, 2021]),
        "x": np.array([[8.0], [4], [np.nan]]),
    }
    firm = replace(cohorts, **one_firm)
    assert firm.with_history([0.6, 0.2, 0.1, 0.1, 0]).x.ravel() == pytest.approx([8, 5, 6])
    assert np.array_equal(firm.with_history([1, 0, 0, 0, 0]).x, firm.x, equal_nan=True)


def test_the_probe_passes_honest_training_and_catches_labels_used_early(cohorts):
    def failures(settings):
        probe = probe_of(cohorts, settings)
        checks = check_forecasts_ignore_future(probe.forecasts, probe.cuts, probe.dates)
        return {check.subject for check in checks if check.rows_failed}

    assert failures(SMALL) == set()
    assert {"ensemble", "logistic"} <= failures(SMALL.model_copy(update={"timing": "fiscal_year"}))


def test_drift_is_the_distance_from_the_calm_years_in_the_plane_of_two_components(rows):
    moved = rows.assign(firm_noise=rows["firm_noise"] + 3 * (rows["cohort"] == 2021))
    table = drift(Cohorts.of(moved, FEATURES))
    shapes = moved.groupby("cohort")[FEATURES].quantile(list(QUANTILES)).unstack()
    points = PCA(2).fit_transform((shapes - shapes.mean()) / shapes.std(ddof=0))
    assert table["in_centre"].tolist() == [True, True, False, False]
    assert table["distance"].to_numpy() == pytest.approx(
        np.linalg.norm(points - points[:2].mean(axis=0), axis=1)
    )
