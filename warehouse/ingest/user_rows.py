"""Land a user's table in raw.user_rows. No row is ever changed: a revision is another row, known later."""

import re
from dataclasses import asdict, astuple, dataclass, replace
from datetime import datetime
from typing import Any

import pandas as pd
import pyarrow as pa

from foldhouse import clock
from foldhouse.errors import InputError
from foldhouse.features import RANKING_SETS
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.db.database import Connection, quote_name, quote_text
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.undo.families import TABLES
from foldhouse.warehouse.user_tables import KeyedBy, UserTable, renew_views, user_tables
from foldhouse.wording import some_of

SQL = Queries.beside(__file__)
KEYS = ("entity", "date", "stated_at")
SHORTEST_AGE, LONE_ROW_AGE = 7, 366
FEW = 5
SCOPES = {"ticker": "by ticker", "cik": "by CIK", "market": "for the whole market"}


@dataclass(frozen=True)
class TableFile:
    source: str
    keyed_by: KeyedBy
    number_columns: list[str]
    text_columns: list[str]
    rows: pd.DataFrame  # KEYS, and a column for each value


@dataclass(frozen=True)
class TableDelivery:
    """What `undo` keeps of a file, beside its rows."""

    source: str
    table: UserTable  # as it would be if this file were its first
    empty_columns: list[str]
    sets_age: bool
    replaces: bool
    loaded_at: datetime

    @classmethod
    def read(cls, kept: dict[str, Any]) -> TableDelivery:
        fields: dict[str, Any] = kept | {
            "table": UserTable(**kept["table"]),
            "loaded_at": pd.Timestamp(kept["loaded_at"]),
        }
        return cls(**fields)


def table_name(written: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9_]{0,59}", name := written.strip().lower()):
        raise InputError(
            f"{written[:80]!r} cannot name a table. Use letters, digits and _, as in `load table short_interest FILE`."
        )
    if name in RANKING_SETS:
        raise InputError(f"{name} is a built-in set of features. Give the table another name.")
    return name


def land_table(
    connection: Connection, load: Load, name: str, file: TableFile, max_age: int | None, replaces: bool
) -> None:
    table = UserTable(
        name, file.keyed_by, file.number_columns, file.text_columns, max_age or _usual_age(file.rows)
    )
    empty = [column for column in file.number_columns if file.rows[column].isna().all()]
    cells = f"{_map(file.number_columns, 'double')} as numbers, {_map(file.text_columns, 'varchar')} as texts"
    with registered(connection, "given", pa.Table.from_pandas(file.rows, preserve_index=False)):
        rows = connection.sql(
            f"select entity, date::date as date, stated_at::timestamptz as stated_at, {cells} from given"
        )
        delivery = TableDelivery(file.source, table, empty, bool(max_age), replaces, clock.now())
        land_rows(connection, load, delivery, rows.to_arrow_table())


