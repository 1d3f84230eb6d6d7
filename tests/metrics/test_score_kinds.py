"""Searches and volatilities, scored on two simulated stocks: WALK has no signal, and EDGE a planted one."""

import shutil
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import statsmodels.api as sm
from scipy import stats

from benchmarks.common.variants import moving_average_rules
from foldhouse.errors import InputError
from foldhouse.flows.score import score
from foldhouse.ml.simulation import Market, simulate_bars, simulate_path
from foldhouse.reports.reader import reading
from foldhouse.reports.run_report import write_run_report
from foldhouse.warehouse import store
from foldhouse.warehouse.calendars import NEW_YORK, sessions_of
from foldhouse.warehouse.ingest.bars.landing import land_bars
from foldhouse.workspace import Workspace

DAYS = 1800
SESSIONS = sessions_of(NEW_YORK, date(2012, 1, 1), date(2020, 1, 1)).days
DATES = pd.DatetimeIndex(SESSIONS[np.datetime64("2012-01-01") < SESSIONS][:DAYS], name="made")
MARKETS = {"WALK": Market(), "EDGE": Market(strength=0.14, spell=20)}
BARS = {name: simulate_bars(market, DAYS, np.random.default_rng(1)) for name, market in MARKETS.items()}
PATHS = {name: simulate_path(market, DAYS, np.random.default_rng(1)) for name, market in MARKETS.items()}


@pytest.fixture(scope="module")
def workspace(draft, tmp_path_factory):
    workspace = Workspace.at(tmp_path_factory.mktemp("kinds"))
    shutil.copy(draft.workspace.database, workspace.database)
    workspace.settings_file.write_text("[reports]\ndraw = false\n")
    with store.writing(workspace) as loading:
        for name, bars in BARS.items():
            rows = {
                "ticker": [name] * DAYS,
                "date": pa.array(DATES.date),
                "open": bars.open,
                "close": bars.close,
            }
            land_bars(loading, pa.table(rows), source="", simulated=True)
    return workspace


def read(workspace, relation, run_id):
    with store.connect(workspace) as connection:
        return connection.execute(f"from {relation} where run_id = ?", [run_id]).df()


def rules_on(ticker):
    """999 moving-average rules, and one that follows the signal, which only moves EDGE."""
    rules = moving_average_rules(pd.Series(BARS[ticker].close, DATES), 999)
    return rules.assign(planted=PATHS[ticker].signal > 0)


@pytest.fixture(scope="module")
def planted(workspace):
    return score(workspace, rules_on("EDGE"), ticker="EDGE", kind="position")


def test_the_best_of_a_thousand_rules_on_a_random_walk_has_no_skill(foldhouse, workspace, tmp_path):
    rules_on("WALK").to_parquet(tmp_path / "WALK.parquet")
    said = foldhouse(
        "score", tmp_path / "WALK.parquet", "--kind", "position", "--test-start", "2014-01-01"
    ).out
    assert (
        "No evidence of skill" in said and "The best of 1,000 variants" in said and "does not survive" in said
    )
    assert "from 2014-01-03" in said


def test_a_planted_rule_survives_the_search_and_all_its_rivals_count_as_trials(workspace, planted):
    [answer] = read(workspace, "metrics.search_verdicts", planted).itertuples()
    assert (answer.model, answer.money, answer.variants) == ("planted", "skill", 1000)
    assert answer.overfitting < 0.2
    parts = read(workspace, "metrics.significance", planted).query("model == 'planted'").set_index("question")
    assert (parts.verdict["money"], parts.p_holm["money"]) == ("skill", pytest.approx(answer.money_p_holm))
    assert parts.p_holm["direction"] == pytest.approx(min(1, 1000 * parts.p["direction"]))
    assert read(workspace, "metrics.trial_counts", planted).run_trials.tolist() == [1000]
    with reading(workspace, planted) as reader:
        page = write_run_report(workspace, reader, 0).read_text()
    assert "It survives the search" in page and "The twenty best" in page


