"""A minute run's rows, frozen as Parquet, and what it costs to trade their tickers."""

from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.warehouse.build.frozen import freeze_queries
from foldhouse.warehouse.build.minute import KEYS, Scope
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.store import Connection, Draft
from foldhouse.wording import counted

SQL = Queries.beside(__file__)
ROWS_FILE = "rows.parquet"
MOST_MISSING = 0.01  # of a ticker's bars; a feature that more of them lack is left out


def freeze_rows(draft: Draft, scope: Scope, note: AddNote) -> Path:
    """A file in the order of ticker and time, with no feature missing. Its folder is named by its content."""
    connection = draft.connection
    for ticker, bars, breaks in SQL.run(connection, "coverage", **scope.parameters).fetchall():
        if breaks:
            times = counted(breaks, "time")
            message = f"{ticker}'s {bars:,} bars break off {times} within a day. No window spans a break."
            note("missing_minutes", message, ticker)
    features = _usable_features(connection, scope, note)
    columns = ", ".join([*KEYS, "minutes_after_open", "y", "y_delayed", *features])
    complete = " and ".join(f"isfinite({name})" for name in features)
    query = f"select {columns} from ({SQL.text('rows')}) where {complete} order by ticker, starts_at"
    return (
        freeze_queries(draft.workspace, connection, {"rows": (query, scope.parameters)}, features) / ROWS_FILE
    )


def _usable_features(connection: Connection, scope: Scope, note: AddNote) -> list[str]:
    features = [name for name in connection.sql("from features.minute").columns if name not in KEYS]
    counts = ", ".join(f"count(*) - count(*) filter (isfinite({name}))" for name in features)
    query = f"select ticker, count(*), [{counts}] from ({SQL.text('rows')}) group by ticker order by ticker"
    by_ticker = connection.execute(query, scope.parameters).fetchall()
    if not by_ticker:
        raise InputError(
            "No chosen ticker has 16 minute bars in a row within regular hours. "
            "Check --start and --end, and the --timezone and --exchange that the bars were loaded with."
        )
    left_out: set[str] = set()
    for ticker, bars, missing in by_ticker:
        lacking = {name: count for name, count in zip(features, missing, strict=True) if count}
        if absent := [name for name, count in lacking.items() if count > MOST_MISSING * bars]:
            note("feature_left_out", f"{ticker} lacks {', '.join(absent)}, so no model uses them.", ticker)
            left_out.update(absent)
        if rare := [f"{name} ({count:,})" for name, count in lacking.items() if name not in absent]:
            note("missing_values", f"{ticker}'s bars that lack {', '.join(rare)} are left out.", ticker)
    return [name for name in features if name not in left_out]


def insert_costs(connection: Connection, run_id: str, rows: Path, cost_bps: float | None) -> list[str]:
    """The cost of trading each ticker that has calls. Returns those tickers."""
    inserted = SQL.run(connection, "insert_costs", run_id=run_id, file=str(rows), cost_bps=cost_bps)
    return [ticker for (ticker,) in inserted.fetchall()]
