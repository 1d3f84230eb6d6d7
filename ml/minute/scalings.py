"""Windows of bars, scaled batch by batch on the device that trains on them."""

from collections.abc import Callable

import numpy as np
import torch
from torch import Tensor

from foldhouse.ml.minute.sample import WINDOW, MinuteSample
from foldhouse.ml.networks.minute import min_max, with_positions
from foldhouse.ml.networks.scaling import Scaler
from foldhouse.ml.networks.windows import Windows

Scaling = Callable[[MinuteSample, torch.device], Windows]


class MinMaxWindows(Windows):
    def __init__(self, sample: MinuteSample, device: torch.device) -> None:
        super().__init__(sample.history, sample.rows, WINDOW, sample.y > 0, device)

    def cut(self, chosen: Tensor) -> Tensor:
        return with_positions(min_max(super().cut(chosen)))


class StandardisedWindows(Windows):
    """Tickers trade at different prices and volumes, so each has its own mean and sd."""

    def __init__(self, scalers: dict[int, Scaler], sample: MinuteSample, device: torch.device) -> None:
        super().__init__(sample.history, sample.rows, WINDOW, sample.y > 0, device)
        tickers, places = np.unique(sample.ticker, return_inverse=True)
        moments = np.array([(scalers[ticker].mean, scalers[ticker].sd) for ticker in tickers], np.float32)
        self.moments, self.places = torch.tensor(moments, device=device), torch.tensor(places, device=device)

    def cut(self, chosen: Tensor) -> Tensor:
        mean, sd = self.moments[self.places[chosen]].split(1, dim=1)
        return with_positions(super().cut(chosen).sub_(mean).div_(sd))


def within_each_window(train: MinuteSample) -> Scaling:
    return MinMaxWindows


def by_training_rows(train: MinuteSample) -> Scaling:
    scalers = {t: Scaler.of(train.history[train.rows[train.ticker == t]]) for t in np.unique(train.ticker)}
    return lambda sample, device: StandardisedWindows(scalers, sample, device)
