"""`load table`: what each close may see of a user's own rows."""

import re

import numpy as np
import pandas as pd
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from foldhouse.errors import InputError
from foldhouse.flows.load import load_table
from foldhouse.warehouse.build.user_features import read_user_features, user_columns
from foldhouse.warehouse.ingest.files.user_table import read_user_table
from foldhouse.warehouse.ingest.ledger import Load
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.user_rows import TableFile, land_table
from foldhouse.warehouse.store import connect, writing

# New York closes at 20:00 UTC in June, and Shanghai at 07:00. June 2, 2025 is a Monday.
WEEK = "select ticker, date as feature_date from staging.daily_bars where date between '2025-06-03' and '2025-06-06'"


@pytest.fixture
def file(tmp_path):
    def write(text, name="mine.csv"):
        (tmp_path / name).write_text(text.replace(" | ", "\n") + "\n")
        return tmp_path / name

    return write


def seen(workspace, ticker="A", column="t.x"):
    """At the closes of Tuesday to Friday."""
    with connect(workspace) as connection:
        rows, _ = user_columns(connection, read_user_features(workspace, connection), WEEK)
    own = rows.to_pandas().query("ticker == @ticker").sort_values("feature_date")
    return [None if np.isnan(value) else value for value in own[column]]


def test_a_row_is_invisible_until_the_first_close_at_or_after_its_known_at(market, file):
    rows = "ticker,known_at,x | A,2025-06-03T20:00:01Z,1 | a,2025-06-05T16:00:00-04:00,2 | B,2025-06-06T20:00:01Z,3"
    load_table(market, "t", [file(rows)])
    assert seen(market) == [None, 1, 2, 2]
    assert seen(market, "B") == seen(market, "C") == [None] * 4


def test_a_row_of_the_whole_market_reaches_each_exchange_at_its_own_close(market, file):
    load_table(market, "t", [file("known_at,x | 2025-06-04T12:00:00Z,1")])
    assert (seen(market), seen(market, "D.SS")) == ([None, 1, 1, 1], [None, None, 1, 1])


def test_an_old_dates_revision_displaces_nothing_and_a_row_expires(market, file):
    rows = (
        "ticker,date,known_at,x | A,2025-04-30,2025-06-02,1 | A,2025-04-30,2025-06-03,2"
        " | A,2025-03-31,2025-06-04,9 | B,2025-04-30,2025-06-01,5"
    )
    load_table(market, "t", [file(rows)], max_age=3)
    assert (seen(market), seen(market, "B")) == ([1, 2, 2, 2], [5, 5, None, None])


def test_a_value_that_a_later_file_changes_stays_in_the_past(market, file, foldhouse, query):
    first, second = (
        file("ticker,date,x | A,2025-06-03,1"),
        file("ticker,date,x | A,2025-06-03,7 | A,2025-06-04,2", "2.csv"),
    )
    load_table(market, "t", [first], lag=1)
    assert "count from now" in foldhouse("load", "table", "t", second, "--lag", 1).err
    assert seen(market) == [None, 1, 2, 2]
    assert query("select x from staging.my_t order by known_at") == [(1,), (2,), (7,)]
    assert not load_table(market, "t", [second], lag=1).is_recorded

    load_table(market, "t", [second], lag=1, replace=True)
    assert seen(market) == [None, 7, 2, 2]
    assert not load_table(market, "t", [second], lag=1, replace=True).is_recorded


def test_undo_takes_back_one_load_and_a_removal(market, file, foldhouse, query):
    first = load_table(market, "t", [file("ticker,date,x,grade | A,2025-06-03,0.1,AA")], lag=0)
    load_table(market, "t", [file("ticker,date,x,grade | A,2025-06-03,7, | A,2025-06-05,2,")], lag=0)
    assert foldhouse("remove", "table", "T").status == 0
    assert query("from duckdb_views() where view_name = 'my_t'") == []
    assert foldhouse("undo").status == 0
    assert seen(market) == [0.1, 0.1, 2, 2]
    assert query("select max(grade) from staging.my_t") == [("AA",)]
    assert foldhouse("undo", first.load_id).status == 0
    assert seen(market) == [7, 7, 2, 2]
    assert foldhouse("undo").status == 0
    assert query("from raw.user_rows") == query("from meta.delivered_rows") == []


def test_a_cik_reaches_the_symbol_that_it_had_at_the_time(market, file, foldhouse):
    members = file(
        "ticker,start,end,cik | A,2020-01-02,2025-06-03,11 | A,2025-06-04,,22 | B,2020-01-02,,11", "u.csv"
    )
    assert foldhouse("load", "universe", members).status == 0
    rows = "cik,date,x | 0000000011,2025-06-03,1 | 22,2025-06-03,9 | 22,2025-06-05,2 | "
    rows += "11,2025-06-06,3 | 33,2025-06-03,4"
    assert "1 have no ticker" in load_table(market, "t", [file(rows)], lag=0).entries[0].note
    assert (seen(market), seen(market, "B")) == ([1, 1, 2, 2], [1, 1, 1, 3])


def test_a_file_that_does_not_fit_the_stored_table_is_refused(workspace, file, query):
    days = " | ".join(f"A,2025-06-{day:02},{day}" for day in range(1, 20))
    load_table(workspace, "t", [file(f"ticker,date,x | {days}")], lag=0)
    with pytest.raises(InputError, match=r"another time of publication.*--replace"):
        load_table(workspace, "t", [file(f"ticker,date,x | {days}")], lag=1)
    with pytest.raises(InputError, match="has y, and lacks x"):
        load_table(workspace, "t", [file(f"ticker,date,y | {days}")], lag=0)
    assert query("select count(*) from raw.user_rows") == [(19,)]


