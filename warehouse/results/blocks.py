"""Next week's study repeats nearly all of this week's forecasts and outcomes, so runs share them in blocks."""

from collections.abc import Sequence
from string import Template

from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results import kept
from foldhouse.warehouse.store import Connection, quote_name

SQL = Queries.beside(__file__)
# Each is a view in `results`, over a table of the same name in `store`, whose rows are in this order.
SHARED = {
    "predictions": "ticker, horizon, target_date, fold_offset, seed, model",
    "outcomes": "ticker, horizon, target_date",
}


def insert(connection: Connection, table: str, rows: str, **parameters: object) -> None:
    """Add the rows of a query to a table of `results`. Columns are matched by name."""
    if (name := table.removeprefix("results.")) not in SHARED:
        connection.execute(f"insert into {table} by name {rows}", parameters)
        return
    # A query with parameters cannot be a view.
    kind = "table" if parameters else "view"
    connection.execute(f"create or replace temp {kind} arriving as {rows}", parameters)
    stored, given = (
        connection.sql(f"select * exclude (block) from store.{name}"),
        connection.table("arriving"),
    )
    if unknown := set(given.columns) - {"run_id", *stored.columns}:
        raise ValueError(f"{table} has no column {min(unknown)}")
    # Hashes agree only between equal types.
    typed = ", ".join(
        f"{quote_name(column) if column in given.columns else 'null'}::{of_type} as {quote_name(column)}"
        for column, of_type in zip(stored.columns, stored.types, strict=True)
    )
    script = Template(SQL.text("insert_blocks")).substitute(
        name=name, typed=typed, columns=", ".join(stored.columns), ordering=SHARED[name]
    )
    connection.execute(f"{script}; drop {kind} arriving")
    if name == "predictions":
        kept.list_runs(connection)


def remove(connection: Connection, run_ids: Sequence[str]) -> None:
    """A block goes with the last run that has it."""
    connection.execute("delete from store.blocks where run_id in ?", [run_ids])
    for name in SHARED:
        used = f"select block from store.blocks where relation = '{name}'"
        connection.execute(f"delete from store.{name} where block not in ({used})")
