"""Repeat a run on its frozen rows, with no cache, and store nothing."""

import json
import tempfile
from pathlib import Path
from typing import Any

from foldhouse.errors import InputError
from foldhouse.flows import daily_training, decomposition_training
from foldhouse.flows.revenue import repeat_revenue
from foldhouse.flows.tracking import flow
from foldhouse.ml.fold_cache import FoldCache
from foldhouse.ml.registry import choose_models
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.decomposition import DecompositionSettings
from foldhouse.warehouse.frozen import FrozenRows
from foldhouse.warehouse.repeats import Repeat, compare_with_stored
from foldhouse.warehouse.runs import StoredRun
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace


def _train_daily(rows: FrozenRows, stored: dict[str, Any], folder: Path) -> None:
    settings = DailySettings(**stored)
    recipes = choose_models(settings.models, settings.target == "price")
    daily_training.train_to_folder(rows, settings, recipes, FoldCache(), folder)


def _train_decomposition(rows: FrozenRows, stored: dict[str, Any], folder: Path) -> None:
    decomposition_training.train_to_folder(rows, DecompositionSettings(**stored), FoldCache(), folder)


TRAININGS = {"daily": _train_daily, "decomposition": _train_decomposition}


@flow("rerun")
def repeat_run(workspace: Workspace, run: StoredRun, jobs: int | None = None) -> Repeat:
    if run.study not in (*TRAININGS, "revenue", "minute") or run.status != "finished":
        raise InputError(
            f"Run {run.run_id} is a {run.status} {run.study} run; rerun repeats finished runs of a study."
        )
    if run.study == "revenue":
        return repeat_revenue(workspace, run, jobs)
    if run.study == "minute":
        from foldhouse.flows.minute import repeat_minute  # imports PyTorch

        return repeat_minute(workspace, run, jobs)
    rows = FrozenRows(workspace.frozen_rows(str(run.data_fingerprint)))
    with tempfile.TemporaryDirectory() as scratch:
        TRAININGS[run.study](rows, json.loads(run.settings) | {"jobs": jobs}, Path(scratch))
        with connect(workspace) as connection:
            return compare_with_stored(connection, run.run_id, Path(scratch))
