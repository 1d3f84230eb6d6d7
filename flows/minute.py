"""The minute study: which way is the next bar?"""

import logging
from dataclasses import asdict, replace

import numpy as np
import pyarrow as pa

from foldhouse.expectations.check import Check
from foldhouse.expectations.minute import check_rebuilds, check_stored_calls, check_windows
from foldhouse.flows.minute_training import Plan, Results, calls_table, train_models
from foldhouse.flows.runs import Run, recorded_run
from foldhouse.flows.tracking import flow, step
from foldhouse.ml.fold_cache import FoldCache, digest
from foldhouse.ml.minute.models import Problem
from foldhouse.ml.minute.sample import WINDOW, MinuteFold
from foldhouse.settings.minute import NETWORKS, MinuteSettings
from foldhouse.warehouse.minute.build import build_minute, scope_of
from foldhouse.warehouse.minute.rows import ROWS_FILE, compare_calls, freeze_rows, insert_calls, insert_costs
from foldhouse.warehouse.repeats import Repeat
from foldhouse.warehouse.runs import StoredRun, replace_rows
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

RULES = ("reversal", "majority")  # they learn nothing, and get no verdict


@flow("minute-study")
def minute_study(workspace: Workspace, settings: MinuteSettings) -> str:
    """Build, gate, train and store. Returns the run's id."""
    with recorded_run(workspace, "minute", settings) as run:
        plan = check_for_leaks(run, settings)
        store(run, settings, plan, train_folds(run, settings, plan))
    return run.run_id


def repeat_minute(workspace: Workspace, run: StoredRun, jobs: int | None) -> Repeat:
    settings = MinuteSettings.model_validate_json(run.settings).model_copy(update={"jobs": jobs})
    plan = Plan.of(workspace.frozen_rows(str(run.data_fingerprint)) / ROWS_FILE, settings)
    calls = calls_table(plan, train_models(plan, settings, FoldCache()))
    with connect(workspace) as connection:
        return compare_calls(connection, run.run_id, plan.rows, calls)


@step
def check_for_leaks(run: Run, settings: MinuteSettings) -> Plan:
    with writing(run.workspace) as draft:
        scope = scope_of(draft.connection, settings.tickers, settings.start, settings.end)
        build_minute(draft)
        log.info("Checking for leaks")
        rows = freeze_rows(draft, scope, run.note)
        run.record.simulated, run.record.data_fingerprint = scope.simulated, rows.parent.name
        plan = Plan.of(rows, settings)
        spans = pa.table({"oldest": plan.windows.rows - (WINDOW - 1), "newest": plan.windows.rows})
        run.gate(
            [
                *check_rebuilds(draft.connection, scope, settings.seed),
                *check_windows(draft.connection, rows, spans),
                *(_class_balance(run, plan, fold) for fold in plan.folds),
            ]
        )
        run.save(draft, "running")
    return plan


@step
def train_folds(run: Run, settings: MinuteSettings, plan: Plan) -> Results:
    return train_models(plan, settings, FoldCache(run.workspace.cache / "folds"))


@step
def store(run: Run, settings: MinuteSettings, plan: Plan, results: Results) -> None:
    log.info("Storing the results")
    protocol = (settings.start, settings.end, settings.walk_forward, settings.cost_bps, settings.seed)
    models: list[dict[str, object]] = [
        {
            "model": model,
            "is_baseline": model in RULES,
            "configuration": digest(
                model, protocol, replace(plan.options, device="") if model in NETWORKS else None
            ),
        }
        for model in settings.chosen_models
    ]
    epochs: list[dict[str, object]] = [
        {"model": job.model, "fold_id": plan.folds.index(job.fold), **asdict(epoch)}
        for job, calls in results.items()
        for epoch in calls.epochs
    ]
    with writing(run.workspace) as draft:
        connection = draft.connection
        insert_calls(connection, run.run_id, plan.rows, calls_table(plan, results))
        tested = insert_costs(connection, run.run_id, plan.rows, settings.cost_bps)
        for ticker in scope_of(connection, settings.tickers, settings.start, settings.end).tickers:
            if ticker not in tested:
                run.note(
                    "too_short",
                    f"{ticker} is not scored: it needs windows both before and in the test.",
                    ticker,
                )
        replace_rows(connection, "results.models", run.run_id, models)
        replace_rows(connection, "results.minute_epochs", run.run_id, epochs)
        replace_rows(
            connection, "results.minute_folds", run.run_id, [_describe(plan, fold) for fold in plan.folds]
        )
        run.gate(check_stored_calls(connection, run.run_id))
        run.save(draft, "finished")


def _class_balance(run: Run, plan: Plan, fold: MinuteFold) -> Check:
    problem = Problem.of(plan.windows, fold, plan.options)
    subject = f"the moves before {fold.test_start}"
    if is_weighted := problem.up_weight != 1:
        run.note(
            "class_weights", f"{problem.up_rate:.1%} of {subject} are rises, so the classes are weighted."
        )
    return Check("class_balance", subject, 1, int(is_weighted), on_failure="report")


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
