"""Made-up minute bars: a random walk seen through a bid and an ask, and if asked a pattern in the sequence."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

PATTERN_LAG = 7


@dataclass(frozen=True)
class MinuteMarket:
    """Every trade is at the bid or the ask, by a coin. That alone makes the last move tend to reverse.

    With a `pattern`, a minute drifts up by that many of its sds if the volume `PATTERN_LAG` minutes before it
    was above the median, and down if not. The newest bar holds no trace of that.
    """

    pattern: float = 0.0
    prices_a_minute: int = 6  # 1 is Roll's (1984) model; with more, a bar also hints at the side of its close
    volatility: float = 4e-4  # a minute
    spread: float = 3e-4
    price: float = 100.0

    def bars(self, starts: pd.DatetimeIndex, seed: int) -> pd.DataFrame:
        random, minutes = np.random.default_rng(seed), len(starts)
        prints = self.prices_a_minute
        activity = random.normal(size=minutes)
        drift = self.pattern * np.sign(np.roll(activity, PATTERN_LAG))
        steps = random.normal(size=(minutes, prints)) / np.sqrt(prints) + drift[:, None] / prints
        middle = self.volatility * steps.cumsum().reshape(steps.shape)
        side = random.choice([-0.5, 0.5], steps.shape)
        prices = np.round(self.price * np.exp(middle + self.spread * side), 2)
        volume = np.round(20_000 * np.exp(0.4 * activity))
        return pd.DataFrame(
            {
                "starts_at": starts,
                "open": prices[:, 0],
                "high": prices.max(axis=1),
                "low": prices.min(axis=1),
                "close": prices[:, -1],
                "volume": volume,
                "vwap": prices.mean(axis=1),
                "trade_count": prints + random.poisson(volume / 100),
            }
        )
