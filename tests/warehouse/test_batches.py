import shutil

import pandas as pd
import pytest

from benchmarks.common.markets import land, random_bars
from foldhouse.features import BUILT_IN, MARKET_SERIES, NOT_PRICES
from foldhouse.warehouse.build import compiling
from foldhouse.warehouse.build.daily import build_daily
from foldhouse.warehouse.build.frozen import freeze
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.db import batches
from foldhouse.warehouse.store import connect, open_database, spill_folder, writing
from foldhouse.workspace import Workspace

DESCRIPTIONS = """
    select schema_name, table_name, column_name, c.comment, t.comment
    from duckdb_columns() as c join duckdb_tables() as t using (database_name, schema_name, table_name)
    where database_name = 'warehouse' order by all
"""


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(batches, "BATCH_ROWS", 700)


def daily_tables(workspace):
    with connect(workspace) as connection:
        names = connection.sql("select relation from meta.models where tag in ('bars', 'daily')").fetchall()
        return {name: connection.sql(f"from {name} order by all").df() for (name,) in names}


def test_new_bars_start_no_dbt_and_give_what_dbt_alone_builds(
    market, query, tmp_path, monkeypatch, small_batches
):
    described = query(DESCRIPTIONS)
    bars = random_bars(["E", "F"], days=300, seed=2)
    bars.loc[100, "close"] = -1
    bars.loc[450:, ["open", "high", "low", "close"]] /= 4
    land(market, bars)
    land(market, random_bars(["A"], days=1, seed=3).assign(date=pd.Timestamp("2026-01-02"), close=None))
    by_hand = Workspace.at(shutil.copytree(market.root, tmp_path / "by_hand"))
    with writing(by_hand) as draft:
        compiling.invoke(draft.workspace, draft.path, ["run", "--select", "tag:bars", "tag:daily"])

    monkeypatch.setattr(compiling, "invoke", lambda *arguments: pytest.fail("dbt was started"))
    with writing(market) as draft:
        assert len(batches.batches(draft.connection, "raw.daily_bars")) > 3
        build_daily(draft, [1], [])

    ours, theirs = daily_tables(market), daily_tables(by_hand)
    assert "E" in set(ours["features.daily"].ticker) and list(ours["quality.doubtful_moves"].ticker) == ["F"]
    for name, rows in theirs.items():
        pd.testing.assert_frame_equal(ours[name], rows, rtol=0, atol=1e-11)
    assert query(DESCRIPTIONS) == described


def test_new_bars_get_the_users_features_too(market, query):
    (market.features / "own.sql").write_text(
        "select ticker, date as feature_date, 1 as one from staging.daily_bars"
    )
    for ticker in "EF":
        land(market, random_bars([ticker], days=60))
        with writing(market) as draft:
            build_daily(draft, [1], read_user_features(market, draft.connection))
    assert query("select count(*) - count(one), count_if(ticker = 'F') from features.daily") == [(0, 11)]


def test_frozen_rows_are_the_same_in_batches(market, monkeypatch):
    def frozen():
        with connect(market) as connection:
            rows = freeze(market, connection, ["D.SS", "A", "C"], [*BUILT_IN, "close"], [1, 5])
        tables = rows.read(rows.tickers())
        shutil.rmtree(rows.folder)
        return rows.fingerprint, *tables

    whole = frozen()
    monkeypatch.setattr(batches, "BATCH_ROWS", 400)
    in_batches = frozen()
    assert in_batches[0] == whole[0]
    assert in_batches[1].equals(whole[1]) and in_batches[2].equals(whole[2])


def test_batches_hold_each_ticker_once_even_with_no_rows(market, small_batches):
    with connect(market) as connection:
        lists = batches.batches(connection, "raw.daily_bars", ["C", "NONE", "B", "A"])
    assert lists == [["A", "B"], ["C", "NONE"]]


def test_memory_is_bounded_for_a_while_and_a_lower_limit_stays():
    def limit():
        return connection.sql("select parse_formatted_bytes(current_setting('memory_limit'))").fetchall()[0][
            0
        ]

    with open_database() as connection:
        connection.execute("set threads = 2; set memory_limit = '64GiB'")
        with batches.bounded_memory(connection):
            assert limit() < 3e9
        assert limit() == 64 * 2**30
        connection.execute("set memory_limit = '1GiB'")
        with batches.bounded_memory(connection):
            assert limit() == 2**30


def test_a_reader_spills_inside_the_workspace_and_leaves_nothing(market, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with connect(market) as connection:
        connection.execute(
            "set threads = 1; set memory_limit = '30MB'; create temp table big as from range(6e6::int)"
        )
        assert list(market.root.glob(".spill-*/*")) and spill_folder(connection) == market.root
    assert not list(market.root.glob(".spill-*")) and list(tmp_path.iterdir()) == [market.root]


def test_dbt_and_python_name_the_same_market_series(workspace):
    workspace.create()
    (workspace.features / "names.sql").write_text("select {{ market_series() }}, {{ is_price() }}")
    with writing(workspace) as draft:
        [rendered] = read_user_features(workspace, draft.connection)
    assert rendered.text == f"select {list(MARKET_SERIES)}, ticker not in {NOT_PRICES}"
