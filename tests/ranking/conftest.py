import shutil
from datetime import date

import pandas as pd
import pytest

from benchmarks.common.markets import land
from foldhouse.cli.main import app
from foldhouse.flows.studies import run_afresh
from foldhouse.ml.ranking.simulation import StockMarket
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.calendars import days_between
from foldhouse.workspace import Workspace

FIRST, LAST = date(2014, 1, 1), date(2018, 12, 31)
HALT = pd.Timestamp("2016-05-20"), pd.Timestamp("2016-07-08")
SETTINGS = RankingSettings(
    preset="quick", models=["all"], signals=["momentum_12_1"], train_years=2, top_k=5, jobs=1
)


@pytest.fixture(scope="session")
def stock_market():
    """Simulated bars and members. SIM001 is halted across two month ends, and SIM002 to SIM005 join late."""
    bars, members = StockMarket(stocks=40, drift=0.0015).simulate(days_between("XNYS", FIRST, LAST))
    members.loc[2:5, "start"] = pd.Timestamp("2017-03-15")
    members = members[~(members["start"] > members["end"])]
    members.loc[members.index[:24], "sector"] = "Energy"
    return bars[~((bars["ticker"] == "SIM001") & bars["date"].between(*HALT))], members


def load(workspace, bars, members):
    land(workspace, bars)
    members.to_csv(file := workspace.root / "members.csv", index=False)
    app(["-w", str(workspace.root), "load", "universe", str(file)], standalone_mode=False)


@pytest.fixture(scope="session")
def studied(stock_market, tmp_path_factory):
    """A workspace with one run of every model. Tests copy it before they write."""
    workspace = Workspace.at(tmp_path_factory.mktemp("ranking"))
    load(workspace, *stock_market)
    run_afresh(workspace, SETTINGS)
    return workspace


@pytest.fixture
def ranked(studied, workspace):
    shutil.copytree(studied.root, workspace.root)
    return workspace
