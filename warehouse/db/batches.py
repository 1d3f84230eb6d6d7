"""Work through a universe some tickers at a time, so that memory does not grow with it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from foldhouse.progress import tracked
from foldhouse.warehouse.store import Connection, quote_text

BATCH_ROWS = 500_000
# What the dbt macro batch_of writes into a model's SQL.
BY_BATCH = "getvariable('batch')"
LEAST_MEMORY_MB, MEMORY_A_THREAD_MB = 2500, 250


def batches(connection: Connection, rows: str, tickers: Sequence[str] | None = None) -> list[list[str]]:
    """The tickers of the relation or subquery `rows`, in sorted lists of about BATCH_ROWS rows each.

    Given `tickers`, the lists hold exactly those, whether they have rows or not.
    """
    sizes = dict(connection.sql(f"select ticker, count(*) from {rows} group by ticker").fetchall())
    lists: dict[int, list[str]] = {}
    so_far = 0
    for ticker in sorted(sizes if tickers is None else tickers):
        lists.setdefault(so_far // BATCH_ROWS, []).append(ticker)
        so_far += sizes.get(ticker, 0)
    return list(lists.values())


def batches_of_run(connection: Connection, run_id: str) -> list[dict[str, str]]:
    """Every ticker that a run has forecasts or folds for, as parameters `run_id`, `first` and `last`.

    Unlike a list, `ticker between $first and $last` reaches through the joins of a view to each table under it.
    """
    stored = (
        f"select ticker from results.{t} where run_id = {quote_text(run_id)}"
        for t in ("predictions", "folds")
    )
    lists = batches(connection, f"({' union all '.join(stored)})")
    return [{"run_id": run_id, "first": tickers[0], "last": tickers[-1]} for tickers in lists]


def each_batch(connection: Connection, model_sql: str) -> Iterator[int]:
    """Point a model's `batch_of` at one batch of the loaded tickers after another. Any other model gets one turn."""
    lists = batches(connection, "raw.daily_bars") if BY_BATCH in model_sql else []
    if len(lists) < 2:
        yield 0
        return
    for number, tickers in enumerate(tracked(lists, "Building")):
        connection.execute("set variable batch = ?", [tickers])
        yield number
    connection.execute("reset variable batch")


@contextmanager
def bounded_memory(connection: Connection) -> Iterator[None]:
    """DuckDB keeps what it reads and writes until it has 80% of the machine. This makes it let go, or spill.

    Only for queries that go by batches or can spill. Any other might fail here though the machine has room.
    """
    [(usual, usual_bytes, threads)] = connection.sql(
        "select current_setting('memory_limit') as usual, parse_formatted_bytes(usual), current_setting('threads')"
    ).fetchall()
    bound = min(usual_bytes, 10**6 * max(LEAST_MEMORY_MB, MEMORY_A_THREAD_MB * threads))
    connection.execute(f"set memory_limit = '{bound}B'")
    yield
    connection.execute(f"set memory_limit = '{usual}'")
