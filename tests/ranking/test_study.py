"""The ranking study from bars to scores, on a simulated market."""

import re

import numpy as np
import pandas as pd
import pytest

from benchmarks.cluster import dask_cluster
from benchmarks.common.markets import land, random_bars
from foldhouse.errors import GateError
from foldhouse.expectations.check import count_failures
from foldhouse.expectations.suite import suites_of
from foldhouse.features import ALPHA158, CLASSIC
from foldhouse.flows.studies import run_afresh
from foldhouse.flows.studies.ranking.study import Ranking
from foldhouse.ml.core import folds
from foldhouse.ml.ranking import panel
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build.ranking import build_ranked_rows, build_sets
from foldhouse.warehouse.store import connect, open_database, writing
from tests.ranking import in_pandas
from tests.ranking.conftest import HALT, SETTINGS, load

SCORES = (
    "select model, decision_date, ticker, score from results.ranking_scores where run_id = ? order by all"
)


def frame(workspace, sql, *parameters):
    with connect(workspace) as connection:
        return connection.execute(sql, list(parameters)).df()


def wide(stock_market, column="close"):
    return stock_market[0].pivot(index="date", columns="ticker", values=column)


def cells(table, dates, tickers):
    return table.to_numpy()[table.index.get_indexer(dates), table.columns.get_indexer(tickers)]


def membership(stock_market):
    close, spells = wide(stock_market), stock_market[1].set_index("ticker")
    spells, days = spells.reindex(close.columns), close.index.to_numpy()[:, None]
    return close.notna() & (days >= spells["start"].to_numpy()) & ~(days > spells["end"].to_numpy())


def test_members_with_a_bar_are_ranked_on_each_months_last_trading_day(studied, stock_market):
    is_member = membership(stock_market)
    month_ends = is_member.groupby(is_member.index.to_period("M")).tail(1).stack()
    ranked = frame(studied, "select feature_date, ticker from staging.ranked_stocks")
    assert set(ranked.itertuples(index=False, name=None)) == set(month_ends[month_ends].index)


def test_an_outcome_runs_from_a_day_after_one_decision_to_a_day_after_the_next(studied, stock_market):
    close, spells = wide(stock_market), stock_market[1].set_index("ticker")
    is_decision = close.index.month != np.roll(close.index.month, -1)
    entries = close.ffill().shift(-1)[is_decision]
    expected = entries.shift(-1) / entries
    for ticker, end in spells["end"].dropna().items():
        expected.loc[expected.index[expected.index < end][-1], ticker] *= 0.7
    found = frame(studied, "from results.ranking_outcomes where outcome is not null")
    np.testing.assert_allclose(1 + found["outcome"], cells(expected, found["decision_date"], found["ticker"]))
    assert set(found.loc[found["vanished"], "delisting_return"]) == {-0.3}


def test_a_halted_stock_is_not_ranked_and_its_holder_gets_the_move_across_the_halt(studied, stock_market):
    rows = frame(
        studied, "from results.ranking_outcomes where ticker = 'SIM001' and obstacle is not null order by 2"
    )
    assert rows[["is_ranked", "obstacle"]].to_numpy().tolist() == [[False, "halt"]] * 2
    close = wide(stock_market)["SIM001"].dropna()
    assert rows["outcome"].tolist() == pytest.approx([0, close["2016-08-01"] / close[: HALT[0]].iloc[-1] - 1])


def test_the_target_is_the_outcome_less_the_median_of_the_other_stocks_of_a_large_sector(studied):
    rows = frame(studied, "from targets.ranking join staging.ranked_stocks using (ticker, feature_date)")
    used_sectors = set()
    for _, day in list(rows.groupby("feature_date"))[::10]:
        for row in day.itertuples():
            others = day.drop(row.Index)
            peers = others[others["sector"] == row.sector]
            used_sectors.add(len(peers) >= 10)
            assert row.y == pytest.approx(
                row.outcome - (peers if len(peers) >= 10 else others)["outcome"].median()
            )
    assert used_sectors == {True, False}


