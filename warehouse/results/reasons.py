"""The reasons for a firm's rank, in words. They are stored with the run, so that they outlast the feature list."""

from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection

SQL = Queries.beside(__file__)


def word_reasons(connection: Connection, run_id: str) -> None:
    SQL.run(connection, "word_reasons", run_id=run_id)
