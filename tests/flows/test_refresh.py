"""The daily refresh and the live record, on a clock that the tests move."""

from datetime import UTC

import numpy as np
import pandas as pd
import pytest

from benchmarks.common.markets import random_bars, write_files
from foldhouse import clock
from tests.stand_ins import Stock, trading_days

BARS = random_bars(["A", "B", "^GSPC"], 420)
RIDGE_ON_A = "ticker = 'A' and model = 'ridge'"
RECORDED = "from results.live_forecasts order by all"


@pytest.fixture
def set_clock(monkeypatch):
    def move(new_york_time):
        instant = pd.Timestamp(new_york_time, tz="America/New_York").to_pydatetime().astimezone(UTC)
        monkeypatch.setattr(clock, "now", lambda: instant)

    return move


@pytest.fixture
def empty(workspace):
    workspace.create()
    workspace.settings_file.write_text(
        '[daily]\ntrain_rows = 150\nrefit = "quarterly"\nmodels = "ridge"\njobs = 1\n'
    )
    return workspace


def deliver(workspace, until, bars=BARS):
    write_files(bars[bars.date <= until], workspace.inbox)


@pytest.mark.slow
def test_ten_days_give_ten_forecasts_and_nine_scores(empty, set_clock, prefect_api, query, foldhouse):
    from foldhouse.flows.deployments import refresh

    states, earlier = {}, []
    for day in pd.bdate_range("2025-11-19", "2025-12-03"):  # with Thanksgiving
        set_clock(f"{day:%F} 18:30")
        deliver(empty, day)
        states[f"{day:%F}"] = refresh(str(empty.root), return_state=True).name
        assert set(earlier) <= set(earlier := query(RECORDED))
    assert states.pop("2025-11-27") == "Skipped"
    assert list(states.values()) == ["Completed"] * 10
    assert query("select distinct n_forecasts, n_scored, n_waiting, n_late from metrics.live_record") == [
        (10, 9, 1, 0)
    ]

    closes = BARS[BARS.ticker == "A"].set_index("date").close.round(6)
    outcomes = np.log(closes).diff()["2025-11-20":"2025-12-03"].to_numpy()
    made = f"select y_pred, benchmark from results.live_forecasts where {RIDGE_ON_A} order by target_date"
    forecasts, benchmarks = np.array(query(made)[:9]).T
    scores = (
        f"select hit_rate, r2_oos, backtest_n, backtest_r2_oos from metrics.live_record where {RIDGE_ON_A}"
    )
    [back_test] = query(f"select n, r2_oos from metrics.model_comparison where {RIDGE_ON_A}")
    hit_rate = np.mean((forecasts > 0) == (outcomes > 0))
    r2 = 1 - np.sum((outcomes - forecasts) ** 2) / np.sum((outcomes - benchmarks) ** 2)
    assert query(scores)[0] == pytest.approx((hit_rate, r2, *back_test))
    assert benchmarks[0] == pytest.approx(np.log(closes[:"2025-11-19"][49:]).diff().mean())

    [(newest,)] = query("select max(run_id) from results.runs where study = 'refresh'")
    assert foldhouse("report", newest).status == 0
    page = (empty.reports / newest / "index.html").read_text()
    assert all(
        part in page for part in ("20 forecasts: 18 scored, 2 waiting", "2025-12-04", f"{hit_rate:.2%}")
    )
    assert not empty.inbox_files() and len(list(empty.loaded.rglob("A.csv"))) == 11
    assert len(list(empty.frozen_rows("").iterdir())) == 1  # the back-test's