def test_classic_features_equal_pandas(studied, stock_market):
    close, sectors = wide(stock_market), stock_market[1].set_index("ticker")["sector"]
    sectors = sectors.reindex(close.columns).fillna("")
    expected = in_pandas.classic(close, wide(stock_market, "volume"), membership(stock_market), sectors)
    # pandas counts days and not bars, so these rows are of stocks with no gap, a year after a peer's halt.
    found = frame(studied, "from features.ranking_classic where feature_date > '2017-08-01'")
    found = found[found["ticker"].isin(close.columns[close.notna().all()])]
    assert list(found.columns[2:]) == list(CLASSIC)
    for name in CLASSIC:
        values = cells(expected[name], found["feature_date"], found["ticker"])
        assert np.isfinite(values).mean() > 0.8
        np.testing.assert_allclose(found[name], values, rtol=1e-6, err_msg=name)


def test_alpha158_equals_its_definitions_where_prices_tie(workspace):
    bars = random_bars([f"S{n}" for n in range(20)], days=130).round(
        {"high": 0, "low": 0, "open": 1, "close": 1}
    )
    land(workspace, bars.assign(high=bars["high"] + 1, low=bars["low"] - 1))
    with writing(workspace) as draft:
        build_ranked_rows(draft, RankingSettings(rebalance="daily"))
        build_sets(draft, ALPHA158)
    expected = in_pandas.alpha158(
        frame(workspace, "from staging.daily_bars where ticker = 'S3' order by date")
    )
    found = frame(workspace, "from features.ranking_alpha158 where ticker = 'S3' order by feature_date")
    assert list(found.columns[2:]) == list(ALPHA158) and len(ALPHA158) == 158
    for name in ALPHA158:
        np.testing.assert_allclose(found[name][60:], expected[name], rtol=1e-5, atol=1e-5, err_msg=name)


def test_every_model_finds_the_planted_factor_and_gives_it_as_a_reason(studied):
    summary = frame(studied, "from metrics.ranking_summary").set_index("model")
    assert set(summary.index) == {"composite", "ridge", "boosted", "mlp", "ensemble", "momentum_12_1"}
    assert (summary["rank_ic_t"].drop("composite") > 1.645).all() and summary["n_dates"].nunique() == 1
    reasons = frame(
        studied, "from results.ranking_reasons where model = 'ridge' and feature = 'momentum_12_1'"
    )
    assert len(reasons) > 5 and reasons["percentile"].corr(reasons["contribution"]) > 0.99
    assert frame(studied, "select simulated, survivor_biased from results.runs").to_numpy().tolist() == [
        [True, False]
    ]


def test_removing_every_bar_after_a_date_changes_no_earlier_list(studied, stock_market, workspace):
    bars, members = stock_market
    load(workspace, bars[bars["date"] <= "2017-01-31"], members)
    cut = frame(workspace, SCORES, run_afresh(workspace, SETTINGS))
    whole = frame(studied, SCORES, frame(studied, "select run_id from results.runs")["run_id"][0])
    assert cut["decision_date"].max() == pd.Timestamp("2017-01-31")
    pd.testing.assert_frame_equal(cut, whole[whole["decision_date"] <= "2017-01-31"].reset_index(drop=True))


def test_a_rank_among_stocks_that_join_later_is_stopped_and_one_among_members_passes(ranked, query):
    rank = """
        select ticker, date as feature_date,
            percent_rank() over (partition by date order by close / last_close) as place
        from staging.stock_bars
    """
    (file := ranked.features / "mine.sql").write_text(rank)
    with pytest.raises(GateError, match=r"`place` \(features/mine.sql\).*joined the universe only later"):
        run_afresh(ranked, RankingSettings(signals=["place"]))
    assert query("select check_name from quality.checks where not passed and on_failure = 'stop'") == [
        ("future_members",)
    ]
    file.write_text(rank + "join staging.universe_days using (ticker, date)")
    assert len(frame(ranked, SCORES, run_afresh(ranked, RankingSettings(signals=["place"]))))


