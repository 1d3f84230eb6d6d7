"""What `--try` stores: each test day's score with and without the tried features."""

from collections.abc import Sequence

from foldhouse.warehouse.results.evaluation import SQL
from foldhouse.warehouse.store import Connection

# By the table that holds a study's forecasts.
MEASURES = {"predictions": "R2", "ranking_scores": "rank IC", "volatility_forecasts": "QLIKE"}


def record_added_value(
    connection: Connection, forecasts: str, run_id: str, without: str, tried: Sequence[str]
) -> None:
    """A model that the features did not move, such as a signal, is left out, unless that is so of them all."""
    runs = {"run_id": run_id, "without": without}
    connection.execute(
        f"""
        insert into results.added_days by name
        select $run_id as run_id, * from ({SQL.text(f"added_{forecasts}")})
        qualify bool_or(term != 0) over (partition by model) or not bool_or(term != 0) over ()
        order by model, horizon, date
        """,
        runs,
    )
    SQL.run(connection, "added_trials", **runs, names=", ".join(tried), scored_by=MEASURES[forecasts])
