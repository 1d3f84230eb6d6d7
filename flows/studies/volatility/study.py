"""The volatility study: the daily study's rows, gate and folds, with the variance of returns as the target."""

from functools import cached_property
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.daily.study import Daily
from foldhouse.flows.studies.daily.training import batches, series_to_probe
from foldhouse.flows.studies.returns import INPUTS, note_survivors
from foldhouse.flows.studies.study import Contender
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.ml.daily.probe import probe_of
from foldhouse.ml.daily.registry import Recipe
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.series import layouts, seeded
from foldhouse.ml.daily.walk_forward import train
from foldhouse.ml.volatility.recipes import BASELINES, choose_volatility_models
from foldhouse.ml.volatility.series import add_forecasts, of_variance
from foldhouse.settings.volatility import VolatilitySettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.results.evaluation import SQL
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.results.repeats import ForecastTable
from foldhouse.warehouse.store import Draft
from foldhouse.workspace import Workspace

RESULTS = ("results.folds", "results.volatility_forecasts")


class Volatility(Daily):
    tables = ("features.daily", *INPUTS, *RESULTS)
    forecasts = ForecastTable(
        "volatility_forecasts", ["ticker", "horizon", "seed", "fold_offset", "feature_date"], ["forecast"]
    )

    @cached_property
    def recipes(self) -> list[Recipe]:
        return seeded(choose_volatility_models(self.settings.models), self.settings, self.settings.seed)

    def contenders(self) -> list[Contender]:
        """EWMA, GARCH and HAR get a verdict too, against the historical mean."""
        return [Contender(each.name, each.name == "historical_mean", each.identity) for each in self.recipes]

    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows | None:
        if self.settings.try_features and len(self.recipes) == len(BASELINES):
            raise InputError(
                "The baselines use no feature, so --try has nothing to compare. Add ridge to --models."
            )
        return super().build(run, draft, for_training)

    def probe(self, rows: FrozenRows) -> Probe:
        series = of_variance(series_to_probe(rows, self.settings))
        return probe_of(series.panel, self.recipes, series.dates)

    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        for part, batch in enumerate(batches(rows, self.settings, note)):
            work = {
                (series, offset): (layout, recipes)
                for series in batch
                for offset, layout, recipes in layouts(of_variance(series), self.recipes, self.settings)
            }
            tables = ResultTables(self.settings.first_scored_fold, ["outcomes", "folds", self.forecasts.name])
            for (series, offset), records in train(work, fan_out).items():
                tables.add(series, offset, records)
                for record in records:
                    key = {"model": record.recipe.name, "seed": record.recipe.seed, "fold_offset": offset}
                    add_forecasts(tables, series, record.layout, key, record.y_pred)
            tables.write(folder, part)

    def finish(self, run: Run, draft: Draft) -> None:
        note_survivors(run, draft)
        judge_volatility(draft, run.run_id)

    @classmethod
    def demo(cls, workspace: Workspace) -> VolatilitySettings:
        """On the S&P 500 that the daily study's demo has loaded."""
        return VolatilitySettings(preset="quick", tickers=["^GSPC"], jobs=1)


def judge_volatility(draft: Draft, run_id: str) -> None:
    """Call once, when the run's models and forecasts are in the draft."""
    SQL.run(draft.connection, "volatility_trials", run_id=run_id, baselines=list(BASELINES))
    dbt.build(draft, ["volatility_metrics"])
