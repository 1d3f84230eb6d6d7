"""What holds for every view of the daily study."""

import json
import shutil

import duckdb
import pandas as pd
import pytest

from benchmarks.evaluation.made_up import noise_forecasts, outcomes, store_folds, store_run
from foldhouse.flows.studies.analysis import analyse
from foldhouse.warehouse import store
from foldhouse.workspace import Workspace


@pytest.fixture(scope="module")
def plain_client(draft, tmp_path_factory):
    """A bare DuckDB with a renamed copy of the warehouse attached, and the names of its views."""
    workspace = Workspace.at(tmp_path_factory.mktemp("filled"))
    shutil.copy(draft.workspace.database, workspace.database)
    rows = pd.concat([outcomes(ticker, 300) for ticker in "AB"], ignore_index=True)
    first, second = (noise_forecasts(rows, ["zero", "logistic", "ridge"], seed) for seed in (0, 1))
    with store.writing(workspace) as filling:
        store_run(filling.connection, "1", pd.concat([first, second, first.assign(fold_offset=5)]))
        store_folds(filling.connection, "1", rows)
        analyse(filling, "1")
        store_run(filling.connection, "2", first)
    client = duckdb.connect()
    client.execute(
        f"attach '{workspace.database.rename(workspace.root / 'renamed.db')}' as other (read_only)"
    )
    names = client.sql("select view_name from duckdb_views() where schema_name = 'metrics'").fetchall()
    return client, [f"other.metrics.{name}" for (name,) in names]


def test_every_view_answers_from_a_plain_client_with_no_nan_or_infinity(plain_client):
    client, views = plain_client
    answers = {view: client.sql(f"from {view} where run_id = '1'").fetchall() for view in views}
    assert sum(map(bool, answers.values())) >= 24
    for view, rows in answers.items():
        assert all(abs(cell) < float("inf") for row in rows for cell in row if isinstance(cell, float)), view


def block_scans(node):
    if node["extra_info"].get("Table", "").endswith("store.blocks"):
        yield node["extra_info"]
    for child in node["children"]:
        yield from block_scans(child)


def test_a_query_for_one_run_reads_no_other_runs_predictions(plain_client):
    client, views = plain_client
    # A view of two runs is asked for both.
    both = {
        view: " and other_run_id = '2'" * ("other_run_id" in client.sql(f"from {view}").columns)
        for view in views
    }
    plans = {
        view: client.sql(f"explain (format json) from {view} where run_id = '1'{both[view]}").fetchall()[0]
        for view in views
    }
    scans = [(view, scan) for view, plan in plans.items() for scan in block_scans(json.loads(plan[1])[0])]
    assert len(scans) > len(views)
    assert [view for view, scan in scans if "run_id" not in str(scan.get("Filters"))] == []


def test_every_view_and_column_is_described(plain_client):
    client, _ = plain_client
    undescribed = """
        select table_name, column_name from duckdb_columns() where schema_name = 'metrics' and comment is null
        union all select view_name, '' from duckdb_views() where schema_name = 'metrics' and comment is null
    """
    assert client.sql(undescribed).fetchall() == []


def test_a_model_with_no_statistic_has_no_p_value_for_its_largest(plain_client):
    client, _ = plain_client
    across = client.sql("from other.metrics.cross_ticker where run_id = '1'").df()
    assert across.direction_max_t_p.isna().to_list() == (across.model == "zero").to_list()
