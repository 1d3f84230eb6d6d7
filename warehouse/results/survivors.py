"""Whether a run's choice of tickers favours those that survived."""

from foldhouse.warehouse.build.listings import has_universe
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results.runs import replace_rows
from foldhouse.warehouse.store import Connection, quote_text
from foldhouse.wording import some_of

SQL = Queries.beside(__file__)
LEAST_SHARE = 0.9
# By how much the share of leavers that have a feature may fall short of that of stayers.
WIDEST_GAP = 0.2


def survivor_bias(connection: Connection, run_id: str) -> tuple[bool, str | None]:
    """Whether it does, and what a reader should be told. The run's outcomes must have been stored."""
    query = "select list(distinct ticker) from results.outcomes where run_id = ?"
    [(tickers,)] = connection.execute(query, [run_id]).fetchall()
    if all(ticker.startswith("^") for ticker in tickers):  # indexes
        return False, None
    studied = f"select ticker, feature_date as date from results.outcomes where run_id = {quote_text(run_id)}"
    return _judge(connection, studied)[:2]


def ranking_survivor_bias(connection: Connection, run_id: str) -> tuple[bool, str]:
    """It also stores each year's member-days, which are counted on the decision dates. A halted stock has a price."""
    priced = f"""
        select ticker, date from raw.daily_bars anti join quality.held_back using (ticker)
        where date in (select decision_date from results.ranking_outcomes where run_id = {quote_text(run_id)})
    """
    is_biased, reason, years = _judge(connection, priced)
    replace_rows(connection, "results.ranking_member_days", run_id, years)
    if is_biased or not (
        uneven := SQL.run(connection, "uneven_features", run_id=run_id, gap=WIDEST_GAP).fetchall()
    ):
        return is_biased, reason
    [(_, leavers, stayers), *_], names = uneven, [name for name, *_ in uneven]
    return True, (
        f"Stocks that later leave the universe more often lack {some_of(names, 3)}: {leavers:.0%} of them have "
        f"{names[0]}, against {stayers:.0%} of those that stay. Having a value gives away who survives. "
        "Load that data for former members too, or drop those features."
    )


def _judge(connection: Connection, studied: str) -> tuple[bool, str, list[dict[str, object]]]:
    """`studied` is a query of tickers and dates. The last part gives the member-days of each year."""
    if not has_universe(connection):
        return True, "The tickers came without membership dates, so the choice of them favours survivors.", []
    connection.execute(f"create or replace temp view studied_days as {studied}")
    whole, *each = SQL.run(connection, "member_days").fetchall() or [(0,) * 6]
    _, members, absent, leavers, days, days_studied = whole
    connection.execute("drop view studied_days")
    years: list[dict[str, object]] = [
        {"year": row[0], "member_days": row[4], "priced_days": row[5]} for row in each
    ]
    share = days_studied / days if days else 0
    told = f"{share:.1%} of the universe's member-days were studied"
    if absent:
        told += f"; {absent:,} of its {members:,} members were not"
    if share < LEAST_SHARE:
        missing = "Those that are missing may be the ones that failed, so this favours survivors."
        return True, f"Only {told}. {missing}", years
    if not leavers:
        return True, f"Nobody ever leaves the loaded universe, so it is a list of survivors. {told}.", []
    return False, f"{told}.", years