@pytest.mark.parametrize(
    ("text", "lag", "options", "public_at"),
    [
        ("known_at,x | 2025-06-03,1", None, {}, "2025-06-04 00:00"),
        ("known_at,x | 2025-06-03,1", 2, {}, "2025-06-06 00:00"),
        ("Release Date,x | 2025-06-03,1", None, {"timezone": "America/New_York"}, "2025-06-04 04:00"),
        ("known_at,x | 2025-06-03 16:30,1", None, {"timezone": "America/New_York"}, "2025-06-03 20:30"),
        ("known_at,time,x | 2025-06-03,16:30,1", None, {"timezone": "UTC"}, "2025-06-03 16:30"),
        ("date,x | 2025-06-03,1", 45, {}, "2025-07-18 00:00"),
        (",ticker,x | 2025-06-03,A,1", 1, {}, "2025-06-04 00:00"),
        ("day,out,x | 2025-05-31,2025-06-03,1", None, {"headers": {"known_at": "out"}}, "2025-06-04 00:00"),
    ],
)
def test_a_row_is_public_no_earlier_than_its_file_says(file, text, lag, options, public_at):
    read = read_user_table(file(text), ReadOptions(**options), lag)
    assert read.rows["stated_at"].tolist() == [pd.Timestamp(public_at, tz="UTC")]
    assert read.number_columns == ["x"]


def test_columns_are_named_plainly_and_told_apart_by_what_they_hold(file):
    text = "Symbol,Date,Short Interest (%),Rated,Fiscal end,Beat | 7203.t,2025-06-03,1.5,AA,2025-03-31,True"
    read = read_user_table(file(text), ReadOptions(), 1)
    assert (read.number_columns, read.text_columns) == (["short_interest", "beat"], ["rated", "fiscal_end"])
    assert read.rows[["entity", "short_interest", "beat"]].values.tolist() == [["7203.T", 1.5, 1]]
    wide = read_user_table(file("date,KO,brk-b | 2025-06-03,1, | 2025-06-04,2,3"), ReadOptions(wide=True), 1)
    assert wide.rows[["entity", "value"]].values.tolist() == [["KO", 1], ["KO", 2], ["BRK-B", 3]]


@pytest.mark.parametrize(
    ("text", "arguments", "cause"),
    [
        ("ticker,date,x | A,2025-06-03,1", [], "nothing says when each row became public"),
        (",ticker,x | 2025-06-03,A,1", [], "nothing says when each row became public"),
        ("ticker,date,x | A,2025-06-03,1", ["--lag", -1], "from 0 to"),
        ("ticker,known_at,x | A,2025-06-03 17:00,1", [], "line 2.*no zone.*--timezone"),
        ("ticker,known_at,x | A,2025-06-03,1 | A,,2", [], "line 3.*known_at is empty"),
        ("ticker,timestamp,x | A,2025-06-03 17:00,1", ["--lag", 0], "--column known_at=timestamp"),
        (
            "firm,date,x | A,2025-06-03,1 | B,2025-06-03,2",
            ["--lag", 1],
            "lines 2 and 3.*--column ticker=NAME",
        ),
        ("ticker,date,x | A,2025-06-03,1 | ,2025-06-04,2", ["--lag", 1], "line 3: ticker is empty"),
        ("cik,date,x | KO,2025-06-03,1", ["--lag", 1], "line 2: cik 'KO'"),
        ("ticker,date,x | A,2025-06-03,1 | A,2025-06-04,1o | A,2025-06-05,2", ["--lag", 1], "line 3: x '1o'"),
        ("ticker,date,P/E,p e | A,2025-06-03,1,2", ["--lag", 1], "would be called 'p_e'"),
        ("ticker,date | A,2025-06-03", ["--lag", 1], "no values"),
    ],
)
def test_a_bad_file_is_refused_with_its_remedy(foldhouse, workspace, file, text, arguments, cause):
    outcome = foldhouse("load", "table", "t", file(text), *arguments)
    assert outcome.status == 2 and re.search(cause, outcome.err), outcome.err
    assert not workspace.database.exists()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=8)
@given(st.sets(st.tuples(st.integers(0, 5), st.integers(0, 150)), min_size=1, max_size=12), st.integers(1, 4))
def test_each_close_has_the_newest_public_revision_of_the_newest_public_date(market, pairs, max_age):
    start = pd.Timestamp("2025-06-01", tz="UTC")
    rows = [
        (start + pd.Timedelta(days=d), start + pd.Timedelta(hours=h), x) for x, (d, h) in enumerate(pairs)
    ]
    frame = pd.DataFrame(rows, columns=["date", "stated_at", "x"]).assign(entity="A")
    with writing(market) as draft:
        land_table(
            draft.connection, Load("table"), "t", TableFile("", "ticker", ["x"], [], frame), max_age, True
        )
    expected = []
    for close in pd.date_range("2025-06-03 20:00", periods=4, tz="UTC"):
        newest = max((row for row in rows if row[1] <= close), default=None)
        expected.append(newest[2] if newest and close - newest[1] <= pd.Timedelta(days=max_age) else None)
    assert seen(market) == expected
