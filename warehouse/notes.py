"""A run's notes in words, with the tickers that share one gathered together."""

from foldhouse.warehouse.store import Connection

NAMED_TICKERS = 6


def notes_of(connection: Connection, run_id: str) -> list[str]:
    rows = connection.execute(
        "select message, list(distinct ticker order by ticker) filter (not contains(message, ticker)) "
        "from results.notes where run_id = ? group by kind, message order by kind, message",
        [run_id],
    ).fetchall()
    return [f"{_named(tickers)}: {message}" if tickers else message for message, tickers in rows]


def _named(tickers: list[str]) -> str:
    more = f" and {len(tickers) - NAMED_TICKERS} more" if len(tickers) > NAMED_TICKERS else ""
    return ", ".join(tickers[:NAMED_TICKERS]) + more