@pytest.mark.parametrize(
    ("relation", "honest", "leaky", "finding"),
    [
        ("features.ranking_classic", r"lag\(close, 5\)", "lead(close, 5)", "`reversal_1w` uses future data"),
        (
            "features.ranking_classic",
            r"traded\.dollar_volume\n",
            "bars.close as dollar_volume\n",
            "later splits",
        ),
        ("staging.candidate_bars", "spells.ticker is not null", "spells.end_date is null", "the set of rows"),
        ("targets.ranking", r"held\.exit_date,", "held.entry_date as exit_date,", "The label's"),
    ],
)
def test_a_leak_in_the_models_sql_is_stopped(ranked, relation, honest, leaky, finding):
    with writing(ranked) as draft:
        where = f"where relation = '{relation}'"
        [(sql,)] = draft.connection.sql(f"select compiled_sql from meta.models {where}").fetchall()
        edited = re.sub(honest, leaky, sql)
        assert edited != sql
        draft.connection.execute(f"update meta.models set compiled_sql = ? {where}", [edited])
    with pytest.raises(GateError, match=finding):
        run_afresh(ranked, RankingSettings(signals=["classic"]))


@pytest.mark.parametrize(
    ("check", "fault"),
    [
        ("valid_outcomes", "update targets.ranking set outcome = -1.5 where ticker = 'SIM000'"),
        ("valid_outcomes", "update targets.ranking set known_on = feature_date"),
        ("outcomes_known", "update results.ranking_folds set labels_known_on = test_start + 1"),
        ("valid_rankings", "update results.ranking_scores set score = 'nan' where ticker = 'SIM000'"),
        ("valid_rankings", "update results.ranking_scores set score = null where model = 'ridge'"),
        ("valid_rankings", "delete from results.ranking_scores where ticker = 'SIM000'"),
    ],
)
def test_each_check_of_the_stored_rows_passes_them_and_fails_on_a_fault(ranked, check, fault):
    def failed():
        asked = [{"run_id": run_id, "signals": ["momentum_12_1"]}]
        suites = [c for suite in suites_of(ranked, Ranking.tables) for c in suite.check(connection, run_id)]
        return {
            c.name for c in (*suites, *count_failures(connection, "valid_rankings", asked)) if not c.passed
        }

    with open_database(ranked.database) as connection:
        [(run_id,)] = connection.sql("select run_id from results.runs").fetchall()
        assert not failed()
        connection.execute(fault)
        assert failed() == {check}


def test_a_column_that_holds_the_coming_return_under_an_early_date_is_stopped(
    ranked, foldhouse, query, tmp_path
):
    tips = frame(ranked, "select ticker, feature_date as date, outcome as tip from targets.ranking")
    tips.assign(date=tips["date"] - pd.Timedelta(days=3)).to_csv(tmp_path / "tips.csv", index=False)
    assert foldhouse("load", "table", "tips", tmp_path / "tips.csv", "--lag", "0").status == 0
    with pytest.raises(GateError, match="all but gives away the coming returns"):
        run_afresh(ranked, RankingSettings(signals=["tips.tip"]))
    assert ("rank_correlation",) in query("select check_name from quality.checks where not passed")


def test_a_label_trained_on_before_it_is_known_is_stopped(ranked, monkeypatch):
    def unpurged(decided, known, *arguments, **keywords):
        return folds.split(decided, np.where(np.isnat(known), known, decided), *arguments, **keywords)

    monkeypatch.setattr(panel, "split", unpurged)
    with pytest.raises(GateError, match="ridge uses future data"):
        run_afresh(ranked, RankingSettings(models=["ridge"], train_years=2))


