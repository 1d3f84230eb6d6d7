"""Set forecasts made elsewhere beside the loaded prices."""

from collections.abc import Sequence

import pandas as pd

from foldhouse.settings.score import Dated, ScoreSettings, Units
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.results.blocks import insert
from foldhouse.warehouse.results.evaluation import SQL
from foldhouse.warehouse.store import Connection


def match_forecasts(
    connection: Connection, given: pd.DataFrame, settings: ScoreSettings, earlier_bars: int
) -> pd.DataFrame:
    """`given`, which is sorted, with each row's outcome, and as `problem` the reason why it has none."""
    asked = {"is_made": settings.dated is Dated.made, "are_prices": settings.units is Units.price}
    with registered(connection, "given", given):
        return SQL.run(connection, "match_forecasts", earlier_bars=earlier_bars, **asked).df()


def days_of(connection: Connection, ticker: str, horizon: int) -> pd.DataFrame:
    return SQL.run(connection, "scored_days", ticker=ticker, horizon=horizon).df()


def store_forecasts(connection: Connection, run_id: str, forecasts: pd.DataFrame) -> None:
    with registered(connection, "forecasts", forecasts):
        insert(connection, "results.predictions", SQL.text("store_forecasts"), run_id=run_id)


def steps_of(connection: Connection, run_id: str) -> pd.DataFrame:
    query = "from metrics.common_steps where run_id = ? order by ticker, horizon, day_number"
    return connection.execute(query, [run_id]).df()


def any_simulated(connection: Connection, tickers: Sequence[str]) -> bool:
    return bool(connection.execute("from raw.tickers where simulated and ticker in ?", [tickers]).fetchall())
