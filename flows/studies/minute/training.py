"""The second half of a minute run: every model on every fold of the frozen rows, with no lock held."""

import logging
from dataclasses import asdict, dataclass, replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from foldhouse.errors import InputError
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.minute.jobs import MinuteJob, read_sample
from foldhouse.ml.minute.models import Calls, Options, Problem
from foldhouse.ml.minute.sample import MinuteFold, MinuteSample, plan_folds
from foldhouse.ml.networks.devices import choose_device
from foldhouse.settings.minute import MinuteSettings
from foldhouse.warehouse.build.minute import KEYS
from foldhouse.warehouse.results.runs import write_part

log = logging.getLogger(__name__)

Results = dict[MinuteJob, Calls]


@dataclass(frozen=True)
class Plan:
    rows: Path
    windows: MinuteSample  # without their features, which only the jobs read
    folds: list[MinuteFold]
    options: Options

    @classmethod
    def of(cls, rows: Path, settings: MinuteSettings) -> Self:
        if not rows.exists():
            raise InputError(f"The run's frozen rows are gone from {rows.parent}.")
        # `auto` stays so only where it means a GPU, since it alone may fall back to the CPU.
        device = "cpu" if choose_device(settings.device).type == "cpu" else settings.device
        small = settings.preset == "quick"
        options = Options(settings.seed, device, small, settings.epochs, settings.batch_size)
        windows = read_sample(rows, features=[])
        return cls(rows, windows, plan_folds(windows, settings.walk_forward, settings.test_start), options)


def train_to_folder(plan: Plan, settings: MinuteSettings, fan_out: FanOut, folder: Path) -> None:
    results = train_models(plan, settings, fan_out)
    _write_calls(plan, results, folder)
    epochs = [
        {"model": job.model, "fold_id": plan.folds.index(job.fold), **asdict(epoch)}
        for job, calls in results.items()
        for epoch in calls.epochs
    ]
    write_part(folder, "minute_epochs", pa.Table.from_pylist(epochs))
    write_part(folder, "minute_folds", pa.Table.from_pylist([_describe(plan, fold) for fold in plan.folds]))


def train_models(plan: Plan, settings: MinuteSettings, fan_out: FanOut) -> Results:
    log.info("Training %d models on %s windows", len(settings.chosen_models), f"{len(plan.windows):,}")
    jobs = (
        MinuteJob(plan.rows, model, fold, plan.options)
        for model in settings.chosen_models
        for fold in plan.folds
    )
    return fan_out.results({job: partial(replace, job) for job in jobs})


def _write_calls(plan: Plan, results: Results, folder: Path) -> None:
    """Each call beside the bar that it was made on, and that bar's outcome."""
    columns = [*KEYS, "minutes_after_open", "y", "y_delayed"]
    bars = pq.read_table(plan.rows, columns=columns).rename_columns({"y": "y_true"})
    tested = {fold: bars.take(fold.test(plan.windows).rows) for fold in plan.folds}
    for part, (job, calls) in enumerate(results.items()):
        count = len(calls.up)
        made = {
            "model": pa.repeat(job.model, count),
            "fold_id": pa.repeat(plan.folds.index(job.fold), count),
            "called_up": calls.up,
            "p_up": pa.nulls(count, pa.float64()) if calls.p_up is None else calls.p_up,
        }
        outcomes = {name: tested[job.fold][name] for name in bars.column_names}
        write_part(folder, "minute_predictions", pa.table(made | outcomes), part)


def _describe(plan: Plan, fold: MinuteFold) -> dict[str, object]:
    problem = Problem.of(plan.windows, fold, plan.options)
    return {
        "fold_id": plan.folds.index(fold),
        "train_start": problem.train.day.min().item(),
        "validation_start": fold.validation_start.item(),
        "train_end": problem.train.day.max().item(),
        "test_start": fold.test_start.item(),
        "test_end": fold.test_end.item(),
        "n_train": len(problem.train),
        "n_unchanged": int(np.sum(plan.windows.day < fold.test_start)) - len(problem.train),
        "n_test": len(problem.test),
        "up_rate": problem.up_rate,
        "up_weight": problem.up_weight,
    }
