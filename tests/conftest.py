import gc
import inspect
import logging
import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from benchmarks.common.markets import land, random_bars
from foldhouse.cli.main import app, main
from foldhouse.flows.serve.server import own_server
from foldhouse.warehouse.build.daily import build_daily
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

# Tests run side by side, and OpenMP threads that spin while they wait would starve each other.
os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
# Tests never report to a server of the user's.
os.environ.pop("PREFECT_API_URL", None)

# As the command does: looking for garbage among the objects of dbt and PyTorch is slow.
gc.set_threshold(50_000)
# dbt inspects its stack dozens of times a command. For the frames of an xdist worker that would search every module.
inspect.modulesbyfile["<string>"] = "__main__"

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


def pytest_collection_finish():
    """statsmodels collects garbage at each call, and need not search all that the tests have imported."""
    gc.freeze()


@pytest.fixture(scope="session", autouse=True)
def no_drawing():
    """A report takes seconds to draw. The tests of reports switch it back on."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("FOLDHOUSE_REPORTS__DRAW", "false")
        yield


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the real data is not beside this checkout")
    return REAL_DATA


@pytest.fixture(scope="session")
def prefect_server(tmp_path_factory):
    home = tmp_path_factory.mktemp("prefect")
    with own_server(home, port=0) as server, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PREFECT_HOME", str(home))
        yield server


@pytest.fixture
def prefect_api(prefect_server, monkeypatch):
    """Flows report to a real server, and this is a client of it."""
    from prefect import get_client
    from prefect.settings import temporary_settings

    for name, value in prefect_server.client_settings.items():
        monkeypatch.setenv(name, value)
    with (
        temporary_settings(prefect_server.client_settings | {"PREFECT_LOGGING_TO_API_ENABLED": False}),
        get_client(sync_client=True) as client,
    ):
        yield client


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "workspace")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def foldhouse(workspace, capsys, monkeypatch):
    """Run the command line in this process, on the test's workspace."""

    monkeypatch.setattr(logging.getLogger("foldhouse"), "handlers", [])

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["foldhouse", "-w", str(workspace.root), *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return command


@pytest.fixture(scope="session")
def built_market(tmp_path_factory):
    """Simulated bars after dbt: A, B and C in New York, D.SS in Shanghai, and market series with gaps."""
    workspace = Workspace.at(tmp_path_factory.mktemp("market"))
    bars = random_bars(["A", "B", "C", "^GSPC", "^VIX", "^TNX"], days=420)
    days = bars["date"].unique()
    in_gap = (bars["ticker"] == "^TNX") & bars["date"].isin(days[[*range(70, 78), 200]])
    starts_late = (bars["ticker"] == "^VIX") & (bars["date"] < days[52])
    land(workspace, bars[~in_gap & ~starts_late])
    land(workspace, random_bars(["D.SS"], days=400, seed=1, exchange="XSHG"))
    with writing(workspace) as draft:
        build_daily(draft, [1], [])
    return workspace


@pytest.fixture
def market(built_market, workspace):
    """The test's own copy of that warehouse, with settings for so short a history."""
    workspace.create()
    shutil.copy(built_market.database, workspace.database)
    # The copies have the same rows, so a check that one has passed holds for the next.
    for own in (workspace, built_market):
        own.cache.mkdir(exist_ok=True)
    (passed := built_market.cache / "checks").mkdir(exist_ok=True)
    (workspace.cache / "checks").symlink_to(passed)
    workspace.settings_file.write_text('[daily]\ntrain_rows = 150\nrefit = "quarterly"\njobs = 1\n')
    return workspace


@pytest.fixture(scope="session")
def real_market(real_data, tmp_path_factory):
    """The 30 large caps and the three market series, after dbt. Tests copy it before they write."""
    workspace = Workspace.at(tmp_path_factory.mktemp("real_market"))
    arguments = ["load", "prices", real_data / "market/daily", real_data / "market/macro"]
    app(["-w", str(workspace.root), *map(str, arguments)], standalone_mode=False)
    with writing(workspace) as draft:
        build_daily(draft, [1], [])
    return workspace


@pytest.fixture
def query(workspace):
    def rows(sql, *parameters):
        with connect(workspace) as connection:
            return connection.execute(sql, list(parameters)).fetchall()

    return rows
