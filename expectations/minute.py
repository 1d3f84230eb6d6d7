"""The minute study's checks."""

from pathlib import Path

import pyarrow as pa

from foldhouse.expectations.check import QUERIES, Check, count_failures
from foldhouse.expectations.invariance import check_truncation
from foldhouse.warehouse.minute.build import MinuteRebuilder, Scope
from foldhouse.warehouse.store import Connection


def check_rebuilds(connection: Connection, scope: Scope, seed: int) -> list[Check]:
    """The stored features of some telling days, against those rebuilt from bars cut within each of them."""
    query = (QUERIES / "minute_cut_instants.sql").read_text(encoding="utf-8")
    cuts = connection.sql(query, params=scope.parameters | {"seed": seed}).to_arrow_table().to_pydict()
    rebuilder = MinuteRebuilder(connection, sorted(set(cuts["ticker"])), sorted(set(cuts["date"])))
    return check_truncation(rebuilder.rows, cuts["instant"], ["ticker", "starts_at"], whole=rebuilder.stored)


def check_windows(connection: Connection, rows: Path, windows: pa.Table) -> list[Check]:
    """`windows` holds the `oldest` and `newest` bar of each, as positions in the file `rows`."""
    connection.register("windows", windows)
    checks = count_failures(connection, "unbroken_minutes", file=str(rows))
    connection.unregister("windows")
    return checks


def check_stored_calls(connection: Connection, run_id: str) -> list[Check]:
    def failures(name: str) -> list[Check]:
        query = (QUERIES / f"minute_{name}.sql").read_text(encoding="utf-8")
        return count_failures(connection, name, query=query, run_id=run_id)

    return [*failures("training_precedes_testing"), *failures("valid_predictions")]
