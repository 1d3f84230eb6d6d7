"""Each check can fail, and fails when it has nothing to examine unless it is declared optional."""

import shutil
from datetime import UTC, date, datetime
from functools import partial
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pytest

from foldhouse.errors import FoldhouseError
from foldhouse.expectations import daily_features
from foldhouse.expectations.bar_quality import FAULTS, check_bars
from foldhouse.expectations.check import OPTIONAL, count_failures
from foldhouse.expectations.findings import finding
from foldhouse.expectations.invariance import Comparison, check_truncation
from foldhouse.expectations.suite import check_with, suites_of
from foldhouse.expectations.training import check_every_day_forecast, check_forecasts_ignore_future
from foldhouse.features import BUILT_IN
from foldhouse.reports.quality import RULES
from foldhouse.warehouse.build.rebuild import Rebuilder
from foldhouse.warehouse.store import open_database
from foldhouse.workspace import Workspace

KEY = "'r' as run_id, 'A' as ticker, 'm' as model, 1 as horizon, 0 as seed, 0 as fold_offset, 0 as fold_id"
DAY = "date '2024-03-04'"
# One sound row in each table that the checks on results read.
STORED = {
    "results.models": "'r' as run_id, 'm' as model",
    "results.folds": f"* exclude (model, seed), 1 as n_test, {DAY} - 3 as train_end, {DAY} as train_target_end, "
    f"{DAY} as test_start, {DAY} as test_end from (select {KEY})",
    "results.predictions": f"{KEY}, {DAY} as feature_date, {DAY} + 1 as target_date, 0.01::double as y_pred, "
    "0.5::double as p_up, "
    "-0.1::double as y_lower, 0.1::double as y_upper",
    "results.forecasts": "* from results.predictions",
    "results.stack_weights": f"{KEY}, {DAY} as train_target_end",
    "results.minute_folds": "* from results.folds",
    "results.minute_predictions": f"{KEY}, {DAY} as date, {DAY} as starts_at, 0.5::double as p_up",
    "results.revenue_firms": "'r' as run_id, 1 as cik, 2024 as cohort",
    "results.revenue_scores": "*, 'm' as model, 0.5::double as score, 0.5::double as probability "
    "from results.revenue_firms",
    "results.revenue_folds": f"'r' as run_id, {DAY} as decision_date, {DAY} as last_label_known_on",
    "features.revenue": f"1 as cik, 2024 as cohort, {DAY} as filed, {DAY} as decision_date, 0.1::double as firm_growth",
    "targets.revenue": "0.1::double as growth",
    "features.minute": "50.0::float as rsi_14, 2.0::float as high, 1.0::float as low",
    "targets.minute": f"{DAY} as starts_at, {DAY} + 1 as target_starts_at",
    "features.decomposition": "0.1::double as high, 0.0::double as low, 0.0::double as ma_5",
}


def by_suites(table):
    def run(connection):
        columns = ["firm_growth"] if "revenue" in table else [*daily_features.KEYS, *BUILT_IN]
        suites = suites_of(Workspace(Path(__file__).parent / "no workspace"), [table])
        return [
            check for suite in suites for check in suite.check(connection, "r", columns=columns, ticker=["A"])
        ]

    return run


def stored(connection):
    return check_every_day_forecast(connection, "r", [])


def timing(connection):
    return daily_features.check_timing(connection, connection)


def rows(connection):
    return daily_features.check_rows(connection, ["A"], [1])


def correlations(connection):
    return daily_features.check_correlations(connection, ["A"], ["bar_range"], [1], price_target=False)


def fault(reason):
    return (
        f"insert into quality.bar_faults by name select 'A' as ticker, max(date) as date, '{reason}' as reason "
        "from raw.daily_bars"
    )


