"""--features and --try, in the daily and the ranking study, on simulated markets with planted columns."""

import shutil
from datetime import date

import numpy as np
import pytest
import statsmodels.api as sm
from scipy.stats import spearmanr, ttest_rel

from benchmarks.accuracy import added_value as battery
from benchmarks.common.markets import land, random_bars
from foldhouse.errors import GateError, InputError
from foldhouse.flows.load import load_table
from foldhouse.flows.studies import run_study
from foldhouse.flows.studies.ranking.demo import load_market
from foldhouse.flows.studies.rerun import repeat_run
from foldhouse.ml.ranking.simulation import StockMarket
from foldhouse.reports.reader import reading
from foldhouse.reports.verdict import verdict_of
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.results.runs import stored_run
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

DAILY = {"models": ["historical_mean", "ridge"], "train_rows": 500, "jobs": 1}
RANKING = {"models": ["ridge"], "train_years": 2, "jobs": 1}
NAMED_MODEL = """
class Named:
    def fit(self, X, y, feature_names):
        assert feature_names == ["rsi_14", "tips.hint"] and X.shape[1] == 2

    def predict(self, X):
        return X[:, 1] / 1000
"""


def frame(workspace, sql, *parameters):
    with connect(workspace) as connection:
        return connection.execute(sql, list(parameters)).df()


def plant(workspace, name, ahead, lag=0, **correlations):
    """A table whose columns have these correlations with the return over the next `ahead` days."""
    rows = frame(workspace, "select ticker, date, close from raw.daily_bars order by all")
    closes = rows.pop("close")
    coming = np.log(closes.groupby(rows.ticker).shift(-ahead) / closes)
    random = np.random.default_rng(1)
    for column, r in correlations.items():
        rows[column] = r * coming / coming.std() + np.sqrt(1 - r**2) * random.standard_normal(len(rows))
    rows.to_parquet(workspace.root / f"{name}.parquet")
    load_table(workspace, name, [workspace.root / f"{name}.parquet"], lag=lag)


def opening(workspace, run_id):
    with reading(workspace, run_id) as reader:
        return verdict_of(reader)


@pytest.fixture(scope="module")
def tried_daily(tmp_path_factory):
    workspace = Workspace.at(tmp_path_factory.mktemp("try_daily"))
    land(workspace, random_bars(["A", "B", "C"], days=1800))
    plant(workspace, "tips", 1, hint=0.1, noise=0)
    return workspace, run_study(workspace, DailySettings(try_features=["tips.hint"], **DAILY))


@pytest.fixture(scope="module")
def tried_ranking(tmp_path_factory):
    workspace = Workspace.at(tmp_path_factory.mktemp("try_ranking"))
    load_market(workspace, StockMarket(60, drift=0), date(2012, 1, 1), date(2018, 12, 31))
    plant(workspace, "tips", 21, hint=0.17)
    return workspace, run_study(workspace, RankingSettings(try_features=["tips"], **RANKING))


@pytest.fixture
def daily(tried_daily, workspace):
    shutil.copytree(tried_daily[0].root, workspace.root)
    return workspace


@pytest.fixture
def ranking(tried_ranking, workspace):
    shutil.copytree(tried_ranking[0].root, workspace.root)
    return workspace


