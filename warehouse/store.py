"""The warehouse file. Writers change a copy and rename it into place, so readers never wait or see half."""

import logging
import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from uuid import uuid4

import duckdb

from foldhouse.errors import InputError
from foldhouse.warehouse import journal
from foldhouse.warehouse.migrations import migrate, stored_version
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

Connection = duckdb.DuckDBPyConnection

# dbt opens a draft in this process, and DuckDB shares a file only between equal configurations:
# keep this the same as `config_options` in the dbt profile.
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.2.0",
}
WORTH_COMPACTING = 50e6  # bytes


def open_database(path: Path | str = ":memory:", spill_in: Path | None = None) -> Connection:
    """A connection whose instants read as UTC, whatever the machine's zone.

    What does not fit in memory goes to a folder of its own in `spill_in`, else beside the file, else among the
    system's temporary files. DuckDB makes that folder when it needs it, and removes it on closing.
    """
    parent = spill_in or (Path(tempfile.gettempdir()) if path == ":memory:" else Path(path).parent)
    connection = duckdb.connect(path, config=CONFIG)
    connection.execute(
        "set global TimeZone = 'UTC'; set enable_progress_bar = false; "
        f"set temp_directory = {quote_text(parent / f'.spill-{uuid4().hex}')}"
    )
    return connection


def spill_folder(connection: Connection) -> Path:
    """The `spill_in` for a scratch database that works on this one's rows."""
    [(own,)] = connection.sql("select current_setting('temp_directory')").fetchall()
    return Path(own).parent


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: object) -> str:
    """For the statements that take no parameter, such as ATTACH and COMMENT."""
    return "'" + str(text).replace("'", "''") + "'"


def connect(workspace: Workspace | Path | str | None = None) -> Connection:
    """A read-only connection to the warehouse as it is now, even if this process has an older one open."""
    workspace = workspace if isinstance(workspace, Workspace) else Workspace.at(workspace)
    if not workspace.database.exists():
        raise InputError(
            f"{workspace.root} has no warehouse yet. Try `foldhouse demo` or `foldhouse load prices PATH`."
        )
    # A fresh in-memory instance shares no cached file with earlier connections.
    connection = open_database(spill_in=workspace.root)
    with _readable(workspace.database):
        _attach(connection, workspace.database)
        stored_version(connection)
    return connection


def _attach(connection: Connection, database: Path) -> None:
    attach = "attach {} as warehouse (read_only); use warehouse".format
    try:
        connection.execute(attach(quote_text(database)))
    except duckdb.IOException as error:
        if "Could not set lock" not in str(error):
            raise
        # A plain duckdb.connect(file) in a notebook locks readers out too. The copy lasts while it is open.
        with tempfile.TemporaryDirectory(prefix=".copy-", dir=database.parent) as folder:
            connection.execute(attach(quote_text(shutil.copy(database, folder))))


@dataclass(frozen=True)
class Draft:
    """A private copy of the warehouse."""

    workspace: Workspace
    path: Path
    connection: Connection


@contextmanager
def writing(workspace: Workspace) -> Iterator[Draft]:
    """Yield a draft under the writers' lock. It is published if the block ends, and dropped if it raises."""
    workspace.create()
    with writers_lock(workspace), journal.settling(workspace) as under_way:
        # A killed writer's folder may hold a .wal, which DuckDB would replay onto a new copy.
        for abandoned in workspace.root.glob(".draft-*"):
            shutil.rmtree(abandoned)
        with tempfile.TemporaryDirectory(prefix=".draft-", dir=workspace.root) as folder:
            path = Path(folder) / workspace.database.name
            if workspace.database.exists():
                _refuse_unsaved_changes(workspace.database)
                shutil.copy(workspace.database, path)
            with _readable(workspace.database):
                connection = open_database(path)
            with connection:
                migrate(connection)
                journal.mark_interrupted(connection, under_way)
                yield Draft(workspace, path, connection)
                connection.execute("checkpoint")
                path = _compacted(connection, path)
            _sync(path)
            path.replace(workspace.database)
            if sys.platform != "win32":
                _sync(workspace.root)


def _compacted(connection: Connection, path: Path) -> Path:
    """DuckDB reuses the space of deleted rows but never returns it, and every write would copy it."""
    [(name, size, used, free)] = connection.sql(
        "select database_name, block_size, used_blocks, free_blocks from pragma_database_size() "
        "where database_name = current_database()"
    ).fetchall()
    if free < 2 * used or free * size < WORTH_COMPACTING:
        return path
    compact = path.with_name("compact.duckdb")
    connection.execute(
        f"attach {quote_text(compact)} as compact; copy from database {quote_name(name)} to compact; detach compact"
    )
    return compact


@contextmanager
def writers_lock(workspace: Workspace) -> Iterator[None]:
    from filelock import FileLock, Timeout

    lock = FileLock(workspace.root / ".writer.lock")
    holder = workspace.root / ".writer.pid"
    try:
        lock.acquire(timeout=1)
    except Timeout:
        log.info("Waiting for process %s, which is writing to this warehouse.", holder.read_text())
        lock.acquire()
    try:
        with suppress(OSError):  # `prune` needs this lock on a full disk
            holder.write_text(str(os.getpid()))
        yield
    finally:
        lock.release()


@contextmanager
def _readable(database: Path) -> Iterator[None]:
    try:
        yield
    except (duckdb.IOException, duckdb.SerializationException) as error:
        raise InputError(f"{database} cannot be opened: {str(error).splitlines()[0]}") from None


def _refuse_unsaved_changes(database: Path) -> None:
    unsaved = database.with_name(database.name + ".wal")
    if unsaved.exists():
        raise InputError(
            f"{unsaved} holds changes that another program made to the warehouse. Close that program, "
            "or open and close the file with DuckDB once, and try again."
        )


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
