"""A stored run never changes, so the rows of its slowest views are worked out once and kept in the schema `store`.

Such a view gives the kept rows, and computes those of any other run. New SQL for it empties its table.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import compress
from typing import TYPE_CHECKING

from foldhouse.warehouse.store import Connection, quote_text

if TYPE_CHECKING:
    import pandas as pd

# What several views read, and is quicker to hold than to work out again.
HELD = ("results.predictions", "results.outcomes", "metrics.common_days", "metrics.common_steps")
RELATION = re.compile(r'"?\b(metrics|results)"?\."?(\w+)"?')


def table_of(view: str) -> str:
    return f"store.{view.replace('.', '_')}"


def view_over(view: str, sql: str) -> str:
    """A macro lists the kept runs. Unlike a subquery, its filter reaches through the view to the tables."""
    return f"from {table_of(view)} union all from ({sql}\n) where not {table_of(view)}_has(run_id)"


def listing(view: str, run_ids: Sequence[str] = ()) -> str:
    listed = ", ".join(map(quote_text, ["", *run_ids]))
    return f"create or replace macro {table_of(view)}_has(run_id) as run_id in ({listed})"


def kept_views(connection: Connection) -> list[str]:
    tables = "select 'store.' || table_name from duckdb_tables() where schema_name = 'store'"
    held = {name for (name,) in connection.sql(tables).fetchall()}
    return [name for name in _views(connection) if table_of(name) in held]


def kept_of(connection: Connection, run_id: str) -> list[str]:
    views = kept_views(connection)
    has = "".join(f", {table_of(view)}_has({quote_text(run_id)})" for view in views)
    [(_, *answers)] = connection.sql(f"select 0{has}").fetchall()
    return list(compress(views, answers))


def list_runs(connection: Connection) -> None:
    for view in kept_views(connection):
        runs = connection.sql(f"select distinct run_id from {table_of(view)} order by 1").fetchall()
        connection.execute(listing(view, [run_id for (run_id,) in runs]))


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

    def frame(self, query: str) -> "pd.DataFrame":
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
