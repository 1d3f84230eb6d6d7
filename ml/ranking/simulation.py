"""A made-up stock market with sectors, a factor of known size, new listings and failures."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from foldhouse.ml.core.folds import Days

SECTORS = ("Energy", "Finance", "Health", "Industry", "Technology")
# A stock's own drift fades by this much a day, so half of it is left after a year.
PERSISTENCE = 0.5 ** (1 / 252)
FAILS_BELOW, DELISTING_RETURN = 0.3, -0.3


@dataclass(frozen=True)
class StockMarket:
    """Each stock has a slow drift of its own, which past returns reveal. With a `drift` of 0 nothing can be ranked."""

    stocks: int = 80
    drift: float = 0.0007  # its standard deviation over stocks, a day
    seed: int = 0
    prefix: str = "SIM"

    def simulate(self, days: Days) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Bars, and spells of membership. A fifth of the stocks list late, and one that loses 70% is delisted."""
        shape = len(days), self.stocks
        shared, own = np.random.default_rng(0), np.random.default_rng([1, self.seed])
        market, sectors = (
            0.01 * shared.standard_normal(len(days)),
            0.006 * shared.standard_normal((len(days), 5)),
        )
        sector = own.integers(len(SECTORS), size=self.stocks)
        drifts = self.drift * own.standard_normal(shape)
        for row in range(1, len(days)):
            drifts[row] = PERSISTENCE * drifts[row - 1] + np.sqrt(1 - PERSISTENCE**2) * drifts[row]
        noise = own.uniform(0.01, 0.02, self.stocks) * own.standard_t(6, shape).clip(-6, 6) / np.sqrt(1.5)
        returns = (
            0.0004
            + market[:, None] * own.uniform(0.6, 1.4, self.stocks)
            + sectors[:, sector]
            + drifts
            + noise
        )
        first = np.where(own.random(self.stocks) < 0.2, own.integers(len(days) // 2, size=self.stocks), 0)
        has_listed = np.arange(len(days))[:, None] >= first
        close = np.cumprod(1 + returns * has_listed, axis=0)
        has_failed = close < FAILS_BELOW
        fails = has_failed.any(axis=0)
        last = np.where(fails, has_failed.argmax(axis=0), len(days) - 1)
        tickers = np.array([f"{self.prefix}{number:03}" for number in range(self.stocks)])
        stock, day = np.nonzero((has_listed & (np.arange(len(days))[:, None] <= last)).T)
        price, reach = 50 * close[day, stock], 0.01 * own.random((2, len(day)))
        opened = price / (1 + 0.7 * returns[day, stock])
        bars = {
            "ticker": tickers[stock],
            "date": days[day],
            "open": opened,
            "high": np.maximum(opened, price) * (1 + reach[0]),
            "low": np.minimum(opened, price) * (1 - reach[1]),
            "close": price,
            "adj_close": price,
            "volume": np.round(own.lognormal(13, 1, self.stocks)[stock] * own.lognormal(0, 0.4, len(day))),
        }
        spells = {
            "ticker": tickers,
            "start": days[first],
            "end": np.where(fails, days[last], np.datetime64("NaT", "D")),
            "sector": np.array(SECTORS)[sector],
            "delisting_return": np.where(fails, DELISTING_RETURN, np.nan),
        }
        return pd.DataFrame(bars), pd.DataFrame(spells)
