"""A whole study in one module: does the night's gap tell tomorrow's return? Its dbt folder is tiny_models/."""

from foldhouse.expectations.invariance import check_truncation
from foldhouse.flows.studies.returns import ReturnsStudy
from foldhouse.flows.studies.study import Contender
from foldhouse.ml.core.folds import FoldPlan, walk_forward
from foldhouse.ml.daily.probe import probe_of
from foldhouse.ml.daily.registry import Recipe
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.scheduling import Layout
from foldhouse.ml.daily.series import make_series
from foldhouse.ml.daily.walk_forward import train
from foldhouse.settings.section import StudySettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.frozen import freeze_with_targets
from foldhouse.warehouse.build.rebuild import Rebuilder

ROWS = "select * exclude (known_at) from features.tiny where ticker in $tickers order by all"


class TinySettings(StudySettings):
    flags = StudySettings.flags | {"first_window": "The rows of the first training window."}

    first_window: int = 200


class Tiny(ReturnsStudy):
    def contenders(self):
        return [
            Contender(recipe.name, recipe.kind == "baseline", recipe.identity) for recipe in self.recipes()
        ]

    def build(self, run, draft, for_training):
        dbt.build(draft, ["bars", "daily", "tiny", "daily_metrics"])
        rebuilt = Rebuilder(
            draft.connection, ["features.tiny"], ["from features.tiny"], {"ticker": ["A"]}
        ).rows
        instants = sorted(rebuilt(None)["known_at"].to_pylist())[100::150]
        run.gate(check_truncation(rebuilt, instants, ["ticker", "feature_date"]))
        return freeze_with_targets(run.workspace, draft.connection, ROWS, ["A"], ["gap"], [1])

    def probe(self, rows):
        series = self.series(rows)
        return probe_of(series.panel, self.recipes(), series.dates)

    def train(self, rows, fan_out, folder, note):
        series, results = self.series(rows), ResultTables()
        folds = walk_forward(series.panel.rows, 1, FoldPlan(self.settings.first_window, 63))
        [records] = train({0: (Layout(series.panel, folds), self.recipes())}, fan_out).values()
        note("reused", f"{sum(record.reused for record in records)} folds came from the cache.")
        results.add(series, 0, records)
        results.write(folder, 0)

    def recipes(self):
        return [Recipe(name, self.settings.seed) for name in ("historical_mean", "ridge")]

    def series(self, rows):
        return make_series("A", *rows.read(["A"]), 1, self.settings.first_window)
