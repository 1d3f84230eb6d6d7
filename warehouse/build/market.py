"""The index that a study names as its market, and the targets that are no plain return."""

from collections.abc import Sequence

from foldhouse.errors import InputError
from foldhouse.features import MARKET_SERIES, NOT_PRICES
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.frozen import TARGETS
from foldhouse.warehouse.build.listings import resolve_tickers
from foldhouse.warehouse.build.user_features import UserFeatures
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, quote_text

SQL = Queries.beside(__file__)
USUAL_MARKET = MARKET_SERIES[0]


def market_of(connection: Connection, settings: DailySettings) -> str | None:
    """As it is stored. None if the run can do without one."""
    if not settings.market and settings.target != "excess":
        return None
    try:
        [market] = resolve_tickers(connection, [settings.market or USUAL_MARKET])
    except InputError as error:
        raise InputError(
            f"The market is not loaded. {error} Load the index, or name another with --market."
        ) from None
    if market in NOT_PRICES:
        raise InputError(f"{market} is no price, so it cannot be the market. Name an index with --market.")
    return market


def market_features(market: str | None) -> list[UserFeatures]:
    """Another index's features are made as a user's are, so the gate tests them in the same way."""
    if market in (None, USUAL_MARKET):
        return []
    return [UserFeatures("market", SQL.text("market_features").replace("$market", quote_text(market)))]


def closing_with(connection: Connection, tickers: Sequence[str], market: str) -> set[str]:
    """Those tickers that, on most of the days that they share with the market, close at the same instant."""
    query = """
        select own.ticker from staging.daily_bars as own join staging.daily_bars as market using (date)
        where own.ticker in $tickers and market.ticker = $market
        group by all having avg((own.known_at = market.known_at)::integer) > 0.5
    """
    return {
        ticker for (ticker,) in connection.execute(query, {"tickers": tickers, "market": market}).fetchall()
    }


def targets_query(target: str, market: str | None) -> str:
    """What `freeze` writes as a run's targets."""
    if target == "excess":
        excess = SQL.text("excess_targets").replace("$market", quote_text(market))
        return f"with own as ({TARGETS}) from ({excess})"
    if target == "volatility":
        return (
            f"select own.*, variance from ({TARGETS}) as own "
            "left join (from targets.volatility where ticker in $tickers and horizon in $horizons) "
            "using (ticker, feature_date, horizon) order by ticker, horizon, feature_date"
        )
    return TARGETS
