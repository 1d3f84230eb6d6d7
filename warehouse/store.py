"""The warehouse file. Writers change a copy and rename it into place, so readers never wait or see half."""

import logging
import os
import platform
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

import duckdb

from foldhouse.errors import FoldhouseError, InputError
from foldhouse.warehouse.db import journal, live_files, other_programs
from foldhouse.warehouse.db.compaction import compacted, put_off_merging
from foldhouse.warehouse.db.copies import RESTORE, Copies, Stamp, log_of, readable, stamp, sync
from foldhouse.warehouse.db.database import (
    CONFIG,
    Connection,
    open_database,
    quote_name,
    quote_text,
    read_every_row,
    spill_folder,
)
from foldhouse.warehouse.db.migrations import current_version, migrate, stored_version
from foldhouse.workspace import Workspace, new_id

__all__ = [
    "CONFIG", "Connection", "Draft", "Writer", "connect", "open_database", "quote_name", "quote_text",
    "spill_folder", "writers_lock", "writing", "writing_if_needed",
]  # fmt: skip

log = logging.getLogger(__name__)


def connect(workspace: Workspace | Path | str | None = None) -> Connection:
    """A read-only connection to the warehouse as it is now, even if this process has an older one open."""
    workspace = workspace if isinstance(workspace, Workspace) else Workspace.at(workspace)
    copies = Copies.of(workspace)
    if not copies.newest.exists():
        raise InputError(
            f"{workspace.root} has no warehouse yet. Try `foldhouse demo` or `foldhouse load prices PATH`."
        )
    if copies.waiting.exists():
        _catch_up(workspace, copies)
    # A fresh in-memory instance shares no cached file with earlier connections.
    connection = open_database(spill_in=workspace.root)
    with readable(file := copies.newest):
        if not other_programs.try_to_attach(connection, file, "warehouse"):
            # A plain duckdb.connect(file) in a notebook locks readers out too. The copy lasts while it is open.
            with tempfile.TemporaryDirectory(prefix=".copy-", dir=copies.folder) as folder:
                copy = other_programs.copy_with_log(file, Path(folder) / file.name)
                other_programs.try_to_attach(connection, copy, "warehouse")
        connection.execute("use warehouse")
        _require_a_warehouse(connection, copies)
    return connection


def _require_a_warehouse(connection: Connection, copies: Copies) -> None:
    """Any DuckDB client makes an empty file where it finds none."""
    if not stored_version(connection) and copies.spare.exists():
        raise InputError(f"{copies.newest} has lost its tables. {RESTORE}")


def _catch_up(workspace: Workspace, copies: Copies) -> None:
    """Put the waiting version in place, if the other program has gone and no writer is about to."""
    with suppress(OSError), writers_lock(workspace, wait=False):
        if not other_programs.is_open_for_writing(copies.main):
            with _drafting(workspace):
                pass


@dataclass
class Draft:
    """A private copy of the warehouse."""

    workspace: Workspace
    path: Path
    connection: Connection
    is_discarded: bool = False
    # Told of the database and tags whenever dbt models have been brought up to date. A run tests them here.
    after_build: Callable[[Connection, Sequence[str]], None] = lambda connection, tags: None

    @property
    def reader(self) -> Connection:
        return self.connection


class Writer:
    """Holds the writers' lock, and makes a draft only when something is to be written."""

    def __init__(self, workspace: Workspace, exits: ExitStack) -> None:
        self.workspace, self._exits = workspace, exits
        self._draft: Draft | None = None
        self._published: Connection | None = None

    @property
    def has_draft(self) -> bool:
        return self._draft is not None

    @property
    def draft(self) -> Draft:
        if self._draft is None:
            if self._published:
                self._published.close()
            self._draft = self._exits.enter_context(_drafting(self.workspace))
        return self._draft

    @property
    def connection(self) -> Connection:
        return self.draft.connection

    @property
    def path(self) -> Path:
        return self.draft.path

    @property
    def reader(self) -> Connection:
        """The warehouse as this writer has left it so far. Ask again after any write."""
        if not self._draft and not self._published and self.workspace.database.exists():
            published = self._exits.enter_context(connect(self.workspace))
            self._published = published if stored_version(published) == current_version() else None
        return self._published if self._published and not self._draft else self.connection

    def discard(self) -> None:
        if self._draft:
            self._draft.is_discarded = True


@contextmanager
def writing(workspace: Workspace) -> Iterator[Draft]:
    """Yield a draft under the writers' lock. It is published if the block ends, and dropped if it raises."""
    with writing_if_needed(workspace) as writer:
        yield writer.draft


@contextmanager
def writing_if_needed(workspace: Workspace) -> Iterator[Writer]:
    if platform.system() == "Windows":
        raise FoldhouseError(
            "Windows cannot replace a file that is open, as every write to the warehouse must. Run Foldhouse in WSL."
        )
    Copies.of(workspace)
    workspace.create()
    with writers_lock(workspace), ExitStack() as exits:
        yield Writer(workspace, exits)


