"""Every model by name, and the recipe that builds one on any worker."""

import inspect
import pkgutil
from collections.abc import Sequence
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from typing import Any, Literal

from foldhouse.errors import InputError
from foldhouse.ml.core.sample import Model
from foldhouse.ml.daily.models.external import UserCode
from foldhouse.ml.daily.models.price_target import PriceTarget
from foldhouse.ml.networks import gpu

Kind = Literal["baseline", "linear", "trees", "network", "stack", "user"]
_signature = cache(inspect.signature)


@dataclass(frozen=True)
class Entry:
    location: str
    kind: Kind
    classifies: bool = False


MODELS = {
    "zero": Entry("baselines:Zero", "baseline"),
    "historical_mean": Entry("baselines:HistoricalMean", "baseline"),
    "ar1": Entry("baselines:Ar1", "baseline"),
    "arima": Entry("baselines:Arima", "baseline"),
    "random_sign": Entry("baselines:RandomSign", "baseline"),
    "ridge": Entry("linear:Ridge", "linear"),
    "logistic": Entry("linear:Logistic", "linear", classifies=True),
    "trees": Entry("trees:Trees", "trees"),
    "bilstm": Entry("networks:BiLstm", "network"),
    "transformer": Entry("networks:Transformer", "network"),
    "stack": Entry("linear:Ridge", "stack"),
    "stack_vix": Entry("linear:Ridge", "stack"),
    "stack_direction": Entry("trees:BoostedDirection", "stack", classifies=True),
}
STACK_MEMBERS = ("trees", "bilstm", "transformer")
GROUPS = {
    "baselines": [name for name, entry in MODELS.items() if entry.kind == "baseline"],
    "default": [name for name, entry in MODELS.items() if entry.kind not in ("network", "stack")],
    "all": list(MODELS),
}


@dataclass(frozen=True)
class Recipe:
    name: str
    seed: int = 0
    preset: str = "standard"
    device: str = "auto"
    tune: int = 0
    price_target: bool = False
    code: UserCode | None = None

    @property
    def kind(self) -> Kind:
        return "user" if self.code else MODELS[self.name].kind

    @property
    def is_cacheable(self) -> bool:
        """Baselines are quicker to fit than to read back."""
        return self.code.is_cacheable if self.code else self.kind != "baseline"

    def takes_gpu(self) -> bool:
        return self.kind == "network" and (
            self.device == "cuda" or (self.device == "auto" and gpu.is_usable())
        )

    def build(self) -> Model:
        model = self.code.build(self.seed) if self.code else self._built_in()
        if not self.price_target or self.kind in ("baseline", "stack"):
            return model
        if hasattr(model, "probability"):
            raise InputError(f"{self.name} forecasts a direction, so it cannot take the price as its target.")
        return PriceTarget(model)

    @property
    def identity(self) -> str:
        """What this model's forecasts depend on, besides its rows: a seed counts only where one is used."""
        if self.code:
            return f"{self.code.identity} {self.seed} {self.price_target}"
        tune = self.tune if hasattr(self._class(), "suggest") else 0
        price_target = self.price_target and self.kind != "baseline"
        return f"{self.name} {self._arguments() | {'device': None}} {tune} {price_target}"

    def _class(self) -> Any:
        return pkgutil.resolve_name(f"foldhouse.ml.daily.models.{MODELS[self.name].location}")

    def _arguments(self) -> dict[str, Any]:
        accepted = _signature(self._class()).parameters
        return {name: getattr(self, name) for name in ("seed", "preset", "device") if name in accepted}

    def _built_in(self) -> Model:
        build = partial(self._class(), **self._arguments())
        if self.tune and hasattr(self._class(), "suggest"):
            from foldhouse.ml.daily.models.tuned import Tuned

            return Tuned(build, self._class().suggest, self.tune, self.seed)
        return build()


def choose_models(names: Sequence[str], price_target: bool = False) -> list[Recipe]:
    """Resolve groups and users' files, and add the members that a stack needs."""
    chosen: dict[str, Recipe] = {}
    for name in names or ["default"]:
        if name.lower() in GROUPS:
            members = [m for m in GROUPS[name.lower()] if not (price_target and MODELS[m].classifies)]
            chosen |= {member: Recipe(member) for member in members}
        elif name.lower() in MODELS:
            chosen[name.lower()] = Recipe(name.lower())
        elif ":" in name or name.endswith(".py"):
            code = UserCode.read(name)
            if code.attribute in MODELS or code.attribute in chosen:
                raise InputError(f"Model {name}: another model is called {code.attribute}. Rename the class.")
            chosen[code.attribute] = Recipe(code.attribute, code=code)
        else:
            nearest = get_close_matches(name.lower(), MODELS, n=1)
            hint = (
                f"Did you mean {nearest[0]}?" if nearest else f"Choose from {', '.join([*MODELS, *GROUPS])}."
            )
            raise InputError(f"Unknown model {name}. {hint}")
    if any(recipe.kind == "stack" for recipe in chosen.values()):
        chosen |= {member: Recipe(member) for member in STACK_MEMBERS}
    return list(chosen.values())