def test_a_forecast_counts_only_if_it_was_first_and_in_time(empty, set_clock, foldhouse, query):
    def refresh(time, until, bars=BARS, *options):
        set_clock(time)
        deliver(empty, until, bars)
        done = foldhouse("refresh", *options)
        assert done.status == 0, done.err
        return done.out

    def statuses():
        return query(f"select target_date::varchar, status from metrics.live_forecasts where {RIDGE_ON_A}")

    set_clock("2025-12-01 18:30")  # a clock that was wrong lets in the bar of a day that is still trading
    deliver(empty, "2025-12-01")
    assert foldhouse("load", "prices", empty.inbox).status == 0
    assert "still trading" in refresh("2025-12-01 11:00", "2025-12-01")
    assert statuses() == []
    refresh("2025-12-02 09:29", "2025-12-01", BARS.assign(volume=BARS.volume + 1))
    first = query(RECORDED)
    assert "No forecast was new" in refresh("2025-12-02 09:29", "2025-12-01", BARS, "--set", "window=rolling")
    assert query(RECORDED) == first

    # Three missed days are taken in at once, and by the time of the opening bell.
    assert "recorded as late" in refresh("2025-12-05 09:30", "2025-12-04")
    refresh("2025-12-05 18:30", "2025-12-05")
    assert statuses() == [("2025-12-02", "scored"), ("2025-12-05", "late"), ("2025-12-08", "waiting")]
    assert query("select distinct n_forecasts, n_scored, n_late from metrics.live_record") == [(3, 1, 1)]

    # The walk-forward later makes the very forecast that was recorded live.
    set_clock("2025-12-31 18:30")
    deliver(empty, "2025-12-31")
    assert foldhouse("load", "prices", empty.inbox).status == foldhouse("run", "daily").status == 0
    [(difference,)] = query(
        "select max(abs(live.y_pred - tested.y_pred)) from results.live_forecasts as live "
        "join results.predictions as tested using (ticker, model, target_date) where target_date > '2025-12-02'"
    )
    assert difference < 1e-12


def test_yahoo_is_asked_for_its_own_tickers_and_not_on_a_holiday(
    empty, set_clock, foldhouse, query, services, monkeypatch
):
    yahoo, days = services[0], trading_days("2024-01-02", "2025-12-31")
    yahoo.stocks = {
        name: Stock(days, {"2025-11-28": 4}, seed=seed) for seed, name in enumerate(["MSFT", "^GSPC", "^VIX"])
    }
    monkeypatch.setenv("FOLDHOUSE_DAILY__TICKERS", "msft,B,NEW")
    deliver(empty, "2025-11-26", BARS[BARS.ticker == "B"])
    (empty.inbox / "notes.csv").write_text("no prices here")
    set_clock("2025-11-26 18:30")
    yahoo.today = "2025-11-26"

    done = foldhouse("refresh")
    assert done.status == 1 and "notes.csv" in done.err and "^TNX" in done.err and "NEW" in done.err
    assert {request.path.rpartition("/")[2] for request in yahoo.requests} == {"MSFT", "^GSPC", "^VIX"}
    assert query("select ticker, n_waiting from metrics.live_record where model = 'ridge'") == [
        ("B", 1),
        ("MSFT", 1),
    ]
    status = foldhouse("status").out
    assert "In the inbox, not loaded: notes.csv" in status and "intake, failed" in status

    (empty.inbox / "notes.csv").unlink()
    monkeypatch.setenv("FOLDHOUSE_DAILY__TICKERS", "msft,B")
    yahoo.stocks["^TNX"] = Stock(days, seed=5)
    assert foldhouse("refresh").status == 0
    set_clock("2025-11-27 18:30")
    yahoo.requests.clear()
    assert "Nothing is new" in foldhouse("refresh").out and not yahoo.requests

    set_clock("2025-11-28 18:30")
    yahoo.today = "2025-11-28"
    assert "No bar for the last close: B" in foldhouse("refresh").out
    true_return = np.log(yahoo.stocks["MSFT"].total_return_index).diff()["2025-11-28"]
    scored = query("select y_true from metrics.live_forecasts where model = 'ridge' and status = 'scored'")
    assert scored == [(pytest.approx(true_return, abs=1e-6),)]  # across a split


def test_a_run_that_the_gate_stops_fails_in_prefect_with_its_report(market, prefect_api, query):
    from foldhouse.flows.deployments import refresh

    leak = (
        "select ticker, date as feature_date, "
        "lead(volume) over (partition by ticker order by date) / volume as peek from staging.daily_bars"
    )
    (market.features / "peek.sql").write_text(leak)
    state = refresh(str(market.root), return_state=True)
    [(run_id,)] = query("select run_id from results.runs where status = 'stopped'")
    assert state.is_failed() and "`peek` (features/peek.sql) uses future data" in state.message
    assert f"{run_id}/quality.html" in state.message
    artifacts = [a for a in prefect_api.read_artifacts() if a.flow_run_id == state.state_details.flow_run_id]
    assert sorted(artifact.key for artifact in artifacts) == ["foldhouse-quality", "foldhouse-verdict"]
    assert query(RECORDED) == []
