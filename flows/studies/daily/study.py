"""The daily study: can tomorrow's return be forecast?"""

import logging
from collections.abc import Collection
from functools import cached_property
from pathlib import Path
from typing import ClassVar

from foldhouse.errors import InputError
from foldhouse.expectations.check import Check
from foldhouse.features import FEATURES_BY_INPUT
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.daily.gate import build_and_gate
from foldhouse.flows.studies.daily.training import series_to_probe, train_to_folder
from foldhouse.flows.studies.returns import ReturnsStudy
from foldhouse.flows.studies.study import Contender
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.ml.daily.probe import probe_of
from foldhouse.ml.daily.registry import Recipe, choose_models
from foldhouse.ml.daily.series import seeded
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.ingest.bars.landing import land_bars
from foldhouse.warehouse.ingest.demo_bars import SOURCE, index_bars
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.store import Draft, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

LATE_CLOSES = ("^VIX", "^TNX", *FEATURES_BY_INPUT["^VIX"], *FEATURES_BY_INPUT["^TNX"])


class Daily(ReturnsStudy[DailySettings]):
    tables = ("features.daily", *ReturnsStudy.tables)
    only_tables: ClassVar[Collection[str] | None] = None

    @cached_property
    def recipes(self) -> list[Recipe]:
        chosen = choose_models(self.settings.models, self.settings.target == "price")
        return seeded(chosen, self.settings, self.settings.seed)

    def contenders(self) -> list[Contender]:
        return [Contender(recipe.name, recipe.kind == "baseline", recipe.identity) for recipe in self.recipes]

    def stacks(self) -> list[str]:
        return [recipe.name for recipe in self.recipes if recipe.kind == "stack"]

    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows | None:
        if self.settings.try_features and all(recipe.kind == "baseline" for recipe in self.recipes):
            raise InputError(
                "Baselines use no feature, so --try has nothing to compare. Add a model, such as ridge."
            )
        if rows := build_and_gate(run, draft, self.settings, self.declares, for_training):
            series_to_probe(rows, self.settings)  # refuses rows that are too short
        return rows

    def probe(self, rows: FrozenRows) -> Probe:
        series = series_to_probe(rows, self.settings)
        return probe_of(series.panel, self.recipes, series.dates)

    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        train_to_folder(rows, self.settings, self.recipes, fan_out, folder, note, self.only_tables)

    def declares(self, check: Check) -> bool:
        uses_late_close = check.subject in LATE_CLOSES and check.name.startswith(
            ("truncation", "public_by_then")
        )
        uses_price_level = check.subject == "close" or check.name == "correlation"
        return (self.settings.same_day_market and uses_late_close) or (
            self.settings.target == "price" and uses_price_level
        )

    @classmethod
    def demo(cls, workspace: Workspace) -> DailySettings:
        log.info("Loading real S&P 500 and NASDAQ bars for 1999-2018, as shipped with the arch package")
        with writing(workspace) as draft:
            land_bars(draft, index_bars(), source=SOURCE)
        return DailySettings(preset="quick", tickers=["^GSPC", "^IXIC"], models=["all"])
