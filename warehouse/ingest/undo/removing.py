"""Drop a ticker, a macro series, a table or a universe from the raw tables, in a way that `undo` can take back."""

import json
from collections.abc import Sequence
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.warehouse.db.database import Connection
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.macro import series_name
from foldhouse.warehouse.ingest.undo.families import MACRO, MINUTES, PRICES, TABLES, Family
from foldhouse.warehouse.ingest.universe import drop_members
from foldhouse.warehouse.tickers import ticker_name
from foldhouse.wording import some_of, suggestion

SOURCE = "remove"


def remove_tickers(connection: Connection, load: Load, names: Sequence[str]) -> None:
    """Their daily and minute bars. Their spells in the universe stay, so that a study counts them as missing."""
    _remove(connection, load, "ticker", list(map(ticker_name, names)), (PRICES, MINUTES))


def remove_series(connection: Connection, load: Load, names: Sequence[str]) -> None:
    _remove(connection, load, "series", list(map(series_name, names)), (MACRO,))


def remove_tables(connection: Connection, load: Load, names: Sequence[str]) -> None:
    _remove(connection, load, "table", [name.lower() for name in names], (TABLES,))


def _remove(
    connection: Connection, load: Load, what: str, names: list[str], families: Sequence[Family]
) -> None:
    listed = " union ".join(f"select {family.key} from {family.tables[0]}" for family in families)
    loaded = sorted(name for (name,) in connection.sql(listed).fetchall())
    for name in dict.fromkeys(
        f"^{name}" if name not in loaded and f"^{name}" in loaded else name for name in names
    ):
        if name not in loaded:
            raise InputError(
                f"No {what} {name} is loaded, so nothing was removed. {suggestion(name, loaded)}"
            )
        rows = sum(drop_subject(connection, load, family, name) for family in families)
        load.entries.append(Entry(SOURCE, name, rows_before=rows, replaced=rows))


def drop_subject(connection: Connection, load: Load, family: Family, subject: str) -> int:
    """Returns how many bars or values went."""
    load.trail.watch(connection, family, [subject])
    load.trail.step(family, subject, "remove", {})
    tables = list(family.tables)
    if family.bars:
        tables.append(table := family.bars.table)
        connection.execute(
            f"insert into {table}_history by name select *, ? as replaced_by from {table} where ticker = ?",
            [load.load_id, subject],
        )
    deletions = (
        connection.execute(f"delete from {table} where {family.key} = ?", [subject]) for table in tables
    )
    return [int(deletion.fetchall()[0][0]) for deletion in deletions][-1]


def remove_universe(connection: Connection, load: Load, name: str | None) -> None:
    """All of it, or the members that the file called `name` listed."""
    if not connection.sql("from raw.universe limit 1").fetchall():
        raise InputError("No universe is loaded, so nothing was removed.")
    rows = drop_members(connection, load, _members_of(connection, name) if name else None)
    load.entries.append(Entry(SOURCE, f"universe {name or ''}".strip(), rows_before=rows, replaced=rows))


def _members_of(connection: Connection, name: str) -> list[str] | None:
    loads = connection.sql(
        "select source, arguments from meta.loads left join meta.change_steps using (load_id) "
        "where kind = 'universe' and error is null"
    ).fetchall()
    named = [arguments for source, arguments in loads if Path(name).name.lower() in _names_in(source)]
    if len(named) == len(loads):
        return None
    if not named or None in named:
        files = sorted({Path(file).name for source, _ in loads for file in source.split(", ")})
        cause = "It was loaded before its members were kept" if named else f"It came from {some_of(files, 6)}"
        raise InputError(
            f"The universe has no part that can be told by the name {name}. {cause}. "
            "`foldhouse remove universe`, with no name, drops all of it."
        )
    return sorted({ticker for arguments in named for ticker, *_ in json.loads(arguments)["spells"]})


def _names_in(source: str) -> set[str]:
    files = [Path(file).name.lower() for file in source.split(", ")]
    return {*files, *(file.partition(".")[0] for file in files)}
