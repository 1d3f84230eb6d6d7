"""A model that learns another target than the one that is scored."""

from abc import ABC, abstractmethod
from typing import Any, Self

from foldhouse.ml.core.sample import FloatArray, Model, Sample


class Retargeted(ABC):
    def __init__(self, model: Model) -> None:
        self.model: Any = model

    @abstractmethod
    def retargeted(self, train: Sample) -> Sample: ...

    @abstractmethod
    def predict(self, test: Sample) -> FloatArray:
        """The model's forecast, restated as one of the target that is scored."""

    def fit(self, train: Sample) -> Self:
        self.model.fit(self.retargeted(train))
        self.importances = getattr(self.model, "importances", None)
        self.epochs = getattr(self.model, "epochs", [])
        self.trials = getattr(self.model, "trials", [])
        return self

    @property
    def warm_starts(self) -> bool:
        return getattr(self.model, "warm_starts", False)

    def start_from(self, previous: Self) -> None:
        self.model.start_from(previous.model)
