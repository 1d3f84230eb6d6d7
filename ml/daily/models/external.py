"""A user's scikit-learn-style estimator, named as my_model.py:MyModel, or an object that was saved as a pickle."""

import copy
import hashlib
import inspect
import pickle
import random
import sys
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from foldhouse.errors import InputError
from foldhouse.ml.core.sample import FloatArray, Model, Sample
from foldhouse.ml.daily.models.direction import DirectionModel
from foldhouse.user_code import blamed, module_of

SAVED = ".pickle"
# How the name of a saved object ends if all its code is that of installed libraries.
OF_LIBRARIES = f".libraries{SAVED}"


def reference_to(file: Path, name: str) -> str:
    """How a saved object is named among the models, where a comma would end it."""
    return f"{str(file).replace(',', '%2C')}:{name}"


@dataclass(frozen=True)
class UserCode:
    """The file's text travels with each job, so a worker needs no shared disk."""

    path: str
    attribute: str
    source: bytes

    @classmethod
    def read(cls, reference: str) -> Self:
        path, _, attribute = reference.rpartition(":")
        if not path.endswith((".py", SAVED)) or not attribute.isidentifier():
            raise InputError(f"Model {reference}: name your own model as FILE.py:ClassName.")
        file = Path(path.replace("%2C", ",")).expanduser().resolve()
        if not file.is_file():
            raise InputError(f"Model {reference}: there is no file {file}.")
        return cls(str(file), attribute, file.read_bytes())

    @property
    def identity(self) -> str:
        """A saved object is the same trial under any name."""
        content = hashlib.sha256(self.source).hexdigest()
        return content if self.is_saved else f"{self.attribute} {content}"

    @property
    def is_saved(self) -> bool:
        return self.path.endswith(SAVED)

    @property
    def is_cacheable(self) -> bool:
        """A user's own code may import modules, or read files, that no hash sees."""
        return self.path.endswith(OF_LIBRARIES)

    @property
    def place(self) -> str:
        return "models" if self.is_saved else self.path

    def build(self, seed: int) -> Model:
        with self.blamed():
            if self.is_saved:
                found = pickle.loads(self.source)
            else:
                found = getattr(module_of(self.path, self.source), self.attribute, None)
            if found is None:
                raise InputError(f"{self.path} defines no {self.attribute}.")
            _seed_globals(seed)
            makes_one = isinstance(found, type) or (callable(found) and not hasattr(found, "fit"))
            estimator = found() if makes_one else copy.deepcopy(found)
            if not (hasattr(estimator, "fit") and hasattr(estimator, "predict")):
                raise InputError(f"{self.path}: {self.attribute} needs the methods fit(X, y) and predict(X).")
            _seed_estimator(estimator, seed)
        classifies = hasattr(estimator, "predict_proba") or _declares_classifier(estimator)
        return (UserClassifier if classifies else UserRegressor)(self, estimator)

    def blamed(self) -> AbstractContextManager[None]:
        return blamed(self.path, self.attribute, self.place)

    def checked(self, values: Any, test: Sample) -> FloatArray:
        forecasts = np.asarray(values, dtype=np.float64).ravel()
        if len(forecasts) != len(test) or not np.isfinite(forecasts).all():
            raise InputError(
                f"{self.place}: {self.attribute} gave {np.isfinite(forecasts).sum()} finite numbers for "
                f"{len(test)} rows. It must give one for each."
            )
        return forecasts

    def fit(self, estimator: Any, train: Sample, y: Any) -> FloatArray | None:
        """Returns the features' importances, if it has any."""
        with self.blamed():
            asks = "feature_names" in inspect.signature(estimator.fit).parameters
            estimator.fit(train.x, y, **({"feature_names": list(train.features)} if asks else {}))
            return _importances(estimator, train)


class UserRegressor:
    def __init__(self, code: UserCode, estimator: Any) -> None:
        self.code, self.estimator = code, estimator

    def fit(self, train: Sample) -> Self:
        self.importances = self.code.fit(self.estimator, train, train.y.copy())
        return self

    def predict(self, test: Sample) -> FloatArray:
        with self.code.blamed():
            return self.code.checked(self.estimator.predict(test.x), test)


class UserClassifier(DirectionModel):
    def __init__(self, code: UserCode, estimator: Any) -> None:
        self.code, self.estimator = code, estimator

    def learn(self, train: Sample) -> None:
        self.importances = self.code.fit(self.estimator, train, (train.y > 0).astype(int))

    def chance_of_up(self, test: Sample) -> FloatArray:
        with self.code.blamed():
            if hasattr(self.estimator, "predict_proba"):
                return self.code.checked(np.asarray(self.estimator.predict_proba(test.x))[:, 1], test)
            return (self.code.checked(self.estimator.predict(test.x), test) > 0).astype(np.float64)


def _declares_classifier(estimator: Any) -> bool:
    from sklearn.base import BaseEstimator, is_classifier

    return isinstance(estimator, BaseEstimator) and is_classifier(estimator)


def _seed_globals(seed: int) -> None:
    random.seed(seed)
    np.random.seed(seed)
    if torch := sys.modules.get("torch"):
        torch.manual_seed(seed)


def _seed_estimator(estimator: Any, seed: int) -> None:
    if hasattr(estimator, "get_params"):
        parameters = estimator.get_params().items()
        estimator.set_params(
            **{key: seed for key, value in parameters if key.endswith("random_state") and value is None}
        )


def _importances(estimator: Any, train: Sample) -> FloatArray | None:
    values = np.asarray(getattr(estimator, "feature_importances_", []), dtype=np.float64)
    return values if values.shape == train.history.shape[1:] else None
