"""`bilstm` and `transformer`: a network over each day's look-back, trained on the standardised target."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import ClassVar, Protocol, Self

import numpy as np
import torch
from torch.nn.functional import huber_loss

from foldhouse.errors import InputError
from foldhouse.ml.core.sample import FloatArray, Sample
from foldhouse.ml.networks.daily import BiLstmShape, TransformerShape
from foldhouse.ml.networks.devices import on_device, seeded
from foldhouse.ml.networks.scaling import Scaler
from foldhouse.ml.networks.schedule import Epoch, Schedule
from foldhouse.ml.networks.training import Fitted, Task, predict, train_together
from foldhouse.ml.networks.windows import Windows

VALIDATION_SHARE = 0.1
FEWEST_ROWS = 2  # batch norm needs two


class Shape(Protocol):
    @property
    def look_back(self) -> int: ...

    def build(self, features: int) -> torch.nn.Module: ...


@dataclass(frozen=True)
class Recipe:
    cold: Schedule  # for a fold that follows none
    warm: Schedule | None  # for one that does; None trains every fold cold


FULL = Schedule(epochs=100, batch_size=64, patience=15, halve_after=5)
SHORT = Schedule(epochs=8, batch_size=128, patience=3)
TINY = Schedule(epochs=2, batch_size=512, patience=1)
RECIPES = {
    "reference": Recipe(FULL, None),
    "standard": Recipe(FULL, replace(FULL, patience=3, halve_after=2)),
    "quick": Recipe(SHORT, replace(SHORT, epochs=4, learning_rate=5e-4, patience=2)),
    "probe": Recipe(TINY, TINY),
}


class Network:
    """A fitted instance holds plain arrays, so it pickles small and loads on any device."""

    shapes: ClassVar[Mapping[str, Shape]]
    loss: Callable[..., torch.Tensor] = staticmethod(huber_loss)

    def __init__(self, seed: int = 0, preset: str = "standard", device: str = "auto") -> None:
        self._set_up(self.shapes[preset], RECIPES[preset], seed, device)

    def _set_up(self, shape: Shape, recipe: Recipe, seed: int, device: str) -> None:
        self.shape, self.recipe, self.seed, self.device = shape, recipe, seed, device
        self.epochs: list[Epoch] = []
        self.state: dict[str, FloatArray] = {}
        self.trained_to = 0  # the position in `history` of the last outcome that has moved the weights
        self._previous: Network | None = None

    @property
    def warm_starts(self) -> bool:
        return self.recipe.warm is not None

    def start_from(self, previous: Self) -> None:
        """Have the next `fit` go on from an earlier fold of the same series."""
        self._previous = previous

    def fit(self, train: Sample) -> Self:
        self.fit_together([self], [train])
        return self

    @staticmethod
    def fit_together(models: Sequence[Network], trains: Sequence[Sample]) -> None:
        """Fit each model as `fit` would; on a GPU, all at once."""

        def train_on(device: torch.device) -> list[Fitted]:
            return train_together([m._task(train, device) for m, train in zip(models, trains, strict=True)])

        for model, fitted in zip(models, on_device(models[0].device, train_on), strict=True):
            model.state = {name: value.numpy() for name, value in fitted.network.state_dict().items()}
            model.epochs, model._previous = fitted.epochs, None

    def predict(self, test: Sample) -> FloatArray:
        return on_device(self.device, partial(self._predict, test))

    def _predict(self, test: Sample, device: torch.device) -> FloatArray:
        with seeded(self.seed):
            network = self.shape.build(test.history.shape[1])
        network.load_state_dict(self._tensors())
        return self.target.undo(predict(network, self._windows(test, device)))

    def _task(self, train: Sample, device: torch.device) -> Task:
        at = len(train) - max(1, round(VALIDATION_SHARE * len(train)))
        if len(train.split(at)[0]) < FEWEST_ROWS:
            raise InputError(
                f"{len(train)} training rows at horizon {train.horizon} leave a network none to learn from, "
                "once some are set aside for early stopping. Raise train_rows or lower the horizon."
            )
        training, validation = train.split(at)
        previous, schedule, start = self._previous, self.recipe.cold, None
        # Weights that have learnt from these validation rows would win early stopping by memory alone.
        if self.recipe.warm and previous and previous.trained_to <= validation.rows[0]:
            schedule = self.recipe.warm
            # On noise, the epochs that win by luck add up from fold to fold. Those weights are dropped.
            if previous._beats(training.y.mean(), validation):
                start = previous._tensors()
        self.trained_to = int(training.rows[-1]) + train.horizon
        self.inputs, self.target = Scaler.of(train.x), Scaler.of(train.y)
        return Task(
            build=partial(self.shape.build, train.history.shape[1]),
            loss=self.loss,
            training=self._windows(training, device),
            validation=self._windows(validation, device),
            schedule=schedule,
            seed=self.seed,
            start=start,
        )

    def _beats(self, constant: float, rows: Sample) -> bool:
        return bool(np.sum((rows.y - self.predict(rows)) ** 2) < np.sum((rows.y - constant) ** 2))

    def _windows(self, sample: Sample, device: torch.device) -> Windows:
        history, targets = self.inputs.apply(sample.history), self.target.apply(sample.y)
        return Windows(history, sample.rows, self.shape.look_back, targets, device)

    def _tensors(self) -> dict[str, torch.Tensor]:
        return {name: torch.tensor(value) for name, value in self.state.items()}


class BiLstm(Network):
    shapes: ClassVar = {
        "reference": BiLstmShape(),
        "standard": BiLstmShape(),
        "quick": BiLstmShape(look_back=20, layers=(16, 8), head=(16,)),
        "probe": BiLstmShape(look_back=4, layers=(4, 4), head=(8,)),
    }


class Transformer(Network):
    shapes: ClassVar = {
        "reference": TransformerShape(),
        "standard": TransformerShape(),
        "quick": TransformerShape(look_back=20, width=16, heads=2, depth=2, feed_forward=32, head=(16,)),
        "probe": TransformerShape(look_back=4, width=8, heads=1, depth=2, feed_forward=8, head=(8,)),
    }
