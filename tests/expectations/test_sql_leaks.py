"""Leaks written into copies of the real SQL. Each must be caught, and named by its column."""

import re
import shutil
from graphlib import TopologicalSorter

import pytest

from benchmarks.common.markets import land, random_bars
from foldhouse import models_dbt
from foldhouse.warehouse.db import batches

DAYS = "partition by ticker order by date"
CENTRED = f"over ({DAYS} rows between 10 preceding and 9 following)"
FEATURES, MARKET, TARGETS = "features.daily", "staging.market_as_of", "targets.daily"
RANGE = r"\(high - low\) / close as bar_range"
TOMORROW = f"lead(close) over ({DAYS}) / close - 1"


def edited(relation, pattern, replacement):
    """Change a model's compiled SQL, and build what dbt would then build."""

    def tamper(connection):
        models = {
            r: rest
            for r, *rest in connection.sql(
                "select relation, compiled_sql, depends_on, is_view from meta.models where tag in ('bars', 'daily')"
            ).fetchall()
        }
        sql, count = re.subn(pattern, replacement, models[relation][0], flags=re.DOTALL)
        assert count, f"{pattern} is no longer in {relation}"
        models[relation][0] = sql
        connection.execute("update meta.models set compiled_sql = ? where relation = ?", [sql, relation])
        for name in TopologicalSorter({name: model[1] for name, model in models.items()}).static_order():
            if name in models:
                connection.execute(
                    f"create or replace {'view' if models[name][2] else 'table'} {name} as {models[name][0]}"
                )

    return tamper


LEAKS = {
    "backward fill": (
        FEATURES,
        r"\n +yield_10y,\n",
        f"\n first_value(yield_10y ignore nulls) over ({DAYS} rows between current row and unbounded "
        "following) as yield_10y,",
        "truncation",
        "yield_10y",
    ),
    "backward fill before a series begins": (
        FEATURES,
        r"\n +vix,\n",
        f"\n first_value(vix ignore nulls) over ({DAYS} rows between current row and unbounded following) as vix,",
        "no_backward_fill",
        "market features",
    ),
    "centred mean of price": (
        FEATURES,
        r"avg\(close\) over \([^)]*\) as sma_20",
        f"avg(close) {CENTRED} as sma_20",
        "truncation",
        "close_over_sma_20",
    ),
    "centred mean of volume": (
        FEATURES,
        r"avg\(volume\) over \([^)]*\)",
        f"avg(volume) {CENTRED}",
        "truncation",
        "volume_ratio",
    ),
    "whole-sample volatility": (
        FEATURES,
        r"stddev_samp\(log_return\) over \([^)]*\)",
        "stddev_samp(log_return) over (partition by ticker)",
        "truncation",
        "volatility_20",
    ),
    "whole-sample z-score": (
        FEATURES,
        RANGE,
        "(high / low - avg(high / low) over ()) / stddev_samp(high / low) over () as bar_range",
        "truncation",
        "bar_range",
    ),
    "one row ahead": (FEATURES, RANGE, f"{TOMORROW} as bar_range", "correlation", "bar_range"),
    "Thursdays only": (
        FEATURES,
        RANGE,
        f"if(isodow(date) = 4, {TOMORROW}, high / low) as bar_range",
        "truncation",
        "bar_range",
    ),
    "month ends only": (
        FEATURES,
        RANGE,
        f"if(date = last_day(date) or date + 3 > last_day(date), {TOMORROW}, high / low) as bar_range",
        "truncation",
        "bar_range",
    ),
    "before large moves only": (
        FEATURES,
        RANGE,
        f"high / low + coalesce(abs({TOMORROW}) > 0.04, false)::int as bar_range",
        "truncation",
        "bar_range",
    ),
    "one day of one ticker": (
        FEATURES,
        RANGE,
        f"if(ticker = 'C' and date = '2025-06-11', {TOMORROW}, high / low) as bar_range",
        "truncation",
        "bar_range",
    ),
    "through another ticker": (
        FEATURES,
        RANGE,
        "(select arg_min(b.close / b.last_close, b.date) from staging.daily_bars b where b.ticker = "
        "'B' and b.date > windowed.date and b.date < windowed.date + 7) as bar_range",
        "truncation",
        "bar_range",
    ),
    "same-date join across time zones": (
        MARKET,
        r"wanted.as_of >= closes.known_at",
        "wanted.as_of::date >= closes.date",
        "truncation",
        "sp500_return_1",
    ),
    "VIX before it settles": (
        MARKET,
        r"wanted.as_of >= closes.known_at",
        "wanted.as_of + interval 15 minute >= closes.known_at",
        "public_by_then",
        "^VIX",
    ),
    "price level": (FEATURES, RANGE, "high - low as bar_range", "later_split", "bar_range"),
    "volume level": (FEATURES, RANGE, "ln(volume) as bar_range", "later_split", "bar_range"),
    "rows chosen by their outcome": (
        FEATURES,
        "where bar_number >= 50",
        f"where bar_number >= 50 qualify {TOMORROW} > -0.01",
        "truncation",
        "the set of rows",
    ),
    "a column off the whitelist": (
        FEATURES,
        RANGE,
        "(high - low) / close as bar_range, open / close as extra",
        "whitelist",
        "extra",
    ),
    "a target that is today's return": (
        TARGETS,
        r"ln\(target_close / close_t\)",
        "ln(next_open / close_t)",
        "row_contract",
        "targets.daily",
    ),
    "an infinite feature": (
        FEATURES,
        RANGE,
        "1 / (isodow(date) - 1) as bar_range",
        "row_contract",
        "finite values",
    ),
}


