"""The demo's simulated market. It goes once it is studied, as its universe would shut out a user's own stocks."""

import logging
from datetime import date

import pyarrow as pa

from foldhouse.flows import undo
from foldhouse.ml.ranking.simulation import StockMarket
from foldhouse.warehouse.calendars import NEW_YORK, days_between
from foldhouse.warehouse.ingest.bars.landing import land_bars
from foldhouse.warehouse.ingest.ledger import Load
from foldhouse.warehouse.ingest.universe import Spell, land_universe
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

SOURCE = "simulation"
MARKET, FIRST_DAY, LAST_DAY = StockMarket(), date(2009, 1, 1), date(2018, 12, 31)


def load_market(
    workspace: Workspace, market: StockMarket = MARKET, first: date = FIRST_DAY, last: date = LAST_DAY
) -> None:
    log.info("Loading %d SIMULATED stocks, with planted momentum and delistings", market.stocks)
    bars, members = market.simulate(days_between(NEW_YORK, first, last))
    dated = {name: members[name].astype("date32[pyarrow]") for name in ("start", "end")}
    spells = [
        Spell(row["ticker"], row["start"], row["end"], row["sector"], None, row["delisting_return"])
        for row in pa.Table.from_pandas(members.assign(**dated)).to_pylist()
    ]
    with writing(workspace) as draft:
        table = pa.Table.from_pandas(bars.astype({"date": "date32[pyarrow]"}), preserve_index=False)
        land_bars(draft, table, source=SOURCE, simulated=True)
        land_universe(draft, load := Load("universe"), SOURCE, spells, replace=False)
        load.record(draft.connection)


def remove_market(workspace: Workspace) -> None:
    with connect(workspace) as connection:
        tickers = [
            ticker for (ticker,) in connection.sql("select distinct ticker from raw.universe").fetchall()
        ]
    undo.remove_tickers(workspace, tickers)
    undo.remove_universe(workspace)
