"""Runs share equal forecasts, and each still reads exactly what it stored."""

import duckdb
import pandas as pd
import pytest

from benchmarks.evaluation.made_up import noise_forecasts, outcomes
from foldhouse.warehouse.db.migrations import migrate
from foldhouse.warehouse.results import blocks
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import open_database

ORDER = ["ticker", "model", "target_date"]
FORECASTS = noise_forecasts(pd.concat([outcomes(name, 900) for name in "AB"]), ["zero", "ridge"])
WEEK_BEFORE = FORECASTS[FORECASTS.target_date < sorted(FORECASTS.target_date.unique())[-5]]


@pytest.fixture
def connection():
    with open_database() as connection:
        migrate(connection)
        insert_rows(connection, "results.predictions", "1", WEEK_BEFORE)
        yield connection


def reads_back(connection, run_id, rows):
    query = f"select y_pred from results.predictions where run_id = '{run_id}' order by {', '.join(ORDER)}"
    return connection.sql(query).df().y_pred.tolist() == rows.sort_values(ORDER).y_pred.tolist()


def stored_rows(connection):
    return connection.sql("select count(*) from store.predictions").fetchall()[0][0]


def test_a_week_later_only_the_last_quarter_is_stored_and_outlasts_the_run_that_it_shares_with(connection):
    insert_rows(connection, "results.predictions", "2", FORECASTS)
    assert 0 < stored_rows(connection) - len(WEEK_BEFORE) <= 4 * 72
    assert reads_back(connection, "1", WEEK_BEFORE) and reads_back(connection, "2", FORECASTS)
    blocks.remove(connection, ["1"])
    assert stored_rows(connection) == len(FORECASTS) and reads_back(connection, "2", FORECASTS)
    assert reads_back(connection, "1", FORECASTS[:0])


def test_a_forecast_that_differs_in_its_last_digit_is_not_shared(connection):
    other = WEEK_BEFORE.reset_index(drop=True)
    other.loc[other.y_pred.idxmax(), "y_pred"] *= 1 + 2**-52
    insert_rows(connection, "results.predictions", "2", other)
    assert reads_back(connection, "2", other) and not reads_back(connection, "1", other)


def test_rows_that_were_edited_are_not_handed_to_a_later_run(connection):
    connection.execute("update store.predictions set y_pred = y_true")
    insert_rows(connection, "results.predictions", "2", WEEK_BEFORE)
    assert reads_back(connection, "2", WEEK_BEFORE)


def test_a_row_with_no_date_is_refused_and_not_dropped(connection):
    with pytest.raises(duckdb.ConstraintException):
        insert_rows(connection, "results.predictions", "2", FORECASTS[:1].assign(target_date=pd.NaT))
