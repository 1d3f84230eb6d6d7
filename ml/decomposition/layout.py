"""A ticker's days, and which of them train what.

warm-up | the bands' learners | held out: the third network | test
"""

import math
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from foldhouse.ml.core.folds import Fold, FoldPlan, days_before, walk_forward
from foldhouse.ml.core.sample import FloatArray, IntArray
from foldhouse.ml.daily.panel import Panel, settle
from foldhouse.ml.daily.scheduling import Layout
from foldhouse.ml.daily.series import Series
from foldhouse.settings.daily import REFIT_ROWS
from foldhouse.settings.decomposition import DecompositionSettings

HELD_OUT_SHARE = 0.2
FEWEST_TRAINING_ROWS = 200
VOLATILITY_DAYS = 20


@dataclass(frozen=True, eq=False)
class Prices:
    series: Series  # its panel holds the candidate indicators and the next day's return
    closes: FloatArray


def make_prices(ticker: str, features: pd.DataFrame, targets: pd.DataFrame) -> Prices:
    days = features[["feature_date"]].merge(targets, how="left", on="feature_date")
    closes = features["close"].to_numpy(np.float64)
    candidates = features.drop(columns=["ticker", "feature_date", "close"]).astype(np.float64)
    absent = tuple(name for name in candidates if candidates[name].isna().all())
    returns = np.diff(np.log(closes), prepend=np.nan)
    panel = Panel(
        features=tuple(candidates),
        x=settle(candidates.to_numpy(), FEWEST_TRAINING_ROWS),
        y=days["y"].to_numpy(np.float64),
        returns=returns,
        volatility=pd.Series(returns).rolling(VOLATILITY_DAYS).std().fillna(0).to_numpy(),
    )
    return Prices(Series(ticker, days, panel, absent), closes)


def warm_up(settings: DecompositionSettings) -> int:
    """The days before the first one whose whole look-back has bands."""
    return settings.window + settings.look_back - 2


def bars_needed(settings: DecompositionSettings) -> int:
    return math.ceil((warm_up(settings) + FEWEST_TRAINING_ROWS + 2) / (1 - settings.test_share))


def lay_out(prices: Prices, settings: DecompositionSettings) -> Layout | None:
    """The test is the last share of all days, or those from `test_start`. The warm-up comes out of the rest."""
    panel, days = prices.series.panel, len(prices.closes)
    rows = panel.rows[panel.rows >= warm_up(settings)]
    # The forecast of the first test day is made on the day before it.
    first = days - math.ceil(round(settings.test_share * days, 9)) - 1
    if settings.test_start:
        first = days_before(prices.series.days["feature_date"], settings.test_start)
    training = int(np.searchsorted(rows, first))
    if training < FEWEST_TRAINING_ROWS or training == len(rows):
        return None
    plan = FoldPlan(training, REFIT_ROWS.get(settings.refit, days), shortest_test=1)
    return Layout(panel, walk_forward(rows, 1, plan, prices.series.newest), prices.series.newest)


def hold_out(layout: Layout, fold: Fold) -> tuple[Fold, Fold]:
    """A fold for the bands' learners, and one for the network that combines what they forecast out of sample."""
    at = round((1 - HELD_OUT_SHARE) * len(fold.train))
    later: IntArray = layout.rows_to_forecast(fold)
    return (
        replace(fold, train=fold.train[:at], test=np.concatenate([fold.train[at:], later])),
        replace(fold, train=fold.train[at:], test=later),
    )
