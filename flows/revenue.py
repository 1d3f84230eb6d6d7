"""The revenue study: who will outgrow their industry next year?"""

import logging
import tempfile
from pathlib import Path

import pandas as pd
import pyarrow as pa

from foldhouse.expectations.check import Check, count_failures
from foldhouse.expectations.revenue import check_labels_known, check_tables, check_whitelist
from foldhouse.expectations.training import check_forecasts_ignore_future
from foldhouse.flows.revenue_rows import StudyRows, describe_filings, study_rows
from foldhouse.flows.runs import Run, recorded_run
from foldhouse.flows.sec import load_sec
from foldhouse.flows.tracking import flow, step
from foldhouse.flows.workers import workers
from foldhouse.ml.fold_cache import FoldCache, digest
from foldhouse.ml.revenue.study import Probe, entrants, fold_table, result_tables, walk
from foldhouse.settings.revenue import BASELINES, RevenueSettings
from foldhouse.warehouse.frozen import FrozenRows
from foldhouse.warehouse.repeats import Repeat, compare_with_stored
from foldhouse.warehouse.revenue_build import build_revenue, coverage, freeze_revenue
from foldhouse.warehouse.runs import StoredRun, insert_rows, replace_rows
from foldhouse.warehouse.sec.simulation import Filers, write_filers
from foldhouse.warehouse.store import Draft, connect, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

# The checks that a cohort fails when it is a fiscal year, ranked before its 10-Ks are out.
FAILED_BY_FISCAL_YEARS = {"filed_by_then", "truncation", "label_truncation", "labels_known", "future_swap"}
# Starting the workers takes as long as boosting on this many values, summed over rounds and seeds.
WORTH_WORKERS = 10**8


@flow("revenue-study")
def revenue_study(workspace: Workspace, settings: RevenueSettings) -> str:
    """Build, gate, train, store and report. Returns the run's id."""
    with recorded_run(workspace, "revenue", settings) as run:
        rows = check_for_leaks(run, settings)
        store(run, settings, train_cohorts(settings, rows, FoldCache(workspace.cache / "folds")))
    return run.run_id


@flow("build-revenue")
def build_only(workspace: Workspace, settings: RevenueSettings) -> str:
    """dbt and the gate, with no training."""
    with recorded_run(workspace, "build", settings) as run, writing(workspace) as draft:
        _build(run, draft, settings)
        _gate(run, settings, _check_tables(draft, settings))
        _restore_filing_dates(draft, settings)
        run.save(draft, "finished")
    return run.run_id


@flow("demo-revenue")
def demo_revenue(workspace: Workspace) -> str:
    log.info("Writing SIMULATED filers as the SEC's quarterly ZIPs, and loading those")
    with tempfile.TemporaryDirectory() as folder:
        load_sec(workspace, write_filers(Path(folder), Filers()))
    return revenue_study(workspace, RevenueSettings(preset="quick", models=["ensemble"]))


def repeat_revenue(workspace: Workspace, run: StoredRun, jobs: int | None) -> Repeat:
    settings = RevenueSettings.model_validate_json(run.settings).model_copy(update={"jobs": jobs})
    rows = study_rows(lambda *_: None, FrozenRows(workspace.frozen_rows(str(run.data_fingerprint))), settings)
    scores = train_cohorts(settings, rows, FoldCache())["revenue_scores"]
    with tempfile.TemporaryDirectory() as scratch, connect(workspace) as connection:
        (folder := Path(scratch) / "revenue_scores").mkdir()
        scores.to_parquet(folder / "all.parquet")
        return compare_with_stored(connection, run.run_id, Path(scratch), folder.name)


@step
def check_for_leaks(run: Run, settings: RevenueSettings) -> StudyRows:
    with writing(run.workspace) as draft:
        _build(run, draft, settings)
        frozen = freeze_revenue(draft, settings)
        run.record.data_fingerprint = frozen.fingerprint
        rows = study_rows(run.note, frozen, settings)
        probe = Probe(rows.cohorts, settings)
        checks = [
            *_check_tables(draft, settings),
            *check_whitelist(draft.connection, rows.cohorts.features, rows.macro["descriptor"]),
            *check_labels_known(fold_table(rows.cohorts, rows.folds)),
            *check_forecasts_ignore_future(probe.scores, [probe.cut], rows.cohorts.decided_on.tolist()),
        ]
        _gate(run, settings, checks)
        _restore_filing_dates(draft, settings)
        run.save(draft, "running")
    return rows


@step
def train_cohorts(settings: RevenueSettings, rows: StudyRows, cache: FoldCache) -> dict[str, pd.DataFrame]:
    field, cohorts, folds = entrants(settings), rows.cohorts, rows.folds
    log.info(
        "Ranking cohorts %d to %d on %d features", folds[0].fold_id, folds[-1].fold_id, len(cohorts.features)
    )
    work = sum(len(fold.train) for fold in folds) * len(cohorts.features) * settings.rounds * settings.seeds
    with workers(settings.jobs, settings.cluster) as pool:
        mapper = pool.map if pool.would_help(work > WORTH_WORKERS) else map
        rankings = walk(cohorts, folds, field, cache, mapper)
    return result_tables(cohorts, folds, field, rankings) | {
        "revenue_firms": rows.firms,
        "revenue_macro": rows.macro,
    }


@step
def store(run: Run, settings: RevenueSettings, tables: dict[str, pd.DataFrame]) -> None:
    log.info("Storing the results")
    protocol = settings.model_dump(exclude={"models", "jobs", "device", "preset", "history_draws"})
    models: list[dict[str, object]] = [
        {"model": name, "is_baseline": name in BASELINES, "configuration": digest(name, protocol)}
        for name in settings.models
    ]
    with writing(run.workspace) as draft:
        for name, table in tables.items():
            rows = pa.Table.from_pandas(table, preserve_index=False)
            insert_rows(draft.connection, f"results.{name}", run.run_id, rows)
        replace_rows(draft.connection, "results.models", run.run_id, models)
        run.gate(count_failures(draft.connection, "valid_scores", run_id=run.run_id))
        run.save(draft, "finished")


def _build(run: Run, draft: Draft, settings: RevenueSettings) -> None:
    build_revenue(draft, settings)
    describe_filings(run, coverage(draft.connection))
    if settings.timing == "fiscal_year":
        message = "Cohorts are fiscal years and filing dates are ignored. Nobody could have acted on these rankings."
        run.note("fiscal_years", message)


def _check_tables(draft: Draft, settings: RevenueSettings) -> list[Check]:
    log.info("Checking for leaks")
    return check_tables(draft.connection, settings.seed, cuts=1 if settings.preset == "quick" else 3)


def _gate(run: Run, settings: RevenueSettings, checks: list[Check]) -> None:
    run.gate(checks, lambda check: settings.timing == "fiscal_year" and check.name in FAILED_BY_FISCAL_YEARS)


def _restore_filing_dates(draft: Draft, settings: RevenueSettings) -> None:
    """The tables that stay in the warehouse are always the honest ones."""
    if settings.timing != "filed":
        build_revenue(draft, settings.model_copy(update={"timing": "filed"}))
