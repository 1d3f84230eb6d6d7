import shutil
from itertools import count

import pytest

from foldhouse.flows.sec import load_fundamentals, load_sec
from foldhouse.warehouse import store
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.rebuild import Rebuilder
from foldhouse.workspace import Workspace
from tests.revenue.filings import write_quarter, write_table


@pytest.fixture(scope="session")
def compiled(tmp_path_factory):
    """A warehouse with no filings, on which dbt has built the study's models."""
    workspace = Workspace.at(tmp_path_factory.mktemp("compiled"))
    with store.writing(workspace) as draft:
        dbt.build(draft, ["macro", "filings", "revenue", "revenue_metrics"])
    return workspace


@pytest.fixture(scope="session")
def built(compiled, tmp_path_factory):
    """Load some filings, and run dbt's compiled SQL for `relation` on them. Gives a function that queries."""
    numbers, folder = count(), tmp_path_factory.mktemp("built")

    def build(relation, filings=(), table=(), files=(), load=load_sec):
        workspace = Workspace.at(folder / str(next(numbers)))
        workspace.create()
        shutil.copy(compiled.database, workspace.database)
        if filings:
            files = [write_quarter(workspace.root / "quarter.zip", filings)]
        if table:
            files, load = [write_table(workspace.root / "table.csv", table)], load_fundamentals
        assert not load(workspace, files).errors
        with store.connect(workspace) as connection:
            return Rebuilder(connection, relation.split()).database().sql

    return build
