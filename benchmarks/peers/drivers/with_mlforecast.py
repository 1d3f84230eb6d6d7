"""mlforecast, with one model for each ticker.

Its own transforms read only the target, so the 31 features come from TA-Lib, as exogenous columns.
"""

import argparse
from functools import partial

import numpy as np
import pandas as pd
from mlforecast import MLForecast

from benchmarks.peers.drivers import protocol
from benchmarks.peers.drivers.learner import boosted
from benchmarks.peers.drivers.with_talib import features_of, market_series


def by_cross_validation(forecaster: MLForecast, series: pd.DataFrame) -> list[np.ndarray]:
    """Windows are counted back from the end and have one length, so the short last one is a call of its own."""
    *full, last = protocol.folds(len(series))
    calls = [(full[-1].stop, len(full), protocol.TEST_ROWS), (last.stop, 1, last.stop - last.start)]
    return [
        forecaster.cross_validation(series[:end], windows, days, static_features=[])["boosted"].to_numpy()
        for end, windows, days in calls
    ]


def by_custom_training(forecaster: MLForecast, series: pd.DataFrame) -> list[np.ndarray]:
    """No feature is a lag of the target, so a window can be forecast in one call and not a day at a time."""
    x, y = forecaster.preprocess(series, static_features=[], return_X_y=True, as_numpy=True)
    return [
        forecaster.fit_models(x[: test.start], y[: test.start]).models_["boosted"].predict(x[test])
        for test in protocol.folds(len(y))
    ]


def walk(given: argparse.Namespace, ticker: str) -> pd.DataFrame:
    bars = protocol.read_bars(given.prices, ticker)
    features = features_of(bars, market_series(given.prices))
    if ticker == protocol.tickers_in(given.prices)[0]:
        protocol.save_features(pd.concat({ticker: features}), given.out)
    rows = features.assign(y=np.log(bars["close"]).diff().shift(-1))[:-1]
    series = rows.reset_index(drop=True).assign(unique_id=ticker, ds=np.arange(len(rows)))
    forecaster = MLForecast({"boosted": boosted(protocol.threads(given))}, freq=1)
    method = by_cross_validation if given.job == "threads" else by_custom_training
    y_pred = np.concatenate(method(forecaster, series))
    tested = rows.index[protocol.TRAIN_ROWS :][: len(y_pred)]
    return pd.DataFrame({"y_true": rows["y"], "y_pred": pd.Series(y_pred, tested)})


if __name__ == "__main__":
    given = protocol.arguments()
    protocol.run_study(partial(walk, given), given)