def test_a_planted_column_adds_to_a_daily_model_by_the_textbook_statistics(tried_daily):
    workspace, run_id = tried_daily
    [answer] = frame(workspace, "from metrics.added_value").itertuples()
    assert (answer.run_id, answer.model, answer.verdict) == (run_id, "ridge", "skill")

    query = "from results.predictions where run_id = ? and model = 'ridge' order by ticker, target_date"
    rows, plain = (frame(workspace, query, run) for run in (run_id, answer.without_run_id))
    assert rows.fold_id.equals(plain.fold_id) and rows.target_date.equals(plain.target_date)
    surprise, shift = rows.y_true - rows.benchmark, rows.y_pred - plain.y_pred
    variance = (surprise**2).groupby(rows.ticker).transform("mean")
    errors = [((rows.y_true - each.y_pred) ** 2 / variance).mean() for each in (rows, plain)]
    assert [answer.with_score, answer.without_score] == pytest.approx(1 - np.array(errors))
    covariance, clark_west = (
        (terms / variance).groupby(rows.target_date).mean().to_numpy()
        for terms in (
            surprise * shift,
            (rows.y_true - plain.y_pred) ** 2 - (rows.y_true - rows.y_pred) ** 2 + shift**2,
        )
    )
    tested = covariance, np.sort(covariance)[:-1], clark_west
    assert answer.statistic == pytest.approx(min(sm.OLS(t, np.ones(len(t))).fit().tvalues[0] for t in tested))


def test_a_planted_column_adds_to_a_ranking_by_a_paired_test_of_rank_ics(tried_ranking):
    workspace, run_id = tried_ranking
    [answer] = frame(workspace, "from metrics.added_value where model = 'ridge'").itertuples()
    query = """
        select decision_date, score, outcome from results.ranking_scores
        join results.ranking_outcomes using (run_id, decision_date, ticker)
        where run_id = ? and model = 'ridge' and is_ranked and outcome is not null
    """
    tried, plain = (
        np.array(
            [
                spearmanr(day.score, day.outcome)[0]
                for _, day in frame(workspace, query, run).groupby("decision_date")
            ]
        )
        for run in (run_id, answer.without_run_id)
    )
    others = np.argsort(tried - plain)[:-1]
    assert answer.verdict == "skill"
    assert [answer.with_score, answer.without_score] == pytest.approx([tried.mean(), plain.mean()], abs=1e-6)
    expected = min(ttest_rel(tried, plain)[0], ttest_rel(tried[others], plain[others])[0])
    assert answer.statistic == pytest.approx(expected, abs=1e-4)
    assert opening(workspace, run_id).headline.startswith("Evidence that tips adds to")


def test_a_useless_column_gets_no_evidence_first_of_all_and_counts_as_a_trial(
    daily, foldhouse, query, monkeypatch
):
    monkeypatch.setenv("FOLDHOUSE_REPORTS__DRAW", "true")
    monkeypatch.setenv("FOLDHOUSE_REPORTS__TICKER_PAGES", "0")
    outcome = foldhouse(
        "run", "daily", "--try", "tips.noise", "--models", "ridge", "--set", "train_rows=500", "--jobs", 1
    )
    assert outcome.out.strip().startswith(
        "Does tips.noise add anything?\nNo evidence that tips.noise adds anything"
    )
    assert query("select workspace_trials_so_far from metrics.added_value order by run_id") == [(1,), (2,)]
    # With every column, without the one, and without the other.
    assert query("select max(n_trials) from metrics.trials") == [(3,)]
    [(run_id,)] = query("select max(run_id) from results.runs")
    page = (daily.reports / run_id / "index.html").read_text()
    assert page.index("No evidence that tips.noise") < page.index("What did it add?") < page.index("ridge</t")


def test_the_run_without_can_be_repeated_and_never_saw_the_column(tried_daily):
    workspace, _ = tried_daily
    [without] = frame(workspace, "select without_run_id from metrics.added_value").without_run_id
    with connect(workspace) as connection:
        run = stored_run(connection, without)
    assert repeat_run(workspace, run, jobs=1).matched
    seen = set(frame(workspace, "from results.feature_importances where run_id = ?", without).feature)
    assert "tips.noise" in seen and "tips.hint" not in seen


