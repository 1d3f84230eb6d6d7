"""The demo's minute study, on simulated bars whose only pattern is bid-ask bounce."""

import logging
from datetime import date

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.flows.minute import minute_study
from foldhouse.flows.tracking import flow
from foldhouse.ml.minute.simulation import MinuteMarket
from foldhouse.settings.minute import MinuteSettings
from foldhouse.warehouse.calendars import sessions_of
from foldhouse.warehouse.minutes import land_minutes
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


def simulated_bars(ticker: str, market: MinuteMarket, first: date, last: date, seed: int = 0) -> pa.Table:
    """A bar for every minute of New York's regular hours."""
    sessions = sessions_of("XNYS", first, last)
    hours = zip(sessions.opens, sessions.closes, strict=True)
    minutes = np.concatenate([np.arange(opens, closes, np.timedelta64(1, "m")) for opens, closes in hours])
    days = minutes.astype("datetime64[D]")
    starts = pd.DatetimeIndex(
        minutes[(days >= np.datetime64(first)) & (days <= np.datetime64(last))], tz="UTC"
    )
    return pa.Table.from_pandas(market.bars(starts, seed).assign(ticker=ticker))


@flow("demo-minute")
def demo_minute(workspace: Workspace) -> str:
    log.info("Simulating minute bars: a random walk that bounces between a bid and an ask")
    bars = simulated_bars("SIM-BOUNCE", MinuteMarket(prices_a_minute=1), date(2024, 9, 3), date(2024, 12, 31))
    with writing(workspace) as draft:
        land_minutes(draft, bars, source="simulation", simulated=True)
    return minute_study(workspace, MinuteSettings(preset="quick", tickers=["SIM-BOUNCE"]))
