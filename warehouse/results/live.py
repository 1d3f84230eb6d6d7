"""The live record: a forecast is stored once, with the time at which it was stored."""

from foldhouse import clock
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results.runs import Note
from foldhouse.warehouse.store import Connection
from foldhouse.wording import some_of

SQL = Queries.beside(__file__)

FATES = {
    "no_calendar": "With no calendar, nobody can say when the next day opens, so no forecast is recorded.",
    "unfinished_bar": "The newest bar is of a day that is still trading, so no forecast is recorded yet.",
    "late": "The next day had opened already, so the forecast is recorded as late and is not counted.",
}


def record_forecasts(connection: Connection, run_id: str) -> list[Note]:
    """Copy a run's new forecasts into the record, and say which were late or left out."""
    connection.execute(
        f"create or replace temp table candidates as {SQL.text('live_candidates')}",
        {"run_id": run_id, "now": clock.now()},
    )
    connection.execute(
        "insert into results.live_forecasts by name "
        "select * exclude (fate) from candidates where fate in ('in_time', 'late')"
    )
    fates = connection.execute("select distinct ticker, fate from candidates order by all").fetchall()
    return [Note(ticker, fate, FATES[fate]) for ticker, fate in fates if fate in FATES]


def record_rankings(connection: Connection, run_id: str) -> str | None:
    """Copy a ranking run's newest lists into the record. Returns a note, if any was in time to count."""
    recorded = SQL.run(connection, "record_rankings", run_id=run_id, now=clock.now()).fetchall()
    models = sorted({model for model, is_in_time, _ in recorded if is_in_time})
    if not models:
        return None
    return f"The list of {recorded[0][2]} went into the live record, for {some_of(models, 4)}."


def lacks_back_test(connection: Connection, run_id: str) -> bool:
    return SQL.run(connection, "lacks_back_test", run_id=run_id).fetchall() != [(0,)]
