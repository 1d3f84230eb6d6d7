"""Trade a ranking, date by date. Weights drift with prices, and a stock that cannot be traded stays held.

Arrays are dates by stocks.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from foldhouse.ml.core.sample import FloatArray, IntArray

Mask = NDArray[np.bool_]

PORTFOLIOS = ("long_short", "top_fifth", "top_k", "all_stocks")
# A portfolio is made of legs, each of which invests its capital once: long_short has a long and a short one.
LONG, SHORT, TOP_FIFTH, TOP_K, ALL_STOCKS = range(5)
SIDES = np.array([[1, -1, 0, 0, 0], [0, 0, 1, 0, 0], [0, 0, 0, 1, 0], [0, 0, 0, 0, 1]], float)
PORTFOLIO_OF_LEG = np.abs(SIDES).argmax(axis=0)


class Market(NamedTuple):
    returns: FloatArray  # from entry to exit; 0 where unknown
    is_blocked: Mask  # it cannot be traded at entry
    is_lost: Mask  # its prices end before exit, and its delisting return is unknown
    is_tradable: Mask  # it is ranked, and can be bought

    def mean_returns(self) -> FloatArray:
        total = (self.returns * self.is_tradable).sum(axis=1)
        return np.asarray(total / np.maximum(self.is_tradable.sum(axis=1), 1))


class Rule(NamedTuple):
    top_k: int
    buffer: float  # a held stock stays until it falls out of the top k * (1 + buffer)


class Holdings(NamedTuple):
    period: IntArray
    stock: IntArray
    weight: NDArray[np.float32]
    is_new: Mask
    is_stuck: Mask


@dataclass(frozen=True)
class Books:
    is_open: Mask  # the dates from the first ranking to the last
    figures: dict[str, FloatArray]  # each dates by portfolios, named as in results.ranking_returns
    weights: dict[str, NDArray[np.float32]]
    is_blocked: Mask

    def holdings(self, portfolio: str) -> Holdings:
        weights = self.weights[portfolio]
        period, stock = np.nonzero(weights)
        weight = weights[period, stock]
        is_new = (period == 0) | (weight * weights[period - 1, stock] <= 0)
        return Holdings(period, stock, weight, is_new, self.is_blocked[period, stock])

    def net_of_benchmark(self, cost_bps: float) -> dict[str, FloatArray]:
        """After costs. A round trip costs `cost_bps`, half on the way in and half on the way out."""
        *net, benchmark = (self.figures["gross_return"] - self.figures["traded"] * cost_bps / 2e4).T
        return {"long_short": net[0], "top_fifth": net[1] - benchmark, "top_k": net[2] - benchmark}


def trade(market: Market, scores: NDArray[np.float32], fifths: NDArray[np.int8], rule: Rule) -> Books:
    """`fifths` is 0 for a stock that has no score or cannot be bought. Each leg has equal weights at entry."""
    n_dates, n_stocks = scores.shape
    ranked_dates = np.flatnonzero(fifths.any(axis=1))
    is_open = np.zeros(n_dates, bool)
    is_open[ranked_dates[0] : ranked_dates[-1] + 1] = True
    n_held, n_stuck, traded, gross, vanished = np.zeros((5, n_dates, 5))
    long_short, top_k = np.zeros((2, n_dates, n_stocks), np.float32)
    drifted, chosen = np.zeros((5, n_stocks)), np.zeros((5, n_stocks), bool)
    for date in np.flatnonzero(is_open):
        stuck = drifted * market.is_blocked[date]
        n_stuck[date] = (stuck > 0).sum(axis=1)
        chosen[[LONG, TOP_FIFTH]], chosen[SHORT] = fifths[date] == 5, fifths[date] == 1
        places = rule.top_k - int(n_stuck[date, TOP_K])
        chosen[TOP_K] = _top_k(scores[date], fifths[date] > 0, drifted[TOP_K] > 0, places, rule)
        chosen[ALL_STOCKS] = market.is_tradable[date]
        each = np.maximum(1 - stuck.sum(axis=1), 0) / np.maximum(chosen.sum(axis=1), 1)
        weights = stuck + chosen * each[:, None]

        n_held[date], traded[date] = (weights > 0).sum(axis=1), np.abs(weights - drifted).sum(axis=1)
        long_short[date], top_k[date] = weights[LONG] - weights[SHORT], weights[TOP_K]
        gross[date] = weights @ market.returns[date]
        at_exit = weights * (1 + market.returns[date])
        vanished[date] = at_exit @ market.is_lost[date]
        capital = 1 + SIDES @ gross[date]
        # A ruined portfolio starts again, so that its later returns are still measured.
        drifted = at_exit / np.where(capital > 0, capital, np.inf)[PORTFOLIO_OF_LEG, None]

    either_side = np.abs(SIDES).T
    figures = {
        "n_held": n_held @ either_side,
        "n_stuck": n_stuck @ either_side,
        "traded": traded @ either_side,
        "gross_return": gross @ SIDES.T,
        "vanished_value": vanished @ SIDES.T,
    }
    return Books(is_open, figures, {"long_short": long_short, "top_k": top_k}, market.is_blocked)


def _top_k(scores: NDArray[np.float32], can_buy: Mask, is_held: Mask, places: int, rule: Rule) -> Mask:
    """Held stocks within the buffer keep their places, and the best of the others fill the rest."""
    candidates = np.flatnonzero(can_buy)
    within_buffer = int(rule.top_k * (1 + rule.buffer) + 1e-9)
    best = candidates[np.argsort(-scores[candidates], kind="stable")[:within_buffer]]
    chosen = np.zeros(len(scores), bool)
    chosen[best[np.argsort(~is_held[best], kind="stable")[: max(places, 0)]]] = True
    return chosen
