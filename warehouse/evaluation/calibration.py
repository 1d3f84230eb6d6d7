"""Count the verdicts of a run over many simulated markets."""

from dataclasses import dataclass

from foldhouse.warehouse.evaluation.queries import query
from foldhouse.warehouse.store import Connection


@dataclass(frozen=True)
class Tally:
    planted: bool
    horizon: int
    models: str
    question: str
    markets: int
    skill: int  # markets in which any of the models got that verdict
    effect: float | None  # the mean that was measured
    detectable: float | None  # the mean that the verdicts stated


def tally_markets(connection: Connection, run_id: str, days: int, planted: bool, apart: str) -> list[Tally]:
    """Judge each market and horizon as a run of its own, and the model `apart` alone. This rewrites the run."""
    query(connection, "one_run_a_market", run_id=run_id, days=days, apart=apart)
    for table in ("runs", "models"):
        connection.execute(
            f"insert into results.{table} select copied.* replace (parts.run_id as run_id) "
            f"from results.{table} as copied, (select distinct run_id from results.predictions) as parts"
        )
    return [Tally(planted, *row) for row in query(connection, "tally").fetchall()]