def test_the_deflated_sharpe_ratio_is_that_of_its_paper(workspace, planted):
    gains = read(workspace, "metrics.search_gains", planted).gain
    ratio, euler = gains.mean() / gains.std(), np.euler_gamma
    luck = (1 - euler) * stats.norm.ppf(1 - 1 / 1000) + euler * stats.norm.ppf(1 - 1 / (1000 * np.e))
    spread = np.sqrt(1 - gains.skew() * ratio + (gains.kurt() + 2) / 4 * ratio**2)
    expected = stats.norm.cdf((ratio * np.sqrt(len(gains) - 1) - luck) / spread)
    assert read(workspace, "metrics.search_verdicts", planted).deflated_sharpe.item() == pytest.approx(
        expected, abs=1e-4
    )


def test_a_search_over_tickers_and_overlapping_periods_ranks_by_the_gains_that_the_views_find(workspace):
    noise = np.random.default_rng(0).normal(size=(2 * DAYS, 12))
    signals = pd.DataFrame(noise, pd.MultiIndex.from_product([MARKETS, DATES], names=["ticker", "made"]))
    run = score(workspace, signals.add_prefix("v").iloc[700:], kind="signal", horizon=5)
    [answer] = read(workspace, "metrics.search_verdicts", run).itertuples()
    best = read(workspace, "results.variants", run).set_index("model").loc[answer.model]
    assert read(workspace, "metrics.search_gains", run).gain.mean() == pytest.approx(best.mean_gain, rel=1e-9)
    assert (answer.ticker, answer.skills) == ("all tickers", 0)
    assert read(workspace, "metrics.verdicts", run).query("not is_baseline").model.nunique() == 12


RETURNS = pd.Series(PATHS["WALK"].returns, DATES)
TRUE = pd.Series(PATHS["WALK"].volatility, DATES).shift(-1)


def test_qlike_and_its_test_equal_an_oracle_and_only_news_beats_the_baselines(workspace):
    hint = 0.4 * stats.norm.ppf((RETURNS.shift(-1) / TRUE).abs().rank() / DAYS)
    hint += np.random.default_rng(0).normal(0, 0.9, DAYS)
    guesses = {"true": TRUE, "stale": RETURNS.rolling(5).std(), "informed": TRUE * np.exp(0.25 * hint)}
    annual = np.sqrt(252) * pd.DataFrame(guesses)
    with pytest.raises(InputError, match="It looks like --units annual"):
        score(workspace, annual, ticker="WALK", kind="volatility")
    run = score(workspace, annual, ticker="WALK", kind="volatility", units="annual")
    made = read(workspace, "results.volatility_forecasts", run).pivot(index="feature_date", columns="model")[
        "forecast"
    ]
    assert made["true"].to_numpy() == pytest.approx(TRUE[made.index] ** 2)
    # Patton's form, which differs from the views' by a term that is the same for every model.
    ratios = made.rdiv(RETURNS.shift(-1)[made.index] ** 2, axis=0)
    losses = ratios - np.log(ratios) - 1
    scores = read(workspace, "metrics.volatility_scores", run).set_index("model").gain_over_mean
    assert scores.to_dict() == pytest.approx(
        (losses.historical_mean.mean() - losses.mean()).to_dict(), abs=1e-9
    )
    parts = read(workspace, "metrics.volatility_significance", run).set_index("model")
    gains = losses[losses.drop(columns=list(guesses)).mean().idxmin()] - losses["stale"]
    kernel = {"maxlags": 21, "kernel": "uniform", "use_correction": True}
    oracle = sm.OLS(gains, np.ones(len(gains))).fit(cov_type="HAC", cov_kwds=kernel).tvalues.item()
    assert parts.main_statistic["stale"] == pytest.approx(max(oracle, gains.mean() / gains.sem()), rel=1e-6)
    assert parts.verdict.dropna().to_dict() == {"informed": "skill", "true": "no evidence", "stale": "worse"}
    assert not parts.leaky.any()


def test_a_volatility_that_is_dated_a_day_early_gets_no_verdict(workspace):
    saw = RETURNS.rolling(20).std().shift(-1).rename("y_pred")
    run = score(workspace, saw, ticker="WALK", kind="volatility")
    assert read(workspace, "metrics.volatility_headlines", run).headline.str.contains("saw the future").all()