@contextmanager
def _drafting(workspace: Workspace) -> Iterator[Draft]:
    copies = Copies.of(workspace)
    # A killed writer's folder may hold a .wal, which DuckDB would replay onto a new copy.
    for abandoned in copies.folder.glob(".draft-*"):
        shutil.rmtree(abandoned)
    if workspace.database.is_symlink():  # the spare that was left behind when the file was moved
        Copies(workspace.database).spare.unlink(missing_ok=True)
    other_programs.save_abandoned_log(copies.main)
    under_way, main_before, had_spare = journal.entries(workspace), stamp(copies.main), copies.has_spare
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=copies.folder) as folder:
        path = Path(folder) / workspace.database.name
        try:
            with _open_copy(copies, path) as connection:
                migrate(connection)
                put_off_merging(connection, path)
                journal.mark_interrupted(connection, under_way)
                live_files.take_back(connection, workspace.live)
                yield (draft := Draft(workspace, path, connection))
                if not draft.is_discarded:
                    _publish(draft, copies, main_before)
                    journal.close_dead(workspace, under_way)
        except Exception:
            _replace_spare(copies, path, only_if_taken=True)
            raise
        _replace_spare(copies, path, only_if_taken=draft.is_discarded)
    if had_spare and copies.spare.exists() and not copies.has_spare:
        log.warning(
            "The warehouse has grown too large for a spare copy. Keep one with `foldhouse backup PATH`."
        )


def _looks_cut_short(connection: Connection, path: Path) -> bool:
    blocks = "select total_blocks * block_size from pragma_database_size() where database_name = current_database()"
    return bool(path.stat().st_size < connection.sql(blocks).fetchall()[0][0])


def _open_copy(copies: Copies, path: Path) -> Connection:
    """Taking the spare here and renewing it at the end costs one copy, as a write with no spare would."""
    if copies.spare_is_current:
        copies.spare.replace(path)
        with readable(copies.spare, "The warehouse itself was not changed. Run the command again."):
            return open_database(path)
    if not copies.newest.exists():
        return open_database(path)
    other_programs.copy_with_log(copies.newest, path)
    with readable(copies.newest):
        connection = open_database(path)
        _require_a_warehouse(connection, copies)
        # With a spare, something else has written to the file, and damage must not reach the next spare.
        if copies.has_spare or _looks_cut_short(connection, path):
            read_every_row(connection)
    return connection


def _replace_spare(copies: Copies, draft: Path, only_if_taken: bool) -> None:
    if not copies.newest.exists() or (only_if_taken and copies.spare.exists()):
        return
    try:
        draft.unlink(missing_ok=True)
        copies.spare.unlink(missing_ok=True)
        copies.renew_spare(draft.parent)
    except OSError as error:
        log.warning("The warehouse has no spare copy until the next write: %s", error.strerror)


def _publish(draft: Draft, copies: Copies, main_before: Stamp) -> None:
    connection, scratch = draft.connection, draft.path.parent
    other_programs.save_abandoned_log(copies.main)
    main_now, is_free = stamp(copies.main), _is_free(copies.main)
    if main_now and (main_now != main_before or not is_free or copies.waiting.exists()):
        _take_users_objects(draft, copies.main, is_free)
    live = live_files.write_missing(connection, draft.workspace.live, scratch)
    connection.execute("checkpoint")
    path = compacted(connection, draft.path)
    connection.close()
    sync(path)
    is_free = is_free and _is_free(copies.main) and stamp(copies.main) == main_now
    if not is_free:
        log.warning(
            "Another program has %s open for writing, so it sees none of this until it closes the file and "
            "a foldhouse command has run. Open the file with read_only=True, or use connect().",
            copies.main,
        )
    # By way of the waiting name, so that a crash never leaves an older version under it.
    path.replace(copies.waiting if copies.waiting.exists() or not is_free else copies.main)
    if is_free and copies.waiting.exists():
        copies.waiting.replace(copies.main)
    sync(copies.folder)
    live_files.keep(live, draft.workspace.live)


def _is_free(file: Path) -> bool:
    return not (log_of(file).exists() or other_programs.is_open_for_writing(file))


def _take_users_objects(draft: Draft, file: Path, is_final: bool) -> None:
    copy = other_programs.copy_with_log(file, draft.path.with_name("theirs.duckdb"))
    try:
        other_programs.carry_users_objects(draft.connection, copy, is_final)
    except duckdb.Error as error:
        if is_final:  # until then the file may have been copied in the middle of a write
            kept = shutil.copy(file, file.with_name(f"yours-{new_id()}.duckdb"))
            log.warning("What another program wrote to the warehouse is in %s: %s", kept, error)


@contextmanager
def writers_lock(workspace: Workspace, wait: bool = True) -> Iterator[None]:
    """It lies beside the file itself, which several workspaces may link to."""
    from filelock import FileLock, Timeout

    folder = workspace.database.resolve().parent
    lock, holder = FileLock(folder / ".writer.lock"), folder / ".writer.pid"
    try:
        lock.acquire(timeout=1 if wait else 0)
    except Timeout:
        if not wait:
            raise
        log.info("Waiting for process %s, which is writing to this warehouse.", holder.read_text())
        lock.acquire()
    try:
        with suppress(OSError):  # `prune` needs this lock on a full disk
            holder.write_text(str(os.getpid()))
        yield
    finally:
        lock.release()
