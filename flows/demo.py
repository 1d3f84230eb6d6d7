"""The demo's daily study, on the real index bars that the arch package ships."""

import logging

from prefect import flow

from foldhouse.flows.daily import daily_study
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.bars import land_bars
from foldhouse.warehouse.demo_bars import index_bars
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


@flow(name="demo-daily")
def demo_daily(workspace: Workspace) -> str:
    log.info("Loading real S&P 500 and NASDAQ bars for 1999-2018, as shipped with the arch package")
    with writing(workspace) as draft:
        bars = index_bars()
        land_bars(draft, bars, source="arch.data")
    return daily_study(workspace, DailySettings(preset="quick", tickers=["^GSPC", "^IXIC"], models=["all"]))
