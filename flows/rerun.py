"""Repeat a run on its frozen rows, with no cache, and store nothing."""

import tempfile
from pathlib import Path

from prefect import flow

from foldhouse.errors import InputError
from foldhouse.flows.daily_training import train_to_folder
from foldhouse.flows.revenue import repeat_revenue
from foldhouse.ml.fold_cache import FoldCache
from foldhouse.ml.registry import choose_models
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.frozen import FrozenRows
from foldhouse.warehouse.repeats import Repeat, compare_with_stored
from foldhouse.warehouse.runs import StoredRun
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace


@flow(name="rerun")
def repeat_run(workspace: Workspace, run: StoredRun, jobs: int | None = None) -> Repeat:
    if run.study not in ("daily", "revenue", "minute") or run.status != "finished":
        raise InputError(
            f"Run {run.run_id} is a {run.status} {run.study} run; "
            "rerun repeats finished daily, revenue and minute runs."
        )
    if run.study == "revenue":
        return repeat_revenue(workspace, run, jobs)
    if run.study == "minute":
        from foldhouse.flows.minute import repeat_minute  # imports PyTorch

        return repeat_minute(workspace, run, jobs)
    settings = DailySettings.model_validate_json(run.settings).model_copy(update={"jobs": jobs})
    rows = FrozenRows(workspace.frozen_rows(str(run.data_fingerprint)))
    recipes = choose_models(settings.models, settings.target == "price")
    with tempfile.TemporaryDirectory() as scratch:
        train_to_folder(rows, settings, recipes, FoldCache(), Path(scratch))
        with connect(workspace) as connection:
            return compare_with_stored(connection, run.run_id, Path(scratch))