def test_a_users_estimator_ranks_within_sectors_on_dask_as_it_does_here(ranked, foldhouse, tmp_path):
    (tmp_path / "mine.py").write_text("from sklearn.linear_model import LogisticRegression as Mine\n")
    study = ["run", "ranking", "--models", f"{tmp_path}/mine.py:Mine", "--features", "classic,-seasonality"]
    with dask_cluster(1) as (address, _):
        done = foldhouse(
            *study, "--set=train_years=3", "--set=neutral=sector", f"--set=cluster.address={address}"
        )
    assert done.status == 0 and "Mine" in done.out, done.err
    assert foldhouse("rerun", "latest").status == 0
    rows = frame(
        ranked, "from results.ranking_scores natural join results.ranking_outcomes where model = 'Mine'"
    )
    assert rows.groupby(["decision_date", "sector"])["score"].mean().abs().max() < 1e-6


def test_a_list_of_survivors_is_biased_and_not_skill(ranked, foldhouse, query):
    assert foldhouse("remove", "universe").status == 0
    run_id = run_afresh(ranked, RankingSettings(signals=["momentum_12_1"]))
    assert query("select ranking from metrics.ranking_verdicts where run_id = ?", run_id) == [("biased",)]


def test_a_feature_that_only_survivors_have_is_biased(ranked, stock_market, query):
    stayers = stock_market[1].query("end.isna()")["ticker"].tolist()
    (ranked.features / "mine.sql").write_text(
        "select ticker, date as feature_date, close / last_close as kept "
        f"from staging.stock_bars where ticker in {stayers}"
    )
    run_id = run_afresh(ranked, RankingSettings(signals=["kept"]))
    [(is_biased, message)] = query(
        "select survivor_biased, message from results.runs join results.notes using (run_id) "
        "where run_id = ? and kind = 'survivors'",
        run_id,
    )
    assert is_biased and "0% of them have kept" in message


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["--signal", "momentum_12"], "Unknown signal momentum_12. Did you mean momentum_12_1?"),
        (["--models", "boost"], "Unknown model boost. Did you mean boosted?"),
        (["--models", "ridge"], "models first train on 5 years"),
        (["--models", "ridge", "--test-start", "2014-06-01"], "models need 11"),
        (
            ["--signal", "reversal_long", "--end", "2016-01-01"],
            "No ranked stock has a value of reversal_long",
        ),
        (["--signal", "classic", "--start", "2030-01-01"], "Ranking needs 20 stocks"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_run(ranked, foldhouse, query, arguments, words):
    done = foldhouse("run", "ranking", *arguments)
    assert done.status == 2 and words in done.err.splitlines()[-1]
    assert query("select count(*) from results.runs") == [(1,)]


def test_too_few_stocks_or_two_closing_times_are_refused(workspace, foldhouse):
    land(workspace, random_bars([f"S{n}" for n in range(19)] + ["^GSPC"], days=60))
    assert "no date has more than 19 stocks" in foldhouse("run", "ranking").err
    land(workspace, random_bars(["A.L", "B.L"], days=60, exchange="XLON"))
    assert "A.L, B.L (XLON) close at another time than most (XNYS)" in foldhouse("run", "ranking").err


def test_weekly_bars_are_refused(workspace, foldhouse):
    bars = random_bars([f"S{n}" for n in range(20)], days=200)
    land(workspace, bars[bars["date"].dt.day_of_week == 4])
    assert "ranking needs daily bars" in foldhouse("run", "ranking").err


@pytest.mark.slow
def test_the_five_reference_signals_on_the_sp500_as_it_was(real_data, foldhouse, query):
    expected = {
        "momentum_12_1": 0.0071,
        "reversal_1m": 0.0087,
        "low_volatility": 0.0002,
        "near_52w_high": 0.0018,
        "thin_trading": -0.0016,
    }
    foldhouse("load", "prices", *(real_data / "sp500").glob("prices_*.parquet"))
    foldhouse("load", "universe", real_data / "sp500/members.csv")
    assert foldhouse("run", "ranking", "--signal", ",".join(expected)).status == 0
    assert dict(query("select model, rank_ic from metrics.ranking_summary")) == pytest.approx(
        expected, abs=0.002
    )
    assert query("select distinct n_dates from metrics.ranking_summary") == [(190,)]
    assert query("select survivor_biased from results.runs") == [(False,)]
