"""Count the verdicts over many markets, each judged as a run of its own."""

from dataclasses import dataclass

import pyarrow as pa

from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.results.blocks import insert
from foldhouse.warehouse.results.evaluation import SQL
from foldhouse.warehouse.store import Connection


@dataclass(frozen=True)
class Tally:
    markets: int
    tested: int  # markets in which a test was possible
    skill: int  # markets in which any of the models got that verdict
    faded: int  # those of them in which it was said to have faded
    detectable: float | None  # the mean that the verdicts stated


def tally_markets(connection: Connection, predictions: pa.Table, horizon: int) -> dict[str, Tally]:
    """By question. `predictions` has `market`, `model` and the daily columns of results.predictions. Keeps nothing."""
    connection.begin()
    try:
        with registered(connection, "markets", predictions):
            insert(connection, "results.predictions", SQL.text("store_markets"), horizon=horizon)
        connection.execute(SQL.text("describe_markets"))
        rates = SQL.run(connection, "count_markets").fetchall()
        return {question: Tally(*counts) for question, *counts in rates}
    finally:
        connection.rollback()