def land_rows(connection: Connection, load: Load, delivery: TableDelivery, rows: pa.Table) -> None:
    name = delivery.table.name
    stored = next((table for table in user_tables(connection) if table.name == name), None)
    table = _extended(stored, delivery) if stored and not delivery.replaces else delivery.table
    [(before,)] = connection.execute("select count(*) from raw.user_rows where name = ?", [name]).fetchall()
    load.trail.watch(connection, TABLES, [name])
    load.trail.step(TABLES, name, "land", asdict(delivery), [rows])
    with registered(connection, "delivered", rows):
        SQL.run(
            connection,
            "compare_user_rows",
            name=name,
            loaded_at=delivery.loaded_at,
            replaces=delivery.replaces,
        )
    fates = dict(connection.sql("select fate, count(*) from compared group by fate").fetchall())
    changed, redated, same = (fates.get(fate, 0) for fate in ("changed", "redated", "same"))
    if redated > max(FEW, same + changed):
        raise InputError(
            f"{delivery.source} gives {redated:,} rows of {name} another time of publication than they have. "
            "Both would count, and the earlier would be used. To put the file in place of the table, pass --replace."
        )
    dropped = 0
    if delivery.replaces:
        [(dropped,)] = SQL.run(connection, "drop_other_user_rows", name=name).fetchall()
    connection.execute("delete from raw.user_tables where name = ?", [name])
    connection.execute("insert into raw.user_tables values (?, ?, ?, ?, ?)", astuple(table))
    connection.execute(
        "insert into raw.user_rows by name select ? as name, ? as load_id, * exclude (fate) from compared "
        "where fate != 'same' order by entity, date",
        [name, load.load_id],
    )
    renew_views(connection)
    [(first, last)] = connection.sql("select min(date), max(date) from compared").fetchall()
    notes = [_description(table), *_strangers(connection, table)]
    if changed:
        notes.append(
            f"{changed:,} row(s) have other values than before under the same time. The old ones stay in the past, "
            "and the new ones count from now. To correct the past instead, pass --replace."
        )
    if redated:
        notes.append(
            f"{redated:,} row(s) are also stored with another known_at. Pass --replace to drop those."
        )
    added = len(rows) - same - changed
    load.entries.append(
        Entry(delivery.source, name, before, added, changed + dropped, same, first, last, " ".join(notes))
    )


def _extended(stored: UserTable, delivery: TableDelivery) -> UserTable:
    def layout(table: UserTable) -> set[str]:
        texts = (name if name in delivery.empty_columns else f"{name} (text)" for name in table.text_columns)
        return {f"rows {SCOPES[table.keyed_by]}", *table.number_columns, *texts}

    old, new = layout(stored), layout(delivery.table)
    if old != new:
        differences = [
            f"{verb} {some_of(sorted(names), 5)}"
            for verb, names in (("has", new - old), ("lacks", old - new))
            if names
        ]
        raise InputError(
            f"Unlike the table {stored.name}, {delivery.source} {', and '.join(differences)}. "
            "Load it under another name, or pass --replace to put it in place of the table."
        )
    return replace(stored, max_age_days=delivery.table.max_age_days) if delivery.sets_age else stored


def _usual_age(rows: pd.DataFrame) -> int:
    """Twice the usual wait between an entity's dates, so that one late row leaves no gap."""
    days = rows[["entity", "date"]].drop_duplicates().sort_values("date")
    waits = days.groupby("entity")["date"].diff().dropna()
    return max(SHORTEST_AGE, 2 * waits.median().days) if len(waits) else LONE_ROW_AGE


def _map(columns: list[str], kind: str) -> str:
    """Of the cells that have a value, in order of name, so that equal rows have equal maps."""
    cells = ", ".join(f"({quote_text(name)}, {quote_name(name)}::{kind})" for name in sorted(columns))
    entries = f"[{cells}]::struct(k varchar, v {kind})[]"
    return f"map_from_entries(list_filter({entries}, lambda cell: cell.v is not null))"


def _description(table: UserTable) -> str:
    features = some_of([f"{table.name}.{column}" for column in table.number_columns], 6) or "none"
    texts = f" Text, for SQL alone: {some_of(table.text_columns, 6)}." if table.text_columns else ""
    return (
        f"Features {SCOPES[table.keyed_by]}: {features}. A row is used for {table.max_age_days} days "
        f"(--max-age).{texts}"
    )


def _strangers(connection: Connection, table: UserTable) -> list[str]:
    """Entities that no study could use yet."""
    if table.keyed_by == "market":
        return []
    known = (
        f"select cik::varchar from {table.relation}"
        if table.keyed_by == "cik"
        else "select ticker from raw.tickers"
    )
    rows = connection.sql(f"select distinct entity from compared except {known} order by 1").fetchall()
    lack = "ticker, which a universe with a cik column gives" if table.keyed_by == "cik" else "prices"
    return [f"{len(rows):,} have no {lack}: {some_of([name for (name,) in rows], 6)}."] if rows else []