BARS = "raw.daily_bars"
LEAK = """
    update features.daily as daily set bar_range = y from targets.daily as targets
    where horizon = 1 and targets.ticker = daily.ticker and targets.feature_date = daily.feature_date
"""
# For each table with a suite: the check, and the changes of which each alone must fail it.
FORECAST = [
    "y_pred = null",
    "y_pred = 5",
    "y_pred = 'nan'",
    "p_up = 'nan'",
    "y_lower = 1",
    "target_date = feature_date",
]
DAMAGE = [
    ("results.folds", "training_precedes_testing", ["train_target_end = test_start + 1", "train_end = null"]),
    ("results.stack_weights", "stack_saw_earlier_folds", [f"train_target_end = {DAY} + 1"]),
    ("results.predictions", "valid_predictions", FORECAST),
    ("results.forecasts", "valid_forecasts", FORECAST),
    ("results.minute_predictions", "valid_predictions", ["p_up = 1.5", "model = 'other'"]),
    ("results.revenue_folds", "labels_known", ["last_label_known_on = decision_date + 1"]),
    ("targets.revenue", "row_contract", ["growth = 'inf'"]),
    ("features.minute", "row_contract", ["rsi_14 = 101", "low = 3"]),
    ("targets.minute", "row_contract", ["target_starts_at = starts_at"]),
    ("features.decomposition", "row_contract", ["low = 1", "ma_5 = -2"]),
    ("features.daily", "row_contract", ["rsi_14 = -1", "volatility_20 = -1", "sp500_correlation_20 = 2"]),
    ("targets.daily", "row_contract", ["y = 'nan'", "target_date = feature_date"]),
    ("staging.daily_bars", "row_contract", ["close = 0"]),
]
SCORES, FIRMS = by_suites("results.revenue_scores"), "results.revenue_firms"
# The check, how it is run, a statement that must fail it, and the tables whose rows it examines.
CASES = [
    *(
        (name, by_suites(table), f"update {table} set {change}", f"{table} results.models")
        for table, name, changes in DAMAGE
        for change in changes
    ),
    *(
        (name, run, f"insert into {table} from {table}", f"{table} {FIRMS}")
        for name, run, table in [
            ("valid_predictions", stored, "results.predictions"),
            ("valid_forecasts", by_suites("results.forecasts"), "results.forecasts"),
            ("valid_scores", SCORES, "results.revenue_scores"),
        ]
    ),
    *(
        (
            "filed_by_then",
            partial(check_with, "revenue/features"),
            f"update features.revenue set {change}",
            "features.revenue",
        )
        for change in ("filed = null", "filed = decision_date + 1", "firm_growth = 'nan'")
    ),
    ("valid_scores", SCORES, "update results.revenue_scores set score = 1.5", FIRMS),
    ("valid_scores", SCORES, "delete from results.revenue_scores", FIRMS),
    (
        "training_precedes_testing",
        by_suites("results.minute_folds"),
        "update results.minute_folds set train_end = test_start",
        "results.minute_predictions",
    ),
    (
        "whitelist",
        by_suites("features.revenue"),
        "alter table features.revenue add firm_x double",
        "features.revenue",
    ),
    ("public_by_then", timing, f"delete from {BARS} where ticker = '^VIX'", "staging.market_as_of"),
    ("no_backward_fill", timing, "update features.daily set vix = 20", "features.daily"),
    (
        "row_contract",
        rows,
        "delete from features.daily where isodow(feature_date) = 1",
        "features.daily staging.daily_bars",
    ),
    ("correlation", correlations, LEAK, "features.daily"),
    (
        "duplicates",
        check_bars,
        f"insert into raw.bar_conflicts by name select ticker, date, load_id from {BARS} limit 1",
        BARS,
    ),
    ("missing_days", check_bars, f"delete from {BARS} where isodow(date) = 3", BARS),
    *((name, check_bars, fault(reasons[0]), BARS) for name, reasons in FAULTS.items()),
]
# These need a build or a model to fail, and the file named has a test in which they do.
FAILED_ELSEWHERE = {
    "tests/expectations/test_sql_leaks.py": [
        "truncation",
        "truncation_off_calendar",
        "truncation_whole_universe",
        "later_split",
    ],
    "tests/expectations/test_user_features.py": ["reads_only_staging"],
    "tests/expectations/test_data_tests.py": ["data_test"],
    "tests/expectations/test_user_suites.py": ["user_suite"],
    "tests/flows/test_try.py": ["foresight"],
    "tests/minute/test_study.py": ["unbroken_minutes"],
    "tests/minute/test_probe.py": ["future_swap", "class_balance"],
    "tests/ranking/test_study.py": [
        "valid_outcomes",
        "outcomes_known",
        "valid_rankings",
        "rank_correlation",
        "future_members",
    ],
    "tests/revenue/test_study.py": ["label_truncation", "macro_truncation"],
    "tests/expectations/test_fail_closed.py": ["freshness", "unadjusted_splits"],
}


