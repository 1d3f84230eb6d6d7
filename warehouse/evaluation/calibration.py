"""Count the verdicts of a run over many simulated markets."""

from dataclasses import dataclass

from foldhouse.warehouse.evaluation import SQL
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


def tally_markets(connection: Connection, days: int, planted: bool) -> list[Tally]:
    """Judge each market and horizon as a run of its own. This rewrites every run of the warehouse."""
    SQL.run(connection, "one_run_a_market", days=days)
    for table in ("runs", "models"):
        connection.execute(
            f"insert into results.{table} select whole.* replace (parts.run_id as run_id) "
            f"from results.{table} as whole join (select distinct run_id from results.predictions) as parts "
            "on starts_with(parts.run_id, whole.run_id)"
        )
    return [Tally(planted, *row) for row in SQL.run(connection, "tally").fetchall()]
