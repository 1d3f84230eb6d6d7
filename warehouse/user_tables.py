"""The user's own tables: the view that SQL reads, and the query that makes features of it."""

from dataclasses import dataclass
from typing import Literal

from foldhouse.warehouse.db.database import Connection, quote_name, quote_text
from foldhouse.warehouse.db.queries import Queries

SQL = Queries.beside(__file__)
PREFIX = "staging.my_"

KeyedBy = Literal["ticker", "cik", "market"]


@dataclass(frozen=True)
class UserTable:
    """A row of raw.user_tables."""

    name: str
    keyed_by: KeyedBy
    number_columns: list[str]
    text_columns: list[str]
    max_age_days: int

    @property
    def relation(self) -> str:
        return PREFIX + self.name

    @property
    def view(self) -> str:
        keys = {"ticker": "entity as ticker,", "cik": "ticker, cik,", "market": ""}[self.keyed_by]
        cells = [
            f"{source}[{quote_text(name)}] as {quote_name(name)}"
            for source, names in (("numbers", self.number_columns), ("texts", self.text_columns))
            for name in names
        ]
        rows = f"(from raw.user_rows where name = {quote_text(self.name)})"
        if self.keyed_by == "cik":
            rows += (
                f" join ({SQL.text('tickers_of_ciks')}) "
                "on entity = cik::varchar and date > valid_after and date <= valid_to"
            )
        return f"select {keys} date, known_at, {', '.join(cells)} from {rows}"

    @property
    def features(self) -> str:
        """At each close, the newest revision of the newest date that is public. An old date's revision is no news."""
        by_ticker = self.keyed_by != "market"
        columns = ", ".join(
            f"case when bars.as_of <= newest.known_at + to_days({self.max_age_days}) "
            f"then newest.{quote_name(name)} end as {quote_name(f'{self.name}.{name}')}"
            for name in self.number_columns
        )
        return f"""
            select bars.ticker, bars.date as feature_date, {columns}
            from staging.daily_bars as bars
            asof join (
                from {self.relation}
                qualify date = max(date) over ({"partition by ticker" * by_ticker} order by known_at)
            ) as newest on {"bars.ticker = newest.ticker and" * by_ticker} bars.as_of >= newest.known_at
        """


def user_tables(connection: Connection) -> list[UserTable]:
    return [UserTable(*row) for row in connection.sql("from raw.user_tables order by name").fetchall()]


def renew_views(connection: Connection) -> None:
    """Call after any change to raw.user_tables."""
    views = connection.sql(
        "select 'staging.' || view_name from duckdb_views() "
        "where database_name = current_database() and schema_name = 'staging' and comment like 'Your table %'"
    )
    for (view,) in views.fetchall():
        connection.execute(f"drop view {view}")
    for table in user_tables(connection):
        comment = f"Your table {table.name}: one row per {table.keyed_by}, date and revision."
        connection.execute(
            f"create or replace view {table.relation} as {table.view}; "
            f"comment on view {table.relation} is {quote_text(comment)}"
        )
