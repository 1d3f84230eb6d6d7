"""The demo's studies of daily bars, on the real index bars that the arch package ships."""

import logging
from datetime import date

from foldhouse.flows.daily import daily_study
from foldhouse.flows.decomposition import decomposition_study
from foldhouse.flows.tracking import flow
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.decomposition import DecompositionSettings
from foldhouse.warehouse.bars import land_bars
from foldhouse.warehouse.demo_bars import SOURCE, index_bars
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


@flow("demo-daily")
def demo_daily(workspace: Workspace) -> str:
    log.info("Loading real S&P 500 and NASDAQ bars for 1999-2018, as shipped with the arch package")
    with writing(workspace) as draft:
        bars = index_bars()
        land_bars(draft, bars, source=SOURCE)
    return daily_study(workspace, DailySettings(preset="quick", tickers=["^GSPC", "^IXIC"], models=["all"]))


def demo_decomposition(workspace: Workspace) -> str:
    """Both protocols, on the S&P 500 that `demo_daily` has loaded."""
    settings = DecompositionSettings(
        preset="quick",
        tickers=["^GSPC"],
        start=date(2012, 1, 1),
        models=["ssa_vmd_bigru"],
        protocol="whole_series",
    )
    return decomposition_study(workspace, settings)