@pytest.fixture(scope="module")
def database(built_market, tmp_path_factory):
    with open_database(shutil.copy(built_market.database, tmp_path_factory.mktemp("checks"))) as connection:
        connection.execute("drop view results.predictions")
        for table, columns in STORED.items():
            connection.execute(f"create or replace table {table} as select {columns}")
        connection.execute(
            "create table copied as from targets.daily; drop view targets.daily; "
            "create table targets.daily as from copied"
        )
        yield connection


@pytest.fixture
def connection(database):
    database.begin()
    yield database
    database.rollback()


def outcomes(checks, name):
    return {check.passed for check in checks if check.name == name}


@pytest.mark.parametrize(("name", "run", "damage", "tables"), CASES, ids=[case[0] for case in CASES])
def test_a_check_passes_sound_rows_fails_damaged_ones_and_never_passes_none(
    connection, name, run, damage, tables
):
    if name == "missing_days":  # the market has gaps in ^TNX
        connection.execute(f"delete from {BARS} where ticker = '^TNX'")
    assert outcomes(run(connection), name) == {True}
    connection.execute(damage)
    assert False in outcomes(run(connection), name)
    for table in tables.split():
        connection.execute(f"delete from {table}")
    assert outcomes(run(connection), name) == (set() if name in OPTIONAL else {False})


def test_old_bars_and_an_unexplained_jump_are_reported(connection):
    assert outcomes(check_bars(connection), "unadjusted_splits") == {True}
    connection.execute(f"update {BARS} set date = date - 4000")
    connection.execute(
        f"insert into quality.doubtful_moves by name select 'A' as ticker, {DAY} as date, 'doubtful' as verdict"
    )
    assert outcomes(check_bars(connection), "freshness") == {False}
    assert outcomes(check_bars(connection), "unadjusted_splits") == {False}


def test_every_check_has_a_test_in_which_it_fails(request):
    for file, names in FAILED_ELSEWHERE.items():
        assert all(name in (request.config.rootpath / file).read_text() for name in names)
    tested = {case[0] for case in CASES}.union(*FAILED_ELSEWHERE.values())
    assert tested == set(RULES) - {"scale"}


def test_a_check_in_python_fails_on_no_rows():
    instant, keys = datetime(2024, 3, 4, tzinfo=UTC), ["date"]
    empty = pa.table({"date": [date(2024, 3, 4)], "known_at": [instant], "x": [1.0]}).slice(0, 0)
    found = [
        check_truncation(lambda _: empty, [instant], keys),
        check_truncation(lambda _: empty, [], keys),
        Comparison("later_split", keys).checks(),
        check_forecasts_ignore_future(lambda _: {}, [0], [date(2024, 3, 4)]),
        check_forecasts_ignore_future(lambda _: {"silent": np.array([np.nan])}, [0], [date(2024, 3, 4)]),
        count_failures(
            duckdb.connect(),
            "unbroken_minutes",
            query="select 'A' as subject, 1 as date, false as failed limit 0",
        ),
    ]
    assert all(found)
    assert not any(check.passed for checks in found for check in checks)
    assert "had no rows to examine" in finding(found[-1][-1])


def test_a_source_with_no_known_at_cannot_be_cut_and_is_refused(connection):
    connection.execute("create table raw.news as select 1 as sentiment")
    connection.execute(
        "update meta.models set depends_on = list_append(depends_on, 'raw.news') where relation = 'staging.daily_bars'"
    )
    with pytest.raises(FoldhouseError, match=r"raw\.news has no known_at"):
        Rebuilder(connection, ["staging.daily_bars"]).database(datetime(2025, 1, 1, tzinfo=UTC))
