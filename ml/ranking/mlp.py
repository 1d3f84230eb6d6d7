"""Three hidden layers of 32, 16 and 8 units, averaged over seeds, as in Gu, Kelly and Xiu (2020)."""

from functools import partial
from itertools import pairwise
from typing import Self

import numpy as np
import torch
from torch import nn

from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.networks.devices import on_device
from foldhouse.ml.networks.schedule import Schedule
from foldhouse.ml.networks.training import Task, predict, train_together
from foldhouse.ml.networks.windows import Windows
from foldhouse.ml.ranking.models import Options
from foldhouse.ml.ranking.panel import Panel
from foldhouse.ml.ranking.ranks import Ranks, as_fractions

WIDTHS = (32, 16, 8)
SEEDS_AND_EPOCHS = {"quick": (1, 8), "probe": (1, 1)}
SPREAD = 12**-0.5  # the standard deviation of a rank


class Mlp:
    def __init__(self, options: Options) -> None:
        self.options = options

    def fit(self, train: Panel) -> Self:
        self.networks = on_device(self.options.device, partial(self._train, train))
        return self

    def predict(self, x: Ranks) -> FloatArray:
        rows = _rows(x, np.zeros(len(x), np.float32), torch.device("cpu"))
        return np.mean([predict(network, rows) for network in self.networks], axis=0) * SPREAD

    def _train(self, train: Panel, device: torch.device) -> list[nn.Module]:
        seeds, epochs = SEEDS_AND_EPOCHS.get(self.options.preset, (3, 15))
        earlier, later = (_rows(part.x, part.y, device) for part in train.earlier_and_later())
        batch = int(np.clip(len(earlier) // 100, 32, 2048))
        schedule = Schedule(epochs, batch, 1e-2, patience=3, halve_after=1, weight_decay=1, clip=None)
        build = partial(_network, len(train.features))
        tasks = [
            Task(
                build, nn.functional.mse_loss, earlier, later, schedule, self.options.seed + n, bfloat16=False
            )
            for n in range(seeds)
        ]
        return [fitted.network for fitted in train_together(tasks)]


def _network(inputs: int) -> nn.Module:
    hidden = (
        layer
        for before, after in pairwise([inputs, *WIDTHS])
        for layer in (nn.Linear(before, after), nn.BatchNorm1d(after), nn.ReLU())
    )
    return nn.Sequential(nn.Flatten(1), nn.Dropout(0.3), *hidden, nn.Linear(WIDTHS[-1], 1), nn.Flatten(0))


def _rows(x: Ranks, y: np.ndarray, device: torch.device) -> Windows:
    return Windows(as_fractions(x), np.arange(len(x)), 1, y / SPREAD, device)
