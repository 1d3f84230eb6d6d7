"""A run's verdicts in plain words."""

from foldhouse.warehouse.evaluation import SQL
from foldhouse.warehouse.store import Connection

QUESTIONS = ["direction", "magnitude", "money"]


def verdict_lines(connection: Connection, run_id: str, most: int = 12) -> list[str]:
    """Each sentence of metrics.verdicts. If there are more than `most`, a summary and the notable ones."""
    lines = [line for (line,) in SQL.run(connection, "verdict_lines", run_id=run_id, most=most).fetchall()]
    return lines or ["No verdict: only baselines were scored."]
