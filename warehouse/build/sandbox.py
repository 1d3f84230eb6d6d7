"""A database that holds only the staged rows it is given, and can reach no file."""

from collections.abc import Mapping
from pathlib import Path
from typing import Self

import pyarrow as pa
from duckdb import DuckDBPyRelation

from foldhouse.warehouse.store import Connection, open_database

type Rows = pa.Table | pa.RecordBatchReader

BARS = "staging.daily_bars"
# What a feature file may read besides the user's tables, and the rows of it.
# The gate knows when each row of these became public.
READABLE = {
    BARS: "true",
    "staging.stock_bars": "true",
    "staging.traded_bars": "true",
    "staging.universe_days": "true",
    "staging.market_as_of": "true",
    # A series without vintages holds later revisions, which no cut of the data could reveal.
    "staging.macro_vintages": "not revised",
    "staging.macro_series": "true",
    "staging.trading_days": "true",
}


def readable_rows(source: Connection, relation: str, in_order: bool = False) -> DuckDBPyRelation:
    """The order is that of ticker and time."""
    rows = source.sql(f"from {relation} where {READABLE.get(relation, 'true')}")
    keys = [
        key
        for key in ("ticker", "series", "exchange", "date", "period", "as_of", "known_at")
        if key in rows.columns
    ]
    return rows.order(", ".join(keys)) if in_order else rows


class Sandbox:
    def __init__(self, spill_in: Path | None = None) -> None:
        self.connection: Connection = open_database(spill_in=spill_in)
        self.connection.execute(
            "create schema staging; set python_enable_replacements = false; "
            "set enable_external_access = false; set lock_configuration = true"
        )
        self._held: dict[str, Rows] = {}

    def hold(self, relations: Mapping[str, Rows]) -> None:
        for relation, rows in relations.items():
            if self._held.get(relation) is not rows:
                self.connection.register("staged", rows)
                self.connection.execute(f"create or replace table {relation} as from staged")
                self.connection.unregister("staged")
                self._held[relation] = rows

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.connection.close()
