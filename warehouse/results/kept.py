"""A stored run never changes, so the rows of its slowest views are worked out once and kept in the schema `store`.

Such a view gives the kept rows, and computes those of any other run. New SQL for it empties its table.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from foldhouse.warehouse.store import Connection, quote_text

if TYPE_CHECKING:
    import pandas as pd

# What several views read, and is quicker to hold than to work out again.
HELD = ("results.predictions", "results.outcomes", "metrics.common_days", "metrics.common_steps")
RELATION = re.compile(r'"?\b(metrics|results)"?\."?(\w+)"?')


def table_of(view: str) -> str:
    return f"store.{view.replace('.', '_')}"


def definition(view: str, sql: str) -> Iterator[str]:
    """What makes the view, once its table is there. Until `list_runs` it computes every run."""
    table = table_of(view)
    yield f"create or replace macro {table}_computed() as table {sql}\n"
    yield f"create or replace macro {table}_rest() as table from {table}_computed()"
    yield f"create view {view} as from {table} union all from {table}_rest()"


def kept_views(connection: Connection) -> list[str]:
    tables = "select 'store.' || table_name from duckdb_tables() where schema_name = 'store'"
    query = f"select relation from meta.models where 'store.' || replace(relation, '.', '_') in ({tables})"
    return [name for (name,) in connection.sql(query).fetchall()]


def kept_of(connection: Connection, run_id: str) -> list[str]:
    views = kept_views(connection)
    return views if views and run_id not in _unkept_runs(connection, views) else []


def list_runs(connection: Connection) -> None:
    """Call whenever a run's forecasts or kept rows come or go.

    DuckDB would work out most of a view before it found that no run was left for it, so then it is not named.
    """
    if not (views := kept_views(connection)):
        return
    runs = ", ".join(map(quote_text, _unkept_runs(connection, views)))
    for table in map(table_of, views):
        rest = f"{table}_computed() where run_id in ({runs})" if runs else f"{table} where false"
        connection.execute(f"create or replace macro {table}_rest() as table from {rest}")


def _unkept_runs(connection: Connection, views: Sequence[str]) -> list[str]:
    """The tables are filled and emptied together, though a run may have no row in one of them."""
    held = "".join(f" except select distinct run_id from {table_of(view)}" for view in views)
    query = f"select distinct run_id from store.blocks where relation = 'predictions' {held} order by 1"
    return [run_id for (run_id,) in connection.sql(query).fetchall()]


def remove(connection: Connection, run_ids: Sequence[str]) -> None:
    for view in kept_views(connection):
        connection.execute(f"delete from {table_of(view)} where run_id in ?", [run_ids])
    list_runs(connection)


class Batch:
    """The views, as temporary ones over a copy of some tickers of one run."""

    def __init__(self, connection: Connection, run_id: str, first: str, last: str) -> None:
        self.connection, self._views = connection, _views(connection)
        self._only = (
            f"run_id = {quote_text(run_id)} and ticker between {quote_text(first)} and {quote_text(last)}"
        )
        self.made: dict[str, str] = {}

    def frame(self, query: str) -> pd.DataFrame:
        return self.connection.execute(self._narrowed(query)).df()

    def _narrowed(self, sql: str) -> str:
        return RELATION.sub(lambda match: self._made(*match.groups()), sql)

    def keep(self) -> None:
        """Call `list_runs` after the last batch."""
        for view in kept_views(self.connection):
            self.connection.execute(f"insert into {table_of(view)} {self._narrowed(self._views[view])}")

    def _made(self, schema: str, name: str) -> str:
        relation = f"{schema}.{name}"
        if relation not in (*HELD, *self._views):
            return relation
        if name not in self.made:
            sql = self._views.get(relation)
            rows = self._narrowed(sql) if sql else f"from {relation} where {self._only}"
            kind = "table" if relation in HELD else "view"
            self.connection.execute(f"create or replace temp {kind} {name} as {rows}")
            self.made[name] = kind
        return f"temp.{name}"


@contextmanager
def one_batch(connection: Connection, tickers: Mapping[str, str]) -> Iterator[Batch]:
    """`tickers` is one of `batches_of_run`."""
    yield (batch := Batch(connection, **tickers))
    for name, kind in batch.made.items():
        connection.execute(f"drop {kind} temp.{name}")


def _views(connection: Connection) -> dict[str, str]:
    query = "select relation, compiled_sql from meta.models where is_view and relation like 'metrics.%'"
    return dict(connection.sql(query).fetchall())
