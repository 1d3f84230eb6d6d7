"""The models of a volatility run by name: four baselines, and the daily study's regressors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

from foldhouse.errors import InputError
from foldhouse.ml.core.sample import Model
from foldhouse.ml.daily.registry import MODELS, Kind, Recipe, choose_models
from foldhouse.ml.volatility.models import Ewma, Garch, Har, HistoricalMean, OverHar

BASELINES: dict[str, type[Model]] = {
    "historical_mean": HistoricalMean,
    "ewma": Ewma,
    "garch": Garch,
    "har": Har,
}
REGRESSORS = [
    name for name, entry in MODELS.items() if entry.kind not in ("baseline", "stack") and not entry.classifies
]
GROUPS = {"baselines": [], "default": ["ridge"], "all": REGRESSORS}


@dataclass(frozen=True)
class Baseline(Recipe):
    @property
    def kind(self) -> Kind:
        """The fitted ones are worth a worker and a place in the cache."""
        return "linear" if self.name in ("garch", "har") else "baseline"

    @property
    def identity(self) -> str:
        return f"volatility {self.name}"

    def build(self) -> Model:
        return BASELINES[self.name]()


@dataclass(frozen=True)
class Regressor(Recipe):
    @property
    def identity(self) -> str:
        return f"volatility {super().identity}"

    def build(self) -> Model:
        if hasattr(model := super().build(), "probability"):
            raise InputError(
                f"{self.name} forecasts a direction, so it cannot take volatility as its target."
            )
        return OverHar(model)


def choose_volatility_models(names: Sequence[str]) -> list[Recipe]:
    """The baselines always run."""
    named = [each for name in names or ["default"] for each in GROUPS.get(name.lower(), [name])]
    named = [name for name in named if name.lower() not in BASELINES]
    for name in named:
        is_file = ":" in name or name.endswith(".py")
        if not is_file and name.lower() not in REGRESSORS:
            choices = ", ".join([*BASELINES, *REGRESSORS, *GROUPS])
            raise InputError(f"{name} is no model of volatility. Choose from {choices}, or FILE.py:Class.")
    chosen = choose_models(named) if named else []
    if taken := [recipe.name for recipe in chosen if recipe.name in BASELINES]:
        raise InputError(f"A baseline is called {taken[0]}. Rename the class.")
    regressors = [Regressor(*(getattr(recipe, field.name) for field in fields(recipe))) for recipe in chosen]
    return [*map(Baseline, BASELINES), *regressors]
