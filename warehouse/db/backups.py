"""Copy what a workspace cannot make again, and put such a copy, or the spare, in place of a damaged file."""

import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.warehouse.db import other_programs
from foldhouse.warehouse.db.copies import Copies, log_of, readable, sync
from foldhouse.warehouse.db.database import open_database, read_every_row
from foldhouse.warehouse.db.migrations import stored_version
from foldhouse.warehouse.store import connect, writers_lock, writing
from foldhouse.workspace import Workspace, new_id


@dataclass(frozen=True)
class Restored:
    source: Path
    set_aside: Path | None  # the file that was there


def back_up(workspace: Workspace, folder: Path | str) -> Workspace:
    """`folder` appears whole or not at all, and only once every row of the copy has been read."""
    backup = Workspace.at(folder)
    if backup.root.exists() and any(backup.root.iterdir()):
        raise InputError(f"{backup.root} is not empty, and a backup overwrites nothing. Name a new folder.")
    if any(
        backup.root.is_relative_to(part)
        for part in (*_kept_files(workspace), workspace.inbox, workspace.cache)
    ):
        raise InputError(f"{backup.root} is in a folder that the workspace uses. Name one elsewhere.")
    if not Copies.of(workspace).newest.exists():
        raise InputError(f"{workspace.root} has no warehouse, so there is nothing to back up.")
    backup.root.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".backup-", dir=backup.root.parent) as scratch:
        partial = Workspace(Path(scratch) / "workspace")
        partial.root.mkdir(mode=workspace.root.stat().st_mode & 0o777 | 0o700)
        if Copies.of(workspace).waiting.exists():
            with writing(workspace):  # takes in the tables that another program has made since
                pass
        with writers_lock(workspace):
            newest = Copies.of(workspace).newest
            other_programs.copy_with_log(newest, partial.database)
            _copy_missing(workspace, partial)
        with readable(newest):
            _verify(partial.database)
        for path in partial.root.rglob("*"):
            sync(path)
        partial.root.replace(backup.root)
    sync(backup.root.parent)
    return backup


def restore(workspace: Workspace, folder: Path | str | None = None) -> Restored:
    """From the backup in `folder`, else from the spare. The live record keeps every forecast that either has."""
    copies = Copies(workspace.database.resolve())
    if not copies.spare.exists():
        Copies.of(workspace)  # refuses a link to a disk that is not mounted
    backup = Workspace.at(folder) if folder else None
    source = _newest_of(backup, workspace) if backup else _spare_of(workspace, copies)
    workspace.root.mkdir(parents=True, exist_ok=True)
    with writers_lock(workspace), tempfile.TemporaryDirectory(prefix=".draft-", dir=copies.folder) as scratch:
        copy = other_programs.copy_with_log(source, Path(scratch) / workspace.database.name)
        with readable(source, "Nothing was changed. Name a backup that is whole: `foldhouse restore PATH`."):
            _verify(copy)
        sync(copy)
        if backup:
            _copy_missing(backup, workspace)
        set_aside = _set_aside(copies)
        copy.replace(copies.main)
        sync(copies.folder)
    with writing(workspace):  # migrates it, takes the live record back and renews the spare
        pass
    return Restored(source, set_aside)


def _newest_of(backup: Workspace, workspace: Workspace) -> Path:
    if not backup.database.exists() or backup.database.resolve() == workspace.database.resolve():
        raise InputError(f"{backup.root} is not a backup. Name a folder that `foldhouse backup` made.")
    return Copies.of(backup).newest


def _spare_of(workspace: Workspace, copies: Copies) -> Path:
    if not copies.newest.exists() and not copies.has_spare:
        raise InputError(
            f"{workspace.root} has no warehouse and no spare. Name a backup: `foldhouse restore PATH`."
        )
    try:
        with connect(workspace) as connection, readable(copies.newest):
            read_every_row(connection)
    except InputError as error:
        if "Upgrade Foldhouse" in str(error):
            raise
        if copies.has_spare:
            return copies.spare
        raise InputError(
            f"{copies.newest} is damaged and has no spare. Name a backup: `foldhouse restore PATH`. Or move the "
            f"file away and load your data again; the forecasts in {workspace.live} then return to the live record."
        ) from None
    raise InputError(
        f"{copies.newest} is whole, so nothing was restored. To take back a load, use `foldhouse undo`; "
        "to go back to a backup, name it."
    )


def _verify(file: Path) -> None:
    with open_database(file) as connection:
        if not stored_version(connection):
            raise InputError(f"The {file.name} there is not Foldhouse's.")
        read_every_row(connection)


def _set_aside(copies: Copies) -> Path | None:
    """Nothing is deleted. A program that has the file open would write its log beside the new one."""
    if other_programs.is_open_for_writing(copies.main):
        raise InputError(f"Another program has {copies.main} open for writing. Close it, and restore again.")
    aside, stem = None, f"before-restore-{new_id()}"
    for file, name in ((copies.main, f"{stem}.duckdb"), (copies.waiting, f"{stem}-next.duckdb")):
        if file.exists():
            aside = file.replace(file.with_name(name))
        if log_of(file).exists():
            log_of(file).replace(log_of(file.with_name(name)))
    return aside


def _kept_files(workspace: Workspace) -> list[Path]:
    return [
        workspace.settings_file,
        workspace.features,
        workspace.expectations,
        workspace.models,
        workspace.live,
        workspace.frozen_rows(""),
    ]


def _copy_missing(source: Workspace, target: Workspace) -> None:
    for part in _kept_files(source):
        for path in part.glob("*") if part.is_dir() else filter(Path.exists, [part]):
            copy = target.root / path.relative_to(source.root)
            if not copy.exists():
                copy.parent.mkdir(exist_ok=True)
                (shutil.copytree if path.is_dir() else shutil.copy2)(path, copy)
