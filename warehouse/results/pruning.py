"""Free disk space: old caches and reports, which can be made again, and the results of runs that the user names."""

import shutil
from collections.abc import Iterable, Sequence
from datetime import datetime, timedelta
from pathlib import Path

from foldhouse import clock
from foldhouse.errors import InputError
from foldhouse.warehouse.db import journal
from foldhouse.warehouse.db.compaction import merge_now
from foldhouse.warehouse.db.migrations import own_tables
from foldhouse.warehouse.results import blocks, kept
from foldhouse.warehouse.results.runs import find_run
from foldhouse.warehouse.store import Connection, connect, writers_lock, writing
from foldhouse.workspace import Workspace

# Forgetting a try would flatter those that remain, and the live record is never rewritten.
NEVER_PRUNED = (
    "runs",
    "notes",
    "models",
    "trials",
    "added_trials",
    "minute_tickers",
    "live_forecasts",
    "live_rankings",
)


def old_caches(workspace: Workspace, before: datetime) -> list[Path]:
    """Files that nothing has used since `before`, and what killed writers left. Call under the writers' lock."""
    files = (path for path in workspace.cache.rglob("*") if path.is_file() and _is_older(path, before))
    # Readers make these without a lock, so only age tells that one is abandoned.
    beside = workspace.database.resolve().parent
    readers = (*beside.glob(".copy-*"), *workspace.root.glob(".spill-*"))
    copies = (path for path in readers if _is_older(path, min(before, clock.now() - timedelta(days=1))))
    return [*files, *beside.glob(".draft-*"), *copies]


def old_reports(workspace: Workspace, before: datetime) -> list[Path]:
    folders = (folder for folder in workspace.reports.glob("*") if folder.is_dir())
    return [folder for folder in folders if all(_is_older(path, before) for path in folder.rglob("*"))]


def unused_rows(workspace: Workspace, without: Sequence[str] = ()) -> list[Path]:
    """Frozen rows that `rerun` could not use, once the runs in `without` are gone. Call under the writers' lock."""
    with connect(workspace) as connection:
        runs = connection.sql("select run_id, study, status, data_fingerprint from results.runs").fetchall()
    ended = {run_id for run_id, _, status, _ in runs if status != "running"}
    if any(entry.is_alive and entry.row["run_id"] not in ended for entry in journal.entries(workspace)):
        return []  # which rows that run trains on may not be stored yet
    used = {
        rows
        for run_id, study, status, rows in runs
        if status == "finished" and study != "refresh" and run_id not in without
    }
    from foldhouse.warehouse.build.frozen_blocks import with_lenders

    needed = with_lenders(workspace.frozen_rows(""), set(filter(None, used)))
    return [folder for folder in workspace.frozen_rows("").glob("*") if folder.name not in needed]


def drop_unused_rows(workspace: Workspace) -> None:
    with writers_lock(workspace):
        remove(unused_rows(workspace))


def prunable_runs(connection: Connection, names: Sequence[str]) -> list[str]:
    runs = [find_run(connection, name) for name in names]
    run_ids = sorted({run.run_id for run in runs})
    for run in runs:
        if run.status == "running":
            raise InputError(f"Run {run.run_id} has not ended, so it cannot be pruned.")
    for leaky, causal in connection.sql("select run_id, causal_run_id from results.twins").fetchall():
        if causal in run_ids and leaky not in run_ids:
            raise InputError(f"Run {leaky} is never shown without its causal twin {causal}. Name both.")
    return run_ids


def remove_results(workspace: Workspace, run_ids: Sequence[str]) -> None:
    with writing(workspace) as draft:
        merge_now(connection := draft.connection)
        for schema, _, table in (name.partition(".") for name in sorted(own_tables())):
            if schema == "results" and table not in NEVER_PRUNED and table not in blocks.SHARED:
                connection.execute(f"delete from results.{table} where run_id in ?", [run_ids])
        blocks.remove(connection, run_ids)
        kept.remove(connection, run_ids)
        connection.execute("update results.runs set status = 'pruned' where run_id in ?", [run_ids])


def remove(paths: Iterable[Path]) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)


def _is_older(path: Path, before: datetime) -> bool:
    try:
        return path.lstat().st_mtime < before.timestamp()
    except FileNotFoundError:  # a run has just renamed it
        return False
