"""Made-up daily bars with fat tails and clustered volatility, and if asked a signal of known size."""

from dataclasses import dataclass

import numpy as np

from foldhouse.ml.sample import FloatArray

BURN_IN = 250
OVERNIGHT_SHARE = 0.25  # of a day's variance


@dataclass(frozen=True)
class Market:
    """GARCH(1, 1) with Student t shocks, sized like a large stock.

    With no `edge`, the expected simple return is `drift` on every day and nothing forecasts its sign.
    With one, the sign of a day's shock repeats that of the day before with probability 0.5 + edge. It shows
    in where the day closed within its range.
    """

    edge: float = 0.0
    drift: float = 0.0004
    volatility: float = 0.017
    tail_degrees: float = 5.0
    reaction: float = 0.08
    memory: float = 0.90


@dataclass(frozen=True)
class Bars:
    open: FloatArray
    high: FloatArray
    low: FloatArray
    close: FloatArray
    volume: FloatArray


def simulate_returns(market: Market, days: int, rng: np.random.Generator) -> FloatArray:
    """Daily log returns."""
    degrees = market.tail_degrees
    sizes = np.abs(rng.standard_t(degrees, days + BURN_IN)) * np.sqrt((degrees - 2) / degrees)
    signs = np.cumprod(np.where(rng.random(len(sizes)) < 0.5 + market.edge, 1, -1))
    variance = market.volatility**2
    floor = variance * (1 - market.reaction - market.memory)
    moves = signs * sizes
    for day, shock in enumerate(moves):
        moves[day] = shock * np.sqrt(variance)
        variance = floor + market.reaction * moves[day] ** 2 + market.memory * variance
    return market.drift + moves[BURN_IN:]


def simulate_bars(market: Market, days: int, rng: np.random.Generator) -> Bars:
    returns = simulate_returns(market, days, rng)
    close = 100 * np.exp(np.cumsum(returns))
    scale = np.abs(returns) / 2 + market.volatility / 2
    # The open is a point on the way from one close to the next, so it knows no more than the close does.
    overnight = OVERNIGHT_SHARE * returns + 0.4 * scale * rng.standard_normal(days)
    open_ = close * np.exp(overnight - returns)
    above, below = 0.4 * scale * np.abs(rng.standard_normal((2, days)))
    return Bars(
        open=open_,
        high=np.maximum(open_, close) * np.exp(above),
        low=np.minimum(open_, close) * np.exp(-below),
        close=close,
        volume=np.round(1e6 * scale / market.volatility * rng.lognormal(0, 0.3, days)),
    )
