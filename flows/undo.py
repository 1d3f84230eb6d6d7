"""Take back loads, and remove data. Stored runs keep their results and the rows that they trained on."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.ingest.ledger import Load
from foldhouse.warehouse.ingest.sessions import fit_sessions
from foldhouse.warehouse.ingest.undo import removing
from foldhouse.warehouse.ingest.undo.changes import Change, find_change, standing, take_back
from foldhouse.warehouse.ingest.undo.families import MACRO, MINUTES, PRICES, TABLES
from foldhouse.warehouse.store import Connection, Draft, connect, writing, writing_if_needed
from foldhouse.warehouse.user_tables import renew_views
from foldhouse.workspace import Workspace


@dataclass(frozen=True)
class Undone:
    change: Change
    made_again: list[Change]  # later changes to the same data, which still stand


def undo(workspace: Workspace, loads: Sequence[str] = (), dry_run: bool = False) -> list[Undone]:
    """Take back the named loads, or the newest. All of them go, or none does."""
    connect(workspace).close()  # refuses a workspace that has no warehouse
    with writing_if_needed(workspace) as writer:
        named = {find_change(writer.reader, name) for name in loads or ["latest"]}
        newest_first = sorted(named, key=lambda change: -change.position)
        families = _families_of(writer.reader, [change.load_id for change in named])
        undone = [Undone(change, take_back(writer.draft, change)) for change in newest_first]
        if dry_run:
            writer.discard()
        else:
            _settle(writer.draft, families)
    return undone


def changes(workspace: Workspace) -> list[Change]:
    """What `undo` could take back, newest first."""
    with connect(workspace) as connection:
        if connection.sql(
            "from duckdb_tables() where (schema_name, table_name) = ('meta', 'changes')"
        ).fetchall():
            return standing(connection)
    with writing(workspace) as draft:  # an older format lists its loads as it is migrated
        return standing(draft.connection)


def remove_tickers(workspace: Workspace, names: Sequence[str]) -> Load:
    return _remove(workspace, lambda connection, load: removing.remove_tickers(connection, load, names))


def remove_series(workspace: Workspace, names: Sequence[str]) -> Load:
    return _remove(workspace, lambda connection, load: removing.remove_series(connection, load, names))


def remove_tables(workspace: Workspace, names: Sequence[str]) -> Load:
    return _remove(workspace, lambda connection, load: removing.remove_tables(connection, load, names))


def remove_universe(workspace: Workspace, name: str | None = None) -> Load:
    """All of it, or the members that the file called `name` listed."""
    return _remove(workspace, lambda connection, load: removing.remove_universe(connection, load, name))


def _remove(workspace: Workspace, drop: Callable[[Connection, Load], None]) -> Load:
    connect(workspace).close()
    with writing(workspace) as draft:
        drop(draft.connection, load := Load("remove"))
        load.record(draft.connection)
        _settle(draft, _families_of(draft.connection, [load.load_id]))
    return load


def _families_of(connection: Connection, load_ids: list[str]) -> set[str]:
    rows = connection.execute(
        "select distinct family from meta.change_subjects where load_id in ?", [load_ids]
    )
    return {family for (family,) in rows.fetchall()}


def _settle(draft: Draft, families: set[str]) -> None:
    """The macro tables are built as series load. The others wait for the next build, as they do after a load."""
    if families & {PRICES.name, MINUTES.name}:
        fit_sessions(draft.connection)
    if TABLES.name in families:
        renew_views(draft.connection)
    if MACRO.name in families and draft.connection.sql("from meta.builds where tag = 'macro'").fetchall():
        dbt.build(draft, ["macro"])