def test_models_see_only_the_chosen_features_and_a_users_model_gets_their_names(daily, tmp_path, query):
    (tmp_path / "named.py").write_text(NAMED_MODEL)
    chosen = {"features": ["RSI_14", "tips", "-tips.noise"], "models": ["ar1", f"{tmp_path}/named.py:Named"]}
    run_id = run_study(daily, DailySettings(**DAILY | chosen))
    assert query(
        "select direction from metrics.verdicts where run_id = ? and model = 'Named' and ticker = 'A'", run_id
    )
    # The baseline still reads the returns.
    assert query("select stddev(y_pred) > 1e-5 from results.predictions where model = 'ar1'") == [(True,)]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"try_features": ["tips.hnt"]}, "Did you mean tips.hint"),
        ({"try_features": ["tips"], "features": ["tips.hint"]}, "would have no feature"),
        ({"try_features": ["tips"], "models": ["baselines"]}, "Baselines use no feature"),
    ],
)
def test_a_trial_that_cannot_be_made_is_refused(daily, settings, cause):
    with pytest.raises(InputError, match=cause):
        run_study(daily, DailySettings(**DAILY | settings))


def test_a_column_that_knows_too_much_is_flagged_and_one_that_tells_all_stops_the_run(daily):
    plant(daily, "early", 1, x=0.25)
    run_id = run_study(daily, DailySettings(try_features=["early"], **DAILY))
    verdict = opening(daily, run_id)
    assert "too good to be true" in verdict.headline
    assert [doubt[:25] for doubt in verdict.doubts if "knows too much" in doubt] == [
        "`early.x` knows too much:"
    ]
    plant(daily, "plain", 1, x=1)
    with pytest.raises(GateError, match=r"`plain.x` \(table plain\).*longer --lag"):
        run_study(daily, DailySettings(features=["-early"], **DAILY))
    flagged = (
        "select subject from quality.checks where run_id > ? and check_name = 'foresight' and not passed"
    )
    assert frame(daily, flagged, run_id).subject.tolist() == ["plain.x"]


@pytest.mark.parametrize("study", ["daily", "ranking"])
def test_a_row_is_invisible_to_the_models_before_its_known_at(study, request):
    """Each row holds its own known_at, as a number, and has its date a month before."""
    workspace = request.getfixturevalue(study)
    rows = frame(
        workspace,
        "select ticker, date - 30 as date, known_at + interval 1 second as known_at from raw.daily_bars",
    )
    rows.assign(day=rows.known_at.dt.tz_convert(None).to_numpy("datetime64[D]").astype(int)).to_parquet(
        workspace.root / "t.pq"
    )
    load_table(workspace, "t", [workspace.root / "t.pq"])
    run_id = run_study(
        workspace, DailySettings(**DAILY) if study == "daily" else RankingSettings(signals=["t.day"])
    )
    with connect(workspace) as connection:
        seen = FrozenRows(workspace.frozen_rows(stored_run(connection, run_id).data_fingerprint)).table(
            "features"
        )
    age = (seen.feature_date.to_numpy("datetime64[D]").astype(int) - seen["t.day"]).dropna()
    assert len(age) > 0.95 * len(seen) and age.min() == 1 and age.median() == 1


def test_a_python_feature_is_ranked_by_and_gated_in_the_ranking_study(ranking, query):
    file = ranking.features / "trend.py"
    file.write_text("def features(bars):\n    return bars.groupby('ticker').close.pct_change(10)")
    run_id = run_study(ranking, RankingSettings(signals=["trend"]))
    assert query("select model from metrics.ranking_summary where run_id = ?", run_id) == [("trend",)]
    file.write_text("def features(bars):\n    return bars.groupby('ticker').close.pct_change(-10)")
    with pytest.raises(GateError, match=r"`trend` \(features/trend.py\) uses future data"):
        run_study(ranking, RankingSettings(signals=["trend"]))


def test_useless_columns_seldom_get_skill(workspace):
    counts = battery.verdicts(workspace, *battery.daily(workspace, "ridge", 1, tickers=4, days=1600), 20, 0)
    assert counts.total() == 20
    assert sum(count for (_, verdict), count in counts.items() if verdict == "skill") <= 1
