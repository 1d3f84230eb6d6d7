"""What a change leaves behind for `undo`: the rows as they were, and the steps that it took."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime
from typing import Any

import pyarrow as pa

from foldhouse.warehouse.db.arrow import append
from foldhouse.warehouse.db.database import Connection, quote_text
from foldhouse.warehouse.ingest.undo.families import FAMILIES, Family

MOST_ROWS_IN_MEMORY = 2_000_000


@dataclass
class Trail:
    """Call `watch` before changing a subject's rows, `step` for each delivery, and `save` at the end."""

    load_id: str
    last_step: int = 0
    _rows_in_memory: int = 0
    _steps: list[dict[str, Any]] = field(default_factory=list)
    _delivered: dict[str, list[pa.Table]] = field(default_factory=dict)
    _watched: set[Family] = field(default_factory=set)

    @property
    def is_heavy(self) -> bool:
        """Whether to `flush`, even at the price of a draft that may be thrown away."""
        return self._rows_in_memory > MOST_ROWS_IN_MEMORY

    def watch(self, connection: Connection, family: Family, subjects: Sequence[str]) -> None:
        self.watch_query(
            connection, family, f"select unnest([{', '.join(map(quote_text, subjects))}]::varchar[])"
        )

    def watch_query(self, connection: Connection, family: Family, subjects: str) -> None:
        """`subjects` is a query of one column. A subject's rows are noted only the first time."""
        own = self._own(family)
        notes = [
            f"create temp table if not exists {_before(table)} as select '' as load_id, '' as subject, t as content "
            f"from {table} as t limit 0;"
            f"insert into {_before(table)} select {quote_text(self.load_id)}, {family.key}, t from {table} as t "
            f"where {family.key} in (from unwatched);"
            for table in family.tables
        ]
        had_rows = " union ".join(f"select subject from {self._own_rows(table)}" for table in family.tables)
        connection.execute(
            f"""
            create temp table if not exists watched as from meta.change_subjects limit 0;
            create or replace temp table unwatched as
            select subject::varchar as subject from ({subjects}) as given (subject)
            except select subject from watched where (load_id, family) = ({own});
            {"".join(notes)}
            insert into watched select {own}, subject, subject not in ({had_rows}) from unwatched
            """
        )
        self._watched.add(family)

    def step(
        self,
        family: Family,
        subject: str,
        action: str,
        arguments: Mapping[str, object],
        rows: Sequence[pa.Table] = (),
        stored_span: tuple[date, date] | tuple[datetime, datetime] | None = None,
    ) -> None:
        """Bars that are now stored just as they came need only `stored_span`. Others go in `rows`."""
        self.last_step += 1
        own = {"load_id": self.load_id, "step": self.last_step}
        first, last = map(str, stored_span) if stored_span else (None, None)
        self._steps.append(
            own
            | {"family": family.name, "subject": subject, "action": action}
            | {"arguments": json.dumps(arguments, default=str), "stored_from": first, "stored_to": last}
        )
        for table in rows:
            assert family.delivered
            for name, value in own.items():
                table = table.append_column(name, pa.repeat(value, len(table)))
            self._delivered.setdefault(family.delivered, []).append(table)
            self._rows_in_memory += len(table)

    def flush(self, connection: Connection) -> None:
        """Steps wait in memory, since a load that changes nothing has no draft to write them to."""
        if self._steps:
            append(connection, "meta.change_steps", pa.Table.from_pylist(self._steps))
        for table, parts in self._delivered.items():
            append(connection, table, pa.concat_tables(parts))
        self._steps, self._delivered, self._rows_in_memory = [], {}, 0

    def copy_out(self, connection: Connection, family: Family, subjects: str) -> None:
        """Copy the deliveries that are only a span of the stored bars, before those bars change."""
        assert family.bars
        self.flush(connection)
        spans = f"(load_id, family) = ({self._own(family)}) and stored_from is not null and subject in ({subjects})"
        connection.execute(
            f"""
            insert into {family.delivered} by name
            select steps.load_id, steps.step, bars.* exclude (ticker, known_at, load_id)
            from {family.bars.table} as bars
            join (from meta.change_steps where {spans}) as steps
                on ticker = subject and {family.bars.time}::timestamptz between stored_from and stored_to;
            update meta.change_steps set stored_from = null, stored_to = null where {spans}
            """
        )

    def save(self, connection: Connection) -> bool:
        """Returns whether any watched row differs from what it was."""
        self.flush(connection)
        load_id, differences = quote_text(self.load_id), 0
        for family in self._watched:
            differences += sum(self._save_differences(connection, family, table) for table in family.tables)
        if self._watched:
            connection.execute(f"insert into meta.change_subjects from watched where load_id = {load_id}")
        connection.execute(
            f"""
            insert into meta.change_subjects
            select distinct load_id, family, subject, false from meta.change_steps
            anti join meta.change_subjects using (load_id, family, subject) where load_id = {load_id}
            """
        )
        if self._watched:
            held = (self._own_rows(table) for family in self._watched for table in family.tables)
            connection.execute(
                "; delete from ".join([f"delete from watched where load_id = {load_id}", *held])
            )
        self._watched = set()
        return differences > 0

    def erase(self, connection: Connection) -> None:
        self.erase_steps(connection, "true")
        for table in ("rows", "subjects"):
            connection.execute(f"delete from meta.change_{table} where load_id = ?", [self.load_id])

    def erase_steps(self, connection: Connection, condition: str) -> None:
        """Delete the steps that meet a condition, and what they delivered."""
        own = f"load_id = {quote_text(self.load_id)}"
        steps = f"select step from meta.change_steps where {own} and {condition}"
        for table in filter(None, (family.delivered for family in FAMILIES.values())):
            connection.execute(f"delete from {table} where {own} and step in ({steps})")
        connection.execute(f"delete from meta.change_steps where {own} and {condition}")

    def _save_differences(self, connection: Connection, family: Family, table: str) -> int:
        own = self._own(family)
        subjects = f"select subject from watched where (load_id, family) = ({own}) and"
        [(changed,)] = connection.execute(
            f"""
            insert into meta.change_rows
            with earlier as (select subject, unnest(content) from {self._own_rows(table)}),
            later as (
                select {family.key} as subject, * from {table} where {family.key} in ({subjects} not is_new)
            )
            select {own}, subject, '{table}', fate, to_json(struct_pack(*columns(* exclude (subject, fate)))) from (
                select *, 'removed' as fate from (from earlier except all from later)
                union all
                select *, 'added' from (from later except all from earlier)
            )
            """
        ).fetchall()
        new = connection.sql(f"select 1 from {table} where {family.key} in ({subjects} is_new) limit 1")
        return int(changed) + len(new.fetchall())

    def _own_rows(self, table: str) -> str:
        return f"{_before(table)} where load_id = {quote_text(self.load_id)}"

    def _own(self, family: Family) -> str:
        return f"{quote_text(self.load_id)}, '{family.name}'"


def _before(table: str) -> str:
    """The temporary table of its watched rows. Only those that change are turned into JSON."""
    return f"before_{table.replace('.', '_')}"
