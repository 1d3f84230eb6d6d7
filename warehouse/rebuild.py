"""Rebuild dbt models, in memory, from `raw` as it stood at an instant. dbt itself is not started."""

from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from graphlib import TopologicalSorter

import pyarrow as pa

from foldhouse.warehouse.batches import each_batch
from foldhouse.warehouse.store import Connection, open_database, quote_text, spill_folder


class Rebuilder:
    """Every input with a `known_at` column is cut by it; the others, such as calendars, are timeless."""

    def __init__(
        self,
        connection: Connection,
        relations: Sequence[str],
        only: Mapping[str, Sequence[object]] | None = None,
        where: Mapping[str, str] | None = None,
        given: Collection[str] = (),
    ) -> None:
        """`only` keeps the listed values of a column, such as a sample of tickers, in each input that has it.

        `where` filters single inputs. Models named in `given` are taken as they are instead of being rebuilt.
        """
        stored = connection.execute("select relation, compiled_sql, depends_on from meta.models").fetchall()
        models = {name: (sql, parents) for name, sql, parents in stored if sql and name not in given}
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

    def database(
        self,
        instant: datetime | None = None,
        replace: Mapping[str, str] | None = None,
        known_at: Mapping[str, str] | None = None,
    ) -> Connection:
        """A database with the models built. The caller closes it.

        `replace` maps an input to columns to change after the cut, as in `2 * volume as volume`.
        `known_at` maps an input to an expression to cut it by in place of that column.
        """
        connection = open_database(spill_in=self.spill_in)
        connection.execute(f"set memory_limit = '{self.memory_limit}'")
        for schema in {relation.split(".")[0] for relation in [*self.inputs, *self.steps]}:
            connection.execute(f"create schema {schema}")
        for relation, rows in self.inputs.items():
            changes = f"replace ({replace[relation]})" if replace and relation in replace else ""
            is_cut = instant is not None and "known_at" in rows.column_names
            cut = (
                f"where {(known_at or {}).get(relation, 'known_at')} <= {quote_text(instant)}"
                if is_cut
                else ""
            )
            connection.register("stored", rows)
            connection.execute(f"create table {relation} as select * {changes} from (from stored {cut})")
        for relation, sql in self.steps.items():
            for batch in each_batch(connection, sql):
                connection.execute(
                    f"insert into {relation} {sql}" if batch else f"create table {relation} as {sql}"
                )
        return connection


def _read(
    connection: Connection, relation: str, only: Mapping[str, Sequence[object]], where: str
) -> pa.Table:
    columns = [name for name in only if name in connection.sql(f"from {relation}").columns]
    conditions = [where, *(f"{name} in (select unnest(${name}))" for name in columns)]
    query = f"from {relation} where {' and '.join(conditions)}"
    return connection.sql(query, params={name: list(only[name]) for name in columns}).to_arrow_table()
