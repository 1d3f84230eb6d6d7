"""The frame that the battery's functions get, and the pandas idioms that they share."""

from collections.abc import Callable, Sequence

import pandas as pd

from foldhouse.warehouse.store import Connection

FRAME = """
    select
        ticker, date, open, high, low, close, volume, last_close, daily_bars.known_at,
        traded_close, traded_volume, dollar_volume, members.date is not null as in_universe
    from staging.daily_bars
    left join staging.traded_bars using (ticker, date)
    left join staging.universe_days as members using (ticker, date)
    where ticker in ? order by ticker, date
"""


def frame_of(connection: Connection, tickers: Sequence[str]) -> pd.DataFrame:
    """Those stocks, the index, and the VIX, which closes later."""
    return connection.execute(FRAME, [[*tickers, "^GSPC", "^VIX"]]).df()


class Stocks:
    """The stocks of a frame. `r` is the day's return, and `surge` its volume over the 20 days before."""

    def __init__(self, frame: pd.DataFrame, named: str = "") -> None:
        self.frame, self.named = frame.assign(r=frame.close / frame.last_close - 1), named
        self.rows = self.frame[~frame.ticker.str.startswith("^")]
        self.stock = pd.Series(pd.factorize(self.rows.ticker)[0], self.rows.index)
        self.day = self.rows.date.dt

    def __getattr__(self, column: str) -> pd.Series:
        return self.rows[column]

    @property
    def surge(self) -> pd.Series:
        return self.volume / self.ago(self.last(self.volume, 20, "mean"))

    @property
    def tomorrow(self) -> pd.Series:
        return self.ago(self.close, -1) / self.close - 1

    def by(self, values: pd.Series, *keys: pd.Series):
        return values.groupby([self.stock, *keys])

    def ago(self, values: pd.Series, bars: int = 1) -> pd.Series:
        return self.by(values).shift(bars)

    def each(self, values: pd.Series, function: Callable[[pd.Series], pd.Series]) -> pd.Series:
        return self.by(values).transform(function)

    def last(self, values: pd.Series, bars: int, how: str) -> pd.Series:
        return self.each(values, lambda own: own.rolling(bars, min_periods=1).agg(how))

    def coming(self, values: pd.Series, bars: int, how: str) -> pd.Series:
        """Of this bar and the next ones, `bars` in all."""
        return self.each(values, lambda own: own[::-1].rolling(bars, min_periods=1).agg(how)[::-1])

    def around(self, values: pd.Series, bars: int, how: str) -> pd.Series:
        return self.each(values, lambda own: own.rolling(2 * bars + 1, center=True, min_periods=1).agg(how))

    def whole(self, values: pd.Series, how: str, *keys: pd.Series) -> pd.Series:
        return self.by(values, *keys).transform(how)

    def period(self, length: str) -> pd.Series:
        return self.day.to_period(length).astype("int64")

    def series(self, ticker: str, days_on: int = 0) -> pd.Series:
        """An index's return on each row's date, or that many calendar days on."""
        own = self.frame[self.frame.ticker == ticker].set_index("date").r
        return pd.Series(own.reindex(self.date + pd.Timedelta(days=days_on)).to_numpy(), self.rows.index)

    def looked_up(self, table: pd.Series, *keys: pd.Series) -> pd.Series:
        """From a table by stock and further keys."""
        wanted = pd.MultiIndex.from_arrays([self.stock, *keys])
        return pd.Series(table.reindex(wanted).to_numpy(), self.rows.index)

    def within(self, values: pd.Series, days: int, how: str) -> pd.Series:
        """Over the later bars of the next `days` calendar days."""
        later = {
            step: self.ago(values, -step).where(
                self.ago(self.date, -step) <= self.date + pd.Timedelta(days=days)
            )
            for step in range(1, days * 5 // 7 + 1)
        }
        return getattr(pd.DataFrame(later), how)(axis=1)

    def dated(self, values: pd.Series, days_early: int) -> pd.DataFrame:
        early = self.date - pd.Timedelta(days=days_early)
        return pd.DataFrame({"ticker": self.ticker, "date": early, "x": values}).dropna()
