"""One ticker's walk through Qlib's handler, dataset and model."""

import argparse
from typing import Any

import pandas as pd
from qlib.data.dataset import DatasetH
from qlib.data.dataset.handler import DataHandlerLP
from qlib.data.dataset.loader import QlibDataLoader
from qlib.model.base import Model

from benchmarks.peers.drivers import protocol
from benchmarks.peers.drivers.learner import boosted


class Boosted(Model):
    """Qlib's own XGBModel needs a validation segment and scores it after every tree, which is another, slower job."""

    def __init__(self, threads: int) -> None:
        self.regressor = boosted(threads)

    def fit(self, dataset: DatasetH) -> None:
        rows = dataset.prepare("train", col_set=["feature", "label"], data_key=DataHandlerLP.DK_L)
        self.regressor.fit(rows["feature"].to_numpy(), rows["label"].to_numpy().ravel())

    def predict(self, dataset: DatasetH, segment: str = "test") -> pd.Series:
        rows = dataset.prepare(segment, col_set="feature", data_key=DataHandlerLP.DK_I)
        return pd.Series(self.regressor.predict(rows.to_numpy()), rows.index)


def walk(given: argparse.Namespace, fields: dict[str, Any], ticker: str) -> pd.DataFrame:
    """The handler is built once and serves every fold."""
    handler = DataHandlerLP([ticker], data_loader=QlibDataLoader(fields))
    if ticker == protocol.tickers_in(given.prices)[0]:
        protocol.save_features(handler.fetch(col_set="feature").swaplevel(), given.out)
    y_true = handler.fetch(col_set="label")["y_true"].dropna()[protocol.WARM_UP :]
    days = y_true.index.get_level_values("datetime")
    forecasts = []
    for test in protocol.folds(len(days)):
        segments = {"train": (days[0], days[test.start - 1]), "test": (days[test.start], days[test.stop - 1])}
        dataset, model = DatasetH(handler, segments), Boosted(protocol.threads(given))
        model.fit(dataset)
        forecasts.append(model.predict(dataset))
    return pd.DataFrame({"y_true": y_true, "y_pred": pd.concat(forecasts)}).droplevel("instrument")
