"""What is made of each kind of large move. One simulated ticker a case, loaded from a file and built once."""

import math
import shlex

import numpy as np
import pandas as pd
import pytest

from benchmarks.common.markets import PRICES, random_bars
from foldhouse.expectations.daily_features import KEYS
from foldhouse.expectations.invariance import check_truncation
from foldhouse.flows.load import load_prices
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.daily import build_daily, daily_rebuilder
from foldhouse.warehouse.ingest.bars.moves import with_models
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

CLEAN = random_bars(["CLEAN"], 200, seed=5).round(dict.fromkeys(PRICES, 2)).drop(columns="ticker")
ROW = 120
DAY, NEXT = CLEAN["date"][ROW].date(), CLEAN["date"][ROW + 1].date()
TRUE = math.log(CLEAN["close"][ROW] / CLEAN["close"][ROW - 1])
BEFORE, ON, AFTER = CLEAN.index < ROW, CLEAN.index == ROW, CLEAN.index >= ROW


def scaled(rows, factor, bars=CLEAN, columns=PRICES):
    return bars.assign(**{name: bars[name] * np.where(rows, factor, 1) for name in columns})


def adjusted(bars):
    return bars.assign(adj_close=bars["close"])


def marked(ratio, bars):
    return bars.assign(split=np.where(ON, ratio, 0))


def on_news(factor, surge):
    return scaled(ON, surge, scaled(AFTER, factor), ["volume"])


def less_dividends():
    """The adjusted close is the close less all later dividends, and starts below zero."""
    dividends = pd.Series(np.where(CLEAN.index % 10 == 0, 9.0, 0))
    return CLEAN.assign(adj_close=CLEAN["close"] - dividends[::-1].cumsum() + dividends)


DOUBTFUL = {
    "PENCE": (adjusted(scaled(BEFORE, 100)), "--units 100"),
    "LOST": (adjusted(scaled(BEFORE, 2)), "--split 2"),
    "LOST7": (scaled(BEFORE, 7), "--split 7"),
    "REVERSE": (scaled(BEFORE, 0.1)[["date", "close"]], "--split 0.1"),
    "TWICE": (marked(2, scaled(BEFORE, 0.5)), "--split 0.5"),
    "INVERTED": (marked(0.25, scaled(BEFORE, 4)), "--split 4"),
    "^O'DD": (scaled(BEFORE, 3), "--split 3"),
}
SPIKES = {"TICK": adjusted(scaled(ON, 0.01)), "BARETICK": scaled(ON, 0.01), "MISDATED": scaled(ON, 311 / 226)}
REAL = {
    "HALVED": (on_news(0.5, 20), math.log(0.5)),
    "TAKEOVER": (on_news(1.5, 15), math.log(1.5)),
    "TENTH": (marked(1.1, scaled(BEFORE, 1.1)), 0),
    "FIFTH": (marked(1.2, scaled(BEFORE, 1.2)), 0),
    "APPLIED": (marked(1.1, CLEAN), 0),
}
CASES = {
    **{ticker: bars for ticker, (bars, _) in (DOUBTFUL | REAL).items()},
    **SPIKES,
    "HALTED": scaled(AFTER, 0.14).drop([ROW - 2, ROW - 1]),
    "DORMANT": scaled(AFTER, 5).mask(
        pd.Series(BEFORE), CLEAN.assign(**dict.fromkeys(PRICES, CLEAN["close"][ROW - 1]), volume=0.0)
    ),
    "SUBTRACTED": less_dividends(),
    "REUSED": pd.concat(
        [scaled(True, 1.1, random_bars(["X"], 1200)[:80]).drop(columns="ticker"), CLEAN[AFTER]]
    ),
    "FRESH": CLEAN[AFTER],
}


def loaded(workspace, folder, cases):
    for ticker, bars in cases.items():
        bars.assign(ticker=ticker).to_csv(folder / f"{len(list(folder.iterdir()))}.csv", index=False)
    return load_prices(workspace, sorted(folder.glob("*.csv")))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    workspace = Workspace.at(tmp_path_factory.mktemp("moves"))
    load = loaded(workspace, tmp_path_factory.mktemp("files"), CASES)
    with writing(workspace) as draft:
        build_daily(draft, [1], [])
    with connect(workspace) as connection:
        yield load, connection


