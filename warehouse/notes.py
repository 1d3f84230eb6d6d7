"""A run's notes in words, with the tickers that share one gathered together."""

from foldhouse.warehouse.queries import Queries
from foldhouse.warehouse.store import Connection
from foldhouse.wording import some_of

SQL = Queries.beside(__file__)
NAMED_TICKERS = 6


def notes_of(connection: Connection, run_id: str) -> list[str]:
    rows = SQL.run(connection, "notes", run_id=run_id).fetchall()
    return [f"{some_of(tickers, NAMED_TICKERS)}: {text}" if tickers else text for text, tickers in rows]
