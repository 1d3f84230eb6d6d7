"""dbt compiles once for an installation, and a workspace gets what dbt itself would have made."""

import os
import shutil
import subprocess
import sys

import pytest

from benchmarks.common.markets import land, random_bars
from foldhouse import models_dbt
from foldhouse.warehouse.build import compiling, dbt
from foldhouse.warehouse.store import writing

CATALOG = """
    select schema_name, table_name, column_name, data_type, own.comment, coalesce(t.comment, v.comment), t.sql is null
    from duckdb_columns() as own
    left join duckdb_tables() as t using (database_name, schema_name, table_name)
    left join (select *, view_name as table_name from duckdb_views()) as v
        using (database_name, schema_name, table_name)
    where schema_name || '.' || table_name in (select relation from meta.models)
    order by schema_name, table_name, column_index
"""
BUILD = """
import sys
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

with writing(Workspace.at(sys.argv[1])) as draft:
    dbt.build(draft, ["bars", "daily", "daily_metrics"])
print("dbt" in sys.modules)
"""


@pytest.fixture
def model(tmp_path, monkeypatch):
    """The one table of a project of its own, with an empty cache."""
    project = tmp_path / "project"
    shutil.copytree(models_dbt.PROJECT / "macros/project", project / "macros")
    (project / "models").mkdir()
    (project / "dbt_project.yml").write_text(
        "{name: small, profile: foldhouse, flags: {send_anonymous_usage_stats: false}, "
        "models: {small: {+schema: staging, +tags: small, +materialized: table}}}"
    )
    (project / "models/inner.sql").write_text(
        "{{ config(materialized='ephemeral') }} select {{ var('value', 1) }}"
    )
    (project / "models/one.sql").write_text("from {{ ref('inner') }} as given (value)")
    monkeypatch.setattr(models_dbt, "PROJECT", project)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "home"))
    return project / "models/one.sql"


def built(workspace, **variables):
    with writing(workspace) as draft:
        dbt.build(draft, ["small"], small=variables)
        return draft.connection.sql("from staging.one").fetchall()


def test_a_second_workspace_never_imports_dbt(built_market, workspace, query):
    land(workspace, random_bars(["A"], days=60))
    done = subprocess.run([sys.executable, "-c", BUILD, workspace.root], capture_output=True, text=True)
    assert done.stdout == "False\n", done.stderr
    assert query("select count(*) from features.daily") == [(11,)]


def test_relations_seeds_and_descriptions_are_those_that_dbt_makes(workspace):
    def contents():
        seeds = ("sec_tags", "sec_metrics", "revenue_measures")
        return [
            draft.connection.sql(sql).fetchall() for sql in (CATALOG, *(f"from staging.{s}" for s in seeds))
        ]

    with writing(workspace) as draft:
        dbt.build(draft, ["macro", "filings", "revenue"])
        ours = contents()
        compiling.invoke(
            draft.workspace,
            draft.path,
            [*compiling.BUILD, "--select", "tag:macro", "tag:filings", "tag:revenue", "--full-refresh"],
        )
        assert all(ours) and ours == contents()


def test_a_variable_an_edit_or_a_damaged_cache_compiles_again(model, workspace, tmp_path):
    assert built(workspace) == [(1,)]
    assert built(workspace, value=2) == [(2,)]
    for file in tmp_path.glob("home/**/small-*.json"):
        file.write_text(file.read_text()[:20])
    assert built(workspace) == [(1,)]
    model.write_text("{{ config(materialized='view') }} select 3 as value")
    assert built(workspace) == [(3,)]


def test_with_no_home_to_write_to_the_workspace_keeps_it(model, workspace, tmp_path):
    (tmp_path / "home").write_text("not a folder")
    assert built(workspace) == [(1,)] and list(workspace.cache.rglob("small-*.json"))


def test_a_dotenv_file_reaches_neither_dbt_nor_the_settings(model, workspace, tmp_path, monkeypatch):
    (tmp_path / ".env").write_text("DBT_TARGET=of_another_project\nPREFECT_API_URL=http://127.0.0.1:9/api\n")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(os, "environ", os.environ.copy())
    assert built(workspace) == [(1,)]
    assert not {"PREFECT_API_URL", "PYTHON_DOTENV_DISABLED"} & os.environ.keys()
