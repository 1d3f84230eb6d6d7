"""Rebuild dbt models, in memory, from `raw` as it stood at an instant. dbt itself is not started."""

from collections.abc import Callable, Collection, Mapping, Sequence
from datetime import datetime
from graphlib import TopologicalSorter
from typing import NamedTuple

import pyarrow as pa

from foldhouse.errors import FoldhouseError
from foldhouse.warehouse.db.batches import each_batch
from foldhouse.warehouse.store import Connection, open_database, quote_text, spill_folder

# Calendars and labels, which hold no event and so need no `known_at`.
TIMELESS = (
    "raw.declared_moves",
    "raw.macro_series",
    "raw.minute_tickers",
    "raw.sec_companies",
    "raw.sessions",
    "raw.tickers",
)
# A spell's start and end are each known on their own day, which may begin 14 hours before UTC's.
UNIVERSE_AT = """
    select * replace (
        if(start_date > today, 'infinity', start_date) as start_date, if(end_date > today, null, end_date) as end_date
    )
    from (select *, ({}::timestamptz + interval 14 hour)::date as today from stored)
"""


class Change(NamedTuple):
    """Another way to read one input."""

    relation: str
    columns: str = ""  # to replace after the cut, as in `2 * volume as volume`
    known_at: str = ""  # an expression to cut it by, in place of that column


class Rebuilder:
    """An input is cut by its `known_at`. One that has none must be TIMELESS, a seed, or `given`."""

    def __init__(
        self,
        connection: Connection,
        relations: Sequence[str],
        queries: Sequence[str] = (),
        only: Mapping[str, Sequence[object]] | None = None,
        where: Mapping[str, str] | None = None,
        given: Collection[str] = (),
        changes: Sequence[Change] = (),
        finish: Callable[[Connection], object] = lambda connection: None,
    ) -> None:
        """`queries` read the rows to compare from `relations`, each with the instant it is complete as `known_at`.

        `only` keeps the listed values of a column, such as a sample of tickers, in each input that has it.
        `where` filters single inputs. Models named in `given` are taken as they are instead of being rebuilt.
        `changes` apply to every rebuild, and `finish` adds to each what dbt does not make.
        """
        self.queries, self.changes, self.finish = queries, changes, finish
        stored = connection.execute("select relation, compiled_sql, depends_on from meta.models").fetchall()
        models = {name: (sql, parents) for name, sql, parents in stored if sql and name not in given}
        self.timeless = {*TIMELESS, *given, *(name for name, sql, _ in stored if not sql)}
        graph: dict[str, list[str]] = {}
        pending = list(relations)
        while pending:
            relation = pending.pop()
            graph[relation] = models[relation][1] if relation in models else []
            pending += [parent for parent in graph[relation] if parent not in graph]
        self.spill_in = spill_folder(connection)
        [(self.memory_limit,)] = connection.sql("select current_setting('memory_limit')").fetchall()
        order = list(TopologicalSorter(graph).static_order())
        self.steps = {relation: models[relation][0] for relation in order if relation in models}
        self.inputs = {
            relation: _read(connection, relation, only or {}, (where or {}).get(relation, "true"))
            for relation in order
            if relation not in models
        }

    def fingerprint(self) -> object:
        """Stands for all that its tables depend on, except `finish`."""
        with open_database() as connection:
            contents = {
                relation: (
                    str(rows.schema),
                    connection.from_arrow(rows).aggregate("sum(hash(*columns(*)))").fetchall(),
                )
                for relation, rows in self.inputs.items()
            }
        return (
            sorted(contents.items()),
            sorted(self.steps.items()),
            self.queries,
            self.changes,
            sorted(self.timeless),
        )

    def rows(self, instant: datetime | None = None, *changes: Change) -> pa.Table:
        return self.tables(instant, *changes)[0]

    def tables(self, instant: datetime | None = None, *changes: Change) -> list[pa.Table]:
        with self.database(instant, *changes) as connection:
            return [connection.sql(query).to_arrow_table() for query in self.queries]

    def database(self, instant: datetime | None = None, *changes: Change) -> Connection:
        """A database with the models built. The caller closes it."""
        connection = open_database(spill_in=self.spill_in)
        connection.execute(f"set memory_limit = '{self.memory_limit}'")
        for schema in {relation.split(".")[0] for relation in [*self.inputs, *self.steps]}:
            connection.execute(f"create schema {schema}")
        for relation, rows in self.inputs.items():
            own = [change for change in (*changes, *self.changes) if change.relation == relation]
            columns = ", ".join(change.columns for change in own if change.columns)
            known = self._known(relation, instant, next((c.known_at for c in own if c.known_at), "known_at"))
            connection.register("stored", rows)
            replaced = f"replace ({columns})" if columns else ""
            connection.execute(f"create table {relation} as select * {replaced} from ({known})")
        for relation, sql in self.steps.items():
            for batch in each_batch(connection, sql):
                connection.execute(
                    f"insert into {relation} {sql}" if batch else f"create table {relation} as {sql}"
                )
        self.finish(connection)
        return connection

    def _known(self, relation: str, instant: datetime | None, known_at: str) -> str:
        if instant is None:
            return "from stored"
        if "known_at" in self.inputs[relation].column_names:
            return f"from stored where {known_at} <= {quote_text(instant)}"
        if relation == "raw.universe":
            return f"select * exclude (today) from ({UNIVERSE_AT.format(quote_text(instant))})"
        if relation in self.timeless:
            return "from stored"
        raise FoldhouseError(
            f"{relation} has no known_at, so the gate cannot tell when its rows became public. "
            "Give it that column, or list it under TIMELESS in warehouse/build/rebuild.py if it holds no events."
        )


def _read(
    connection: Connection, relation: str, only: Mapping[str, Sequence[object]], where: str
) -> pa.Table:
    columns = [name for name in only if name in connection.sql(f"from {relation}").columns]
    # Unlike a subquery, a list of values reaches through a view's windows to its tables.
    conditions = [
        where,
        *(f"{name} in ({', '.join(map(quote_text, only[name])) or 'null'})" for name in columns),
    ]
    return connection.sql(f"from {relation} where {' and '.join(conditions)}").to_arrow_table()
