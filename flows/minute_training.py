"""The second half of a minute run: every model on every fold of the frozen rows, with no lock held."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.flows.workers import workers
from foldhouse.ml.fold_cache import FoldCache, digest
from foldhouse.ml.minute.jobs import MinuteJob, read_sample, run_minute_job
from foldhouse.ml.minute.models import Calls, Options
from foldhouse.ml.minute.sample import MinuteFold, MinuteSample, plan_folds
from foldhouse.ml.networks.devices import choose_device
from foldhouse.settings.minute import NETWORKS, MinuteSettings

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
        device, small = choose_device(settings.device).type, settings.preset == "quick"
        options = Options(settings.seed, device, small, settings.epochs, settings.batch_size)
        windows = read_sample(rows, features=[])
        return cls(rows, windows, plan_folds(windows, settings.walk_forward), options)


def train_models(plan: Plan, settings: MinuteSettings, cache: FoldCache) -> Results:
    jobs = [
        MinuteJob(plan.rows, model, fold, plan.options)
        for model in settings.chosen_models
        for fold in plan.folds
    ]
    keys = {job: digest(replace(job, rows=Path(job.rows.parent.name))) for job in jobs}
    finished = {job: calls for job in jobs if (calls := cache.get(keys[job]))}
    pending = [job for job in jobs if job not in finished]
    log.info("Training %d models on %s windows", len(settings.chosen_models), f"{len(plan.windows):,}")
    if settings.cluster:
        log.info("The minute study reads its windows from this workspace, so it does not use the cluster.")
    with workers(settings.jobs) as pool:
        # Starting a worker takes longer than a small network does, and a GPU is one device.
        slow = [job for job in pending if job.model in NETWORKS and not plan.options.small]
        in_parallel = pool.would_help(len(slow) > 1 and plan.options.device == "cpu")
        futures = {job: pool.submit(run_minute_job, job) for job in pending} if in_parallel else {}
        for job in pending:
            finished[job] = futures[job].result() if futures else run_minute_job(job)
            cache.put(keys[job], finished[job])
            if job in slow:
                log.info("  %s is trained for the test from %s", job.model, job.fold.test_start)
    return {job: finished[job] for job in jobs}


def calls_table(plan: Plan, results: Results) -> pa.Table:
    """`bar` is a position in the frozen rows."""
    bars = {fold: fold.test(plan.windows).rows for fold in plan.folds}
    return pa.concat_tables(
        pa.table(
            {
                "model": pa.repeat(job.model, len(calls.up)),
                "fold_id": pa.repeat(plan.folds.index(job.fold), len(calls.up)),
                "bar": bars[job.fold],
                "called_up": calls.up,
                "p_up": pa.nulls(len(calls.up), pa.float64()) if calls.p_up is None else calls.p_up,
            }
        )
        for job, calls in results.items()
    )