@pytest.fixture
def rows(built):
    return lambda sql, *parameters: built[1].execute(sql, list(parameters)).fetchall()


@pytest.fixture
def returns(rows):
    return lambda ticker: dict(
        rows("select target_date, y from targets.daily where ticker = ? and horizon = 1", ticker)
    )


@pytest.mark.parametrize("ticker", DOUBTFUL)
def test_a_step_that_looks_like_a_fault_is_no_return_and_the_other_days_stay(rows, returns, ticker):
    found = returns(ticker)
    assert DAY not in found and len(found) == len(CLEAN) - 2
    across = "from targets.daily where ticker = $1 and feature_date < $2 and target_date >= $2"
    assert rows(across, ticker, DAY) == []
    assert rows("select max(abs(return_5)) < 0.2 from features.daily where ticker = ?", ticker) == [(True,)]
    [(command,)] = rows("select command from quality.doubtful_moves where ticker = ?", ticker)
    assert shlex.split(command) == ["foldhouse", "declare", ticker, str(DAY), *DOUBTFUL[ticker][1].split()]


@pytest.mark.parametrize("ticker", SPIKES)
def test_a_spike_costs_one_bar(rows, returns, ticker):
    assert rows("select date from quality.bar_faults where ticker = ?", ticker) == [(DAY,)]
    assert returns(ticker)[NEXT] == pytest.approx(math.log(CLEAN["close"][ROW + 1] / CLEAN["close"][ROW - 1]))


@pytest.mark.parametrize("ticker", REAL)
def test_news_stays_a_return_and_a_small_split_is_applied_once(returns, ticker):
    assert returns(ticker)[DAY] == pytest.approx(TRUE + REAL[ticker][1])


def test_whoever_holds_through_a_halt_gets_the_move_across_it(returns):
    assert returns("HALTED")[DAY] == pytest.approx(
        math.log(0.14 * CLEAN["close"][ROW] / CLEAN["close"][ROW - 3])
    )
    assert returns("DORMANT")[DAY] == pytest.approx(TRUE + math.log(5))


def test_dividends_that_were_subtracted_are_applied_as_factors(returns):
    found = returns("SUBTRACTED")
    assert found[DAY] == pytest.approx(math.log(CLEAN["close"][ROW] / (CLEAN["close"][ROW - 1] - 9)))
    assert found[NEXT] == pytest.approx(math.log(CLEAN["close"][ROW + 1] / CLEAN["close"][ROW]))
    assert len(found) == len(CLEAN) - 1


def test_a_reused_symbol_has_the_features_of_a_new_listing(built):
    query = "select * exclude (ticker) from features.daily where ticker = ? and feature_date >= ? order by 1"
    reused, fresh = (built[1].execute(query, [ticker, DAY]).df() for ticker in ("REUSED", "FRESH"))
    assert len(fresh) == AFTER.sum() - 49
    pd.testing.assert_frame_equal(reused, fresh)


def test_the_load_lists_what_the_build_doubts_and_no_ticker_is_held_back(built, rows):
    load = built[0]
    listed = [(move.ticker, move.date, move.message) for move in load.doubtful]
    assert listed == rows("select ticker, date, message from quality.doubtful_moves order by all")
    assert {move.ticker for move in load.doubtful} == {*DOUBTFUL, *SPIKES, "REUSED"}
    assert load.report.read_text().count("<code>foldhouse declare ") == len(listed)
    assert rows("from quality.held_back") == []


def test_no_verdict_but_a_spikes_depends_on_a_later_bar(rows):
    query = "select ticker, verdict from {} where date = ? and ticker not in ? order by all"
    until_then = with_models("large_moves", f"from raw.daily_bars where date <= '{DAY}'")
    then = rows(until_then + query.format("model_large_moves"), DAY, list(SPIKES))
    assert then == rows(query.format("quality.large_moves"), DAY, list(SPIKES))
    assert {verdict for _, verdict in then} == {"real", "doubtful", "new_series"}


