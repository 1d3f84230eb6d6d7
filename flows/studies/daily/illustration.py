"""Recursive paths after a finished daily run: each step appends a made-up bar and rebuilds the SQL features."""

import logging
from collections.abc import Iterator
from itertools import islice
from math import exp

from foldhouse.flows.run.reporting import report_run
from foldhouse.flows.run.tracking import flow
from foldhouse.flows.studies.daily.training import batches
from foldhouse.ml.core.cache import FoldCache
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.daily.recursive_path import recursive_returns
from foldhouse.ml.daily.registry import choose_models
from foldhouse.ml.daily.series import Series, layouts
from foldhouse.ml.daily.walk_forward import Record, train
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.loading import load_settings
from foldhouse.warehouse.build.daily import daily_rebuilder
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.build.made_up_bars import MadeUpBars
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.results.runs import find_run, replace_rows
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


@flow("illustrative-paths")
def draw_paths(workspace: Workspace, run_id: str, days: int) -> None:
    """One path for each ticker and one-day model that reads features, so neither baselines nor stacks."""
    with connect(workspace) as connection:
        run = find_run(connection, run_id)
    settings = DailySettings.model_validate_json(run.settings).model_copy(
        update={"horizons": [1], "seeds": 1}
    )
    chosen = choose_models(settings.models, settings.target == "price")
    recipes = [recipe for recipe in chosen if recipe.kind not in ("baseline", "stack")]
    steps: list[dict[str, object]] = []
    for batch in batches(FrozenRows(workspace.frozen_rows(str(run.data_fingerprint))), settings):
        for series in (series for series in batch if series.newest is not None):
            _, layout, seeded = next(layouts(series, recipes, settings))
            for record in train({0: (layout, seeded)}, FanOut(FoldCache(workspace.fold_cache)))[0]:
                log.info("Drawing the path of %s, %s", series.ticker, record.recipe.name)
                steps += islice(_path(workspace, settings, series, record), days)
    with writing(workspace) as draft:
        replace_rows(draft.connection, "results.illustrative_paths", run_id, steps)
    report_run(workspace, run_id, load_settings(workspace).reports)


def _path(
    workspace: Workspace, settings: DailySettings, series: Series, record: Record
) -> Iterator[dict[str, object]]:
    with connect(workspace) as connection:
        files = read_user_features(workspace, connection)
        rebuilder = daily_rebuilder(connection, settings, files, None if files else [series.ticker])
    newest = series.days.iloc[-1]
    bars = MadeUpBars(rebuilder, series.ticker, newest["feature_date"].date())

    def features_after(log_return: float) -> list[float]:
        bars.append(log_return)
        return bars.newest_features(series.panel.features)

    price = float(newest["close_t"])
    for step, log_return in enumerate(recursive_returns(record, features_after), start=1):
        price *= exp(log_return)
        yield {
            "ticker": series.ticker,
            "model": record.recipe.name,
            "step": step,
            "date": bars.bar["date"],
            "price": price,
        }
