"""Train every model through every fold: first the models, then the stacks on their forecasts."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.daily.fitting import Fitted
from foldhouse.ml.daily.intervals import intervals
from foldhouse.ml.daily.registry import STACK_MEMBERS, Recipe
from foldhouse.ml.daily.scheduling import Layout, Training
from foldhouse.ml.daily.stacking import stack_layout

SLOWEST_FIRST = ["network", "user", "trees", "linear", "stack", "baseline"]


@dataclass(frozen=True)
class Record:
    """One model's walk through one layout. Its arrays have an entry for every day, NaN where it made none."""

    recipe: Recipe
    layout: Layout
    fitted: list[Fitted]
    reused: int

    @cached_property
    def y_pred(self) -> FloatArray:
        return self._by_day("y_pred")

    @cached_property
    def p_up(self) -> FloatArray:
        return self._by_day("p_up")

    @cached_property
    def bounds(self) -> FloatArray:
        return intervals(self.layout, self.y_pred)

    def _by_day(self, field: str) -> FloatArray:
        values = np.full(len(self.layout.panel.y), np.nan)
        for fold in self.fitted:
            if getattr(fold, field) is not None:
                values[fold.rows] = getattr(fold, field)
        return values


def train[Key: Hashable](
    work: Mapping[Key, tuple[Layout, Sequence[Recipe]]],
    fan_out: FanOut | None = None,
) -> dict[Key, list[Record]]:
    fan_out = fan_out or FanOut()
    models = [
        (key, layout, r) for key, (layout, recipes) in work.items() for r in recipes if r.kind != "stack"
    ]
    records: dict[Key, list[Record]] = {key: [] for key in work}
    for key, record in _run(models, fan_out):
        records[key].append(record)
    stacks = [
        (
            key,
            stack_layout(layout, _member_forecasts(records[key], r.seed), with_volatility=r.name != "stack"),
            r,
        )
        for key, (layout, recipes) in work.items()
        for r in recipes
        if r.kind == "stack"
    ]
    for key, record in _run(stacks, FanOut(fan_out.cache)):
        records[key].append(record)
    return records


def _member_forecasts(records: list[Record], seed: int) -> dict[str, FloatArray]:
    return {
        r.recipe.name: r.y_pred for r in records if r.recipe.name in STACK_MEMBERS and r.recipe.seed == seed
    }


def _run[Key: Hashable](work: list[tuple[Key, Layout, Recipe]], fan_out: FanOut) -> list[tuple[Key, Record]]:
    # A model that takes no seed is trained once for all of them.
    names = [(id(layout), recipe.identity) for _, layout, recipe in work]
    trainings = {
        name: Training(layout, recipe, fan_out.cache)
        for name, (_, layout, recipe) in zip(names, work, strict=True)
    }
    ordered = sorted(trainings.values(), key=lambda training: SLOWEST_FIRST.index(training.recipe.kind))
    FanOut().execute(
        [chain for training in ordered if training.recipe.kind == "baseline" for chain in training.chains()]
    )
    fan_out.execute(
        [chain for training in ordered if training.recipe.kind != "baseline" for chain in training.chains()]
    )
    records = []
    for name, (key, layout, recipe) in zip(names, work, strict=True):
        done = trainings[name]
        records.append(
            (key, Record(recipe, layout, [done.results[i] for i in range(len(done.fits))], done.reused))
        )
    return records
