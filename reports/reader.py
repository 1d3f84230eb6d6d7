"""Run the SQL files behind a page, exactly as the page shows them.

A page asks some forty queries of a few slow views. So the views are declared again in memory from dbt's compiled
SQL, and the slow ones become tables of the one run's rows. docs/reports.md has the time that this saves.
"""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

import duckdb

from foldhouse.errors import InputError
from foldhouse.progress import tracked
from foldhouse.reports.pages import SQL
from foldhouse.warehouse.db.batches import batches_of_run, bounded_memory
from foldhouse.warehouse.db.database import without_progress_bar
from foldhouse.warehouse.results import kept
from foldhouse.warehouse.results.runs import stored_run
from foldhouse.warehouse.store import Connection, connect, quote_text
from foldhouse.workspace import Workspace

# These read every forecast. Unless the warehouse has kept them, a large run computes them in batches of tickers.
KEPT_BY_BATCH = {
    "metrics.common_days",
    "metrics.model_comparison",
    "metrics.by_fold",
    "metrics.economics",
    "metrics.timing_tests",
}
# Many queries read these, so each is computed once.
KEPT = {
    "metrics.added_value",
    "metrics.significance",
    "metrics.verdicts",
    "metrics.cross_ticker",
    "metrics.search_gains",
    "metrics.search_significance",
    "metrics.search_verdicts",
    "metrics.volatility_losses",
    "metrics.volatility_significance",
    "metrics.minute_accuracy",
    "metrics.minute_economics",
    "metrics.minute_significance",
    "metrics.ranking_runs",
    "metrics.ranking_equity",
    "metrics.ranking_portfolios",
    "metrics.ranking_summary",
    "metrics.ranking_significance",
    "metrics.ranking_verdicts",
    "metrics.revenue_ranks",
    "metrics.revenue_significance",
    "metrics.revenue_summary",
    "metrics.revenue_by_cohort",
}
MAIN_GRID = "run_id = $run and horizon = $horizon and seed = $seed and fold_offset = 0"
SHORTHANDS = {"$series": "$main_grid\n    and ticker = $ticker", "$main_grid": MAIN_GRID}

Scope = Mapping[str, str | int | None]


@dataclass(frozen=True)
class Query:
    title: str
    reading: str
    sql: str
    reads_other_run: bool

    @classmethod
    def load(cls, name: str, scope: Scope, views: str = "") -> Query:
        """A file opens with two comments: its title, and a sentence on how to read its result.

        A query that all studies share reads the view of the study whose names begin with `views`.
        """
        lines = SQL.text(name).splitlines()
        start = next(number for number, line in enumerate(lines) if not line.startswith("-- "))
        title, *reading = (line.removeprefix("-- ") for line in lines[:start])
        template = "\n".join(lines[start:]).replace("from metrics.", f"from metrics.{views}", 1)
        for shorthand, meaning in SHORTHANDS.items():
            template = template.replace(shorthand, meaning)
        sql = re.sub(r"\$(\w+)", lambda match: _literal(scope[match[1]]), template)
        return cls(title, " ".join(reading), sql, "$other" in template)


class Reader:
    """Gives the same rows as the warehouse, for queries about one run."""

    def __init__(self, warehouse: Connection, run_id: str) -> None:
        self.warehouse, self.run_id = warehouse, run_id
        self.run = stored_run(warehouse, run_id)
        views = warehouse.sql("select relation, compiled_sql, depends_on from meta.models where is_view")
        self._pending = {name: (sql, parents) for name, sql, parents in views.fetchall()}
        self._kept = kept.kept_of(warehouse, run_id)
        # A warehouse whose first build the gate stopped has no staging.
        is_staged = warehouse.sql("from duckdb_schemas() where schema_name = 'staging'").fetchall()
        path = "memory.metrics,warehouse.results,warehouse.raw" + (",warehouse.staging" if is_staged else "")
        self._one_run = without_progress_bar(warehouse.cursor())
        self._one_run.execute(
            f"create schema memory.metrics; set TimeZone = 'UTC'; set search_path = '{path}'"
        )

    def answer(self, query: Query) -> duckdb.DuckDBPyRelation:
        try:
            if query.reads_other_run:
                return self.warehouse.sql(query.sql)
            return self.holding(*re.findall(r"metrics\.\w+", query.sql)).sql(query.sql)
        except (duckdb.CatalogException, duckdb.BinderException) as error:
            raise InputError(
                f'The views of this warehouse are too old for "{query.title}": {str(error).splitlines()[0]} '
                "The study's next run renews them."
            ) from None

    def has_view(self, relation: str) -> bool:
        return bool(self.warehouse.execute("from meta.models where relation = ?", [relation]).fetchall())

    def descriptions(self, query: Query) -> dict[str, str]:
        """What the warehouse says of the columns that a query reads. The first relation that it names wins."""
        relations = re.findall(r"(?:metrics|results)\.\w+", query.sql)
        return dict(SQL.run(self.warehouse, "column_descriptions", relations=relations).fetchall())

    def holding(self, *views: str) -> Connection:
        """A connection on which `views` can be read. They may hold only this run's rows."""
        for view in views:
            if view.startswith("metrics.") and view in self._pending:
                self._make(view, *self._pending.pop(view))
        return self._one_run

    def _make(self, view: str, sql: str, parents: list[str]) -> None:
        of_run = f"from ({sql}\n) where run_id = {quote_text(self.run_id)}"
        if view in self._kept:
            rows = f"from warehouse.{kept.table_of(view)} where run_id = {quote_text(self.run_id)}"
            self._one_run.execute(f"create view memory.{view} as {rows}")
            return
        self.holding(*parents)
        if view in KEPT_BY_BATCH and len(self._batches) > 1:
            self._keep_by_batch(view, of_run)
        elif view in KEPT | KEPT_BY_BATCH:
            self._one_run.execute(f"create table memory.{view} as {of_run}")
        else:
            self._one_run.execute(f"create view memory.{view} as {sql}")

    @cached_property
    def _batches(self) -> list[dict[str, str]]:
        return batches_of_run(self.warehouse, self.run_id)

    def _keep_by_batch(self, view: str, rows: str) -> None:
        with bounded_memory(self._one_run):
            for number, batch in enumerate(tracked(self._batches, f"Computing {view}")):
                write = f"insert into memory.{view}" if number else f"create table memory.{view} as"
                self._one_run.execute(
                    f"{write} {rows} and ticker between ? and ?", [batch["first"], batch["last"]]
                )


@contextmanager
def reading(workspace: Workspace, run_id: str) -> Iterator[Reader]:
    with connect(workspace) as connection:
        yield Reader(connection, run_id)


def _literal(value: str | int | None) -> str:
    if value is None:
        return "null"
    return quote_text(value) if isinstance(value, str) else str(value)
