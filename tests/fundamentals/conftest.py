"""A made-up market whose firms' figures are known by construction."""

import shutil

import numpy as np
import pandas as pd
import pytest

from foldhouse.errors import GateError
from foldhouse.flows.load import load_prices, load_universe
from foldhouse.flows.run.record import Run
from foldhouse.flows.sec import load_fundamentals
from foldhouse.flows.studies.flow import build
from foldhouse.flows.studies.ranking.study import Ranking
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.results.runs import RunRecord
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace
from tests.fundamentals.firms import FIRMS, bars_of, facts_of
from tests.stand_ins import trading_days


def build_and_gate(workspace, tamper=lambda connection: None, signals="fundamental"):
    """The run, whether or not the gate stopped it."""
    run = Run(workspace, RunRecord("build", RankingSettings(signals=signals)))
    try:
        with writing(workspace) as draft:
            tamper(draft.connection)
            build(run, draft, Ranking(run.record.settings), for_training=False)
    except GateError:
        assert not all(check.passed for check in run.checks)
    return run


@pytest.fixture(scope="session")
def filers(tmp_path_factory):
    """The workspace after a build, and that run. F00 has no CIK."""
    folder, days = tmp_path_factory.mktemp("filers"), trading_days("2019-01-02", "2021-12-31")
    workspace, rng = Workspace.at(folder / "workspace"), np.random.default_rng(0)
    members = pd.DataFrame({"ticker": [f"F{n:02}" for n in FIRMS], "start": None, "end": None, "cik": FIRMS})
    for load, rows in (
        (load_prices, pd.concat(bars_of(number, days, rng) for number in FIRMS)),
        (load_universe, members),
        (load_fundamentals, pd.concat(facts_of(number) for number in FIRMS[1:])),
    ):
        rows.to_parquet(folder / "rows.parquet", index=False)
        assert not load(workspace, [folder / "rows.parquet"]).errors
    return workspace, build_and_gate(workspace)


@pytest.fixture
def gate(filers, workspace):
    """On the test's own copy of that warehouse."""
    workspace.create()
    shutil.copy(filers[0].database, workspace.database)
    return lambda *tamper, **signals: build_and_gate(workspace, *tamper, **signals)
