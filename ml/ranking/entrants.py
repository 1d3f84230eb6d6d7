"""The ranking models by name."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from foldhouse.errors import InputError
from foldhouse.ml.daily.registry import Recipe, choose_models
from foldhouse.ml.ranking.models import Composite, Options, Ranker, Ridge, UsersEstimator
from foldhouse.wording import suggestion

MODELS = ("composite", "ridge", "boosted", "mlp", "ensemble")
ENSEMBLE_MEMBERS = MODELS[1:4]
# A name, and the models that it brings besides the composite.
GROUPS = {name: (name,) for name in MODELS} | {
    "baselines": (),
    "default": MODELS[1:3],
    "ensemble": MODELS,
    "all": MODELS,
}


@dataclass(frozen=True)
class Entrant:
    name: str
    options: Options
    signed: tuple[str, ...] = ()  # the features whose sign is given
    recipe: Recipe | None = None  # of a user's estimator

    @property
    def identity(self) -> str:
        if self.recipe:
            return self.recipe.identity
        is_random = self.name not in ("composite", "ridge")
        return f"{self.name} {self.options.seed} {self.options.preset}" if is_random else self.name

    def build(self, features: Sequence[str]) -> Ranker:
        if self.recipe:
            return UsersEstimator(self.recipe)
        if self.name == "boosted":
            from foldhouse.ml.ranking.boosted import Boosted

            return Boosted(self.options)
        if self.name == "mlp":
            from foldhouse.ml.ranking.mlp import Mlp

            return Mlp(self.options)
        return (
            Ridge() if self.name == "ridge" else Composite({name: name in self.signed for name in features})
        )


def choose_entrants(names: Sequence[str], options: Options, signed: tuple[str, ...]) -> list[Entrant]:
    """The composite is always among them."""
    own = [name for name in names if ":" in name or name.endswith(".py")]
    chosen = {"composite"}
    for name in [name for name in names if name not in own] if names else ["default"]:
        if name.lower() not in GROUPS:
            raise InputError(f"Unknown model {name}. {suggestion(name.lower(), GROUPS)}")
        chosen.update(GROUPS[name.lower()])
    entrants = [Entrant(name, options, signed) for name in MODELS if name in chosen]
    for recipe in choose_models(own) if own else ():
        if recipe.name in MODELS:
            raise InputError(f"Another model is called {recipe.name}. Rename the class.")
        entrants.append(Entrant(recipe.name, options, recipe=replace(recipe, seed=options.seed)))
    return entrants
