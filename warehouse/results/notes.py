"""A run's notes in words, with the tickers that share one gathered together."""

import re
from typing import NamedTuple, Protocol

from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection
from foldhouse.wording import some_of

SQL = Queries.beside(__file__)
NAMED_TICKERS = 6
# The kinds of note that say why a ticker is in no result.
LEFT_OUT = ("held_back", "not_studied", "too_short")


class AddNote(Protocol):
    def __call__(self, kind: str, message: str, ticker: str | None = None, /) -> None: ...


def no_note(kind: str, message: str, ticker: str | None = None) -> None:
    """For rows that are read a second time, when all has been said."""


class StoredNote(NamedTuple):
    kind: str
    message: str
    tickers: list[str]

    def __str__(self) -> str:
        unnamed = [t for t in self.tickers if not re.search(rf"(?<![\w^]){re.escape(t)}(?!\w)", self.message)]
        return f"{some_of(unnamed, NAMED_TICKERS)}: {self.message}" if unnamed else self.message


def notes_of(connection: Connection, run_id: str, ticker: str | None = None) -> list[StoredNote]:
    """With a `ticker`, only its own and those about the whole run."""
    return [StoredNote(*row) for row in SQL.run(connection, "notes", run_id=run_id, ticker=ticker).fetchall()]


def findings_of(connection: Connection, run_id: str) -> list[str]:
    """Why the run was stopped or failed, in the order in which it was said."""
    return [message for (message,) in SQL.run(connection, "findings", run_id=run_id).fetchall()]
