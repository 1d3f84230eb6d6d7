"""A run that is worked through in batches of tickers gives what it gives in one go."""

import shutil

import pandas as pd
import pytest

from foldhouse.flows.studies.analysis import analyse
from foldhouse.reports.reader import KEPT_BY_BATCH, reading
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.db import batches
from foldhouse.warehouse.db.migrations import own_tables
from foldhouse.warehouse.results import blocks, kept
from foldhouse.warehouse.results.pruning import remove_results
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import connect, writing

VIEWS = [*sorted(KEPT_BY_BATCH), "metrics.verdicts"]
ANALYSED = ["results.trials", "results.fold_shifts", "results.confidence_sets", "results.correlated_nulls"]


@pytest.fixture
def large(stored, workspace, monkeypatch):
    workspace.create()
    shutil.copy(stored.database, workspace.database)
    monkeypatch.setattr(batches, "BATCH_ROWS", 1000)
    with connect(workspace) as connection:
        assert len(batches.batches_of_run(connection, "many")) == 3
    return workspace


def assert_same_rows(connection, stored, relation):
    keys = "columns('^(ticker|model|seed|fold_offset|fold_id|strategy|question|target_date)$')"
    query = f"from {relation} where run_id = 'many' order by {keys}"
    with connect(stored) as whole:
        expected = whole.sql(query).df()
    assert len(expected)
    pd.testing.assert_frame_equal(connection.sql(query).df(), expected, rtol=1e-9)


def test_the_analysis_is_the_same_in_batches(large, stored):
    with writing(large) as draft:
        for table in ANALYSED:
            draft.connection.execute(f"delete from {table} where run_id = 'many'")
        kept.remove(draft.connection, ["many"])
        analyse(draft, "many")
        for table in (*ANALYSED, *VIEWS):
            assert_same_rows(draft.connection, stored, table)


def test_the_kept_views_equal_those_worked_out_again_in_batches(large, stored):
    with writing(large) as draft:
        assert len(kept.kept_of(draft.connection, "many")) == 4
        kept.remove(draft.connection, ["many"])
        assert not kept.kept_of(draft.connection, "many") and kept.kept_of(draft.connection, "one")
    with reading(large, "many") as reader:
        for view in VIEWS:
            assert_same_rows(reader.holding(view), stored, view)
            assert_same_rows(reader.warehouse, stored, view)


def test_new_sql_is_not_answered_from_the_kept_rows(large):
    with writing(large) as draft:
        draft.connection.execute(
            "update store.metrics_by_fold set n = 0; update meta.builds set fingerprint = 'of other SQL'"
        )
        assert draft.connection.sql(
            "select max(n) from metrics.by_fold where run_id = 'many'"
        ).fetchall() == [(0,)]
        dbt.build(draft, ["daily_metrics"])
        assert draft.connection.sql("from metrics.by_fold where run_id = 'many' and n > 0").fetchall()


def test_an_export_is_the_same_in_batches(large, stored, foldhouse, tmp_path):
    for style, read in (("parquet", pd.read_parquet), ("csv", pd.read_csv)):
        options = ["--format", style, "--view", "equity", "--view", "aligned_predictions", "--out", tmp_path]
        assert foldhouse("export", "many", *options).status == 0
        with connect(stored) as whole:
            expected = whole.sql("from metrics.equity where run_id = 'many'").df()
        found = read(tmp_path / f"equity.{style}")
        assert sorted(found["equity"]) == pytest.approx(sorted(expected["equity"]), rel=1e-9)
        assert (
            read(tmp_path / f"aligned_predictions.{style}").groupby("ticker")["forecasts.trees"].count().min()
            > 0
        )


def test_a_run_whose_rows_are_not_kept_yet_is_in_the_views_and_no_run_is_there_twice(large):
    counts = "select run_id, count(*) from metrics.by_fold group by all"
    with writing(large) as draft:
        connection = draft.connection
        before = dict(connection.sql(counts).fetchall())
        for table in sorted(name for name in own_tables() if name.startswith("results.")):
            if (
                table.removeprefix("results.") not in blocks.SHARED
                and "run_id" in connection.table(table).columns
            ):
                rows = f"select * replace ('copy' as run_id) from {table} where run_id = 'many'"
                connection.execute(f"insert into {table} {rows}")
        for table in blocks.SHARED:
            rows = connection.sql(
                f"select * exclude (run_id) from results.{table} where run_id = 'many'"
            ).df()
            insert_rows(connection, f"results.{table}", "copy", rows)
        assert not kept.kept_of(connection, "copy")
        assert dict(connection.sql(counts).fetchall()) == before | {"copy": before["many"]}
    remove_results(large, ["many"])
    with connect(large) as connection:
        before["copy"] = before.pop("many")
        assert dict(connection.sql(counts).fetchall()) == before
