"""The Transformer, and the baselines that say what its accuracy is worth."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Self

import numpy as np
import torch
from numpy.typing import NDArray
from scipy.special import expit
from torch.nn.functional import binary_cross_entropy_with_logits

from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.minute.sample import WINDOW, MinuteFold, MinuteSample
from foldhouse.ml.minute.scalings import Scaling, by_training_rows, within_each_window
from foldhouse.ml.networks.devices import on_device
from foldhouse.ml.networks.minute import MinuteShape
from foldhouse.ml.networks.schedule import Epoch, Schedule
from foldhouse.ml.networks.training import Task, predict, train

IMBALANCE = 0.1  # a share of rises further than this from a half is answered with class weights
SMALL = MinuteShape(width=32, feed_forward=64, head=(32,), dropout=0.1)


@dataclass(frozen=True)
class Options:
    seed: int = 42
    device: str = "auto"
    small: bool = False
    epochs: int = 20
    batch_size: int = 32

    @property
    def schedule(self) -> Schedule:
        # Adam's rate goes with the root of the batch size, and a small network takes a larger one.
        rate = (1e-3 if self.small else 1e-4) * math.sqrt(self.batch_size / 32)
        return Schedule(self.epochs, self.batch_size, rate, warm_up=0.05, weight_decay=0.01)


@dataclass(frozen=True)
class Problem:
    train: MinuteSample
    validation_start: np.datetime64
    test: MinuteSample
    options: Options

    @classmethod
    def of(cls, sample: MinuteSample, fold: MinuteFold, options: Options) -> Self:
        return cls(fold.training(sample), fold.validation_start, fold.test(sample).unlabelled(), options)

    @property
    def up_rate(self) -> float:
        return float(np.mean(self.train.y > 0))

    @property
    def up_weight(self) -> float:
        return 1.0 if abs(self.up_rate - 0.5) <= IMBALANCE else (1 - self.up_rate) / self.up_rate

    def split(self) -> tuple[MinuteSample, MinuteSample]:
        early = self.train.day < self.validation_start
        return self.train.where(early), self.train.where(~early)


@dataclass(frozen=True)
class Calls:
    up: NDArray[np.bool_]
    p_up: FloatArray | None = None  # given that the price moves
    epochs: list[Epoch] = field(default_factory=list)


def majority(problem: Problem) -> Calls:
    p_up = np.full(len(problem.test), problem.up_rate)
    return Calls(p_up > 0.5, p_up)


def reversal(problem: Problem) -> Calls:
    """Against the window's last move, however many unchanged closes followed it; else the majority."""
    test = problem.test
    up = majority(problem).up
    for back in reversed(range(WINDOW)):
        move = test.returns[test.rows - back]
        up = np.where(move == 0, up, move < 0)
    return Calls(up)


def logistic(problem: Problem) -> Calls:
    from sklearn.linear_model import LogisticRegression

    # Many features nearly repeat each other, so the penalty keeps pace with the rows or the fit never settles.
    weights = {False: 1.0, True: problem.up_weight}
    model = LogisticRegression(alpha=len(problem.train) / 1e3, max_iter=500, class_weight=weights)
    model.fit(_newest_bar(problem, problem.train), problem.train.y > 0)
    return _calls(problem, model.decision_function(_newest_bar(problem, problem.test)))


def xgboost(problem: Problem) -> Calls:
    from xgboost import XGBClassifier

    model = XGBClassifier(
        n_estimators=500,
        max_depth=4,
        learning_rate=0.05,
        subsample=0.8,
        colsample_bytree=0.8,
        max_bin=64,
        early_stopping_rounds=20,
        scale_pos_weight=problem.up_weight,
        random_state=problem.options.seed,
    )
    training, validation = ((_newest_bar(problem, part), part.y > 0) for part in problem.split())
    model.fit(*training, eval_set=[validation], verbose=False)
    return _calls(problem, model.predict(_newest_bar(problem, problem.test), output_margin=True))


def transformer(fit_scaling: Callable[[MinuteSample], Scaling], problem: Problem) -> Calls:
    return on_device(problem.options.device, partial(_transformer, fit_scaling(problem.train), problem))


def _transformer(scaled: Scaling, problem: Problem, device: torch.device) -> Calls:
    options = problem.options
    training, validation = (scaled(part, device) for part in problem.split())
    task = Task(
        build=partial((SMALL if options.small else MinuteShape()).build, problem.train.history.shape[1] + 1),
        loss=partial(binary_cross_entropy_with_logits, pos_weight=torch.tensor(problem.up_weight).to(device)),
        training=training,
        validation=validation,
        schedule=options.schedule,
        seed=options.seed,
    )
    fitted = train(task)
    calls = _calls(problem, predict(fitted.network, scaled(problem.test, device)))
    return Calls(calls.up, calls.p_up, fitted.epochs)


MODELS: dict[str, Callable[[Problem], Calls]] = {
    "transformer": partial(transformer, within_each_window),
    "transformer_standardised": partial(transformer, by_training_rows),
    "xgboost": xgboost,
    "logistic": logistic,
    "reversal": reversal,
    "majority": majority,
}


def _calls(problem: Problem, logits: FloatArray) -> Calls:
    """Class weights move the call. They are taken back out of the probability, which they would bias."""
    return Calls(logits > 0, expit(logits.astype(np.float64) - math.log(problem.up_weight)))


def _newest_bar(problem: Problem, sample: MinuteSample) -> NDArray[np.float32]:
    """All that a model without a sequence sees: each window's last bar, in both scalings."""
    features = sample.history.shape[1]
    table = torch.empty(len(sample), 2, features)
    for side, fit_scaling in enumerate((within_each_window, by_training_rows)):
        windows = fit_scaling(problem.train)(sample, torch.device("cpu"))
        for chosen in torch.arange(len(sample)).split(1024):
            table[chosen, side] = windows.cut(chosen)[:, -1, :features]
    return table.flatten(1).numpy()