def test_the_real_sql_passes_and_every_check_examines_rows(market, gate):
    assert gate() == {}
    assert all(check.rows_examined for check in gate.checks)
    assert sum(check.name == "truncation" for check in gate.checks) == 31 + 1


@pytest.mark.parametrize("leak", LEAKS)
def test_leak_is_caught_and_named(market, gate, leak):
    relation, pattern, replacement, check, subject = LEAKS[leak]
    failed = gate(edited(relation, pattern, replacement))
    assert (check, subject) in failed
    if leak == "one row ahead":
        assert ("truncation_whole_universe", subject) in failed


def test_a_leak_in_a_dbt_model_stops_the_build_with_its_column_and_first_date(
    market, gate, query, tmp_path, monkeypatch
):
    project = shutil.copytree(
        models_dbt.PROJECT, tmp_path / "project", ignore=shutil.ignore_patterns("target", "logs")
    )
    model = project / "models/features/daily/features_daily.sql"
    model.write_text(re.sub(RANGE, f"{TOMORROW} as bar_range", model.read_text()))
    monkeypatch.setattr(models_dbt, "PROJECT", project)
    [(first_day,)] = before = query("select min(feature_date) from features.daily where bar_range > 0")

    assert {subject for _, subject in gate()} == {"bar_range"}
    assert re.search(rf"`bar_range` uses future data: its value for \S+ on {first_day} changes", gate.message)
    assert query("select min(feature_date) from features.daily where bar_range > 0") == before
    assert query("from features.daily where bar_range <= 0") == []


def test_a_ticker_with_no_calendar_may_not_use_its_own_days_market_close(market, gate):
    land(market, random_bars(["INDEX"], days=400, seed=2, exchange="XSHG"))
    (market.features / "same_day.sql").write_text(
        "select bars.ticker, bars.date as feature_date, sp.close / sp.last_close as sp_today "
        "from staging.daily_bars bars asof join (from staging.daily_bars where ticker = '^GSPC') sp "
        "on bars.known_at >= sp.known_at"
    )
    assert set(gate()) == {("truncation", "sp_today")}

    (market.features / "same_day.sql").unlink()
    by_date = edited(*LEAKS["same-date join across time zones"][:3])
    assert ("truncation_off_calendar", "sp500_return_1") in gate(by_date)


def test_the_reference_preset_declares_its_look_ahead_and_no_other(market, gate):
    declared = gate(preset="reference", tickers=["A"])
    assert ("public_by_then", "^VIX") in declared
    assert {check.on_failure for check in declared.values()} == {"declared"}

    stopped = gate(edited(FEATURES, RANGE, f"{TOMORROW} as bar_range"), preset="reference", tickers=["A"])
    assert stopped["truncation", "bar_range"].on_failure == "stop"


def test_the_gate_finds_the_same_in_batches_of_tickers(market, gate, monkeypatch):
    def found():
        late = edited(TARGETS, r"lead\(close, 1\)", "lead(close, 2)")
        assert ("row_contract", TARGETS) in gate(late, end="2025-12-01")
        return [
            (
                check.name,
                check.subject,
                check.rows_examined,
                check.rows_failed,
                check.first_failure,
                len(check.samples),
            )
            for check in gate.checks
        ]

    whole = found()
    monkeypatch.setattr(batches, "BATCH_ROWS", 1300)
    assert found() == whole