def test_the_gate_takes_no_judged_move_for_a_leak(built, rows):
    instants = rows("select distinct known_at from raw.daily_bars where date in ? order by 1", [DAY, NEXT])
    rebuilder = daily_rebuilder(built[1], DailySettings(), [])
    checks = check_truncation(rebuilder.rows, [instant for (instant,) in instants], KEYS)
    assert [check.subject for check in checks if check.rows_failed] == []


def judged(workspace, model, columns):
    with connect(workspace) as connection:
        return connection.sql(
            f"{with_models(model, 'from raw.daily_bars')} select {columns} from model_{model}"
        ).fetchall()


@pytest.mark.parametrize("ticker", [*DOUBTFUL, "TICK", "REUSED"])
def test_the_listed_command_settles_the_move(workspace, tmp_path, foldhouse, ticker):
    [move] = loaded(workspace, tmp_path, {ticker: CASES[ticker]}).doubtful
    done = foldhouse(*shlex.split(move.message.split("`")[1])[1:])
    assert done.status == 0
    assert judged(workspace, "doubtful_moves", "*") == []
    if ticker in DOUBTFUL:
        assert f"return is {math.expm1(TRUE):+.1%}" in done.out
        assert dict(judged(workspace, "daily_bars", "date, ln(close / last_close)"))[DAY] == pytest.approx(
            TRUE
        )


def test_a_spike_that_is_declared_real_is_two_returns(workspace, tmp_path, foldhouse):
    loaded(workspace, tmp_path, {"A": SPIKES["MISDATED"]})
    assert foldhouse("declare", "A", DAY, "--real").status == 0
    found = dict(judged(workspace, "daily_bars", "date, ln(close / last_close)"))
    assert found[DAY] == pytest.approx(TRUE + math.log(311 / 226)) and found[NEXT] < -0.25


def test_a_ratio_that_does_not_explain_the_closes_is_refused(workspace, tmp_path, foldhouse, query):
    loaded(workspace, tmp_path, {"A": scaled(BEFORE, 10)})
    for arguments, advice in [
        ((DAY, "--split", 0.1), "try --split 10"),
        ((DAY, "--split", 0.1, "--real"), "try --split 10"),
        ((DAY, "--split", 2), "add --real"),
        ((DAY, "--split", 0.5), "Check the ratio and the day"),
        ((DAY, "--split", "nan"), "old price over the new"),
        ((DAY, "--split", 10, "--bad-bar"), "Give one of"),
        ((CLEAN["date"][0].date(), "--real"), "is its first"),
    ]:
        done = foldhouse("declare", "A", *arguments)
        assert done.status != 0 and advice in done.err
    assert query("from raw.declared_moves") == []
    assert "not applied" in foldhouse("declare", "A", NEXT, "--split", 10).out
    done = foldhouse("declare", "A", DAY, "--split", 2, "--real")
    assert f"return is {math.exp(TRUE) / 5 - 1:+.1%}" in done.out


@pytest.mark.parametrize(("layout", "is_applied"), [(adjusted, False), (lambda bars: marked(10, bars), True)])
def test_a_split_in_a_file_of_the_newest_day_is_applied_or_questioned(
    workspace, tmp_path, layout, is_applied
):
    bars = layout(scaled(BEFORE, 10))
    loaded(workspace, tmp_path, {"A": bars[BEFORE]})
    load = loaded(workspace, tmp_path, {"A": bars[ON]})
    assert [move.date for move in load.doubtful] == ([] if is_applied else [DAY])
    found = dict(judged(workspace, "daily_bars", "date, ln(close / last_close)"))
    assert found[DAY] == (pytest.approx(TRUE) if is_applied else None)


def test_every_doubtful_move_of_a_large_load_is_in_its_report(workspace, tmp_path, foldhouse):
    bars = scaled(BEFORE, 100)[ROW - 2 : ROW + 2]
    pd.concat(bars.assign(ticker=f"S{number}") for number in range(300)).to_csv(
        tmp_path / "all.csv", index=False
    )
    done = foldhouse("load", "prices", tmp_path / "all.csv")
    assert done.err.count("--units 100") == 12 and "288 more doubtful moves" in done.err
    [report] = workspace.reports.glob("*/quality.html")
    assert report.read_text().count("--units 100") == 300
