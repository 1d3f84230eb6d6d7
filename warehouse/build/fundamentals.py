"""The ranking study's features from filings: what they need, their build, and what they lack."""

from collections.abc import Sequence
from typing import NamedTuple

from foldhouse.errors import InputError
from foldhouse.features import FUNDAMENTAL
from foldhouse.settings.revenue import BASELINES, MODELS
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.revenue import require_filings
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, Draft, quote_text

SQL = Queries.beside(__file__)
TAG = "ranking_fundamental"
FEATURES = f"features.{TAG}"


class Coverage(NamedTuple):
    """Each list is of ranked tickers."""

    tickers: list[str]
    without_cik: list[str]
    without_filings: list[str]
    without_price: list[str]  # they have a count of shares, and no close as traded
    has_10qs: bool
    simulated: bool


def build_fundamentals(draft: Draft) -> str | None:
    """Returns the revenue run whose scores it took, if there is one."""
    connection = draft.connection
    require_filings(connection)
    if not connection.sql("from staging.ranked_stocks where cik is not null limit 1").fetchall():
        raise InputError(
            "No ranked stock has a CIK, which joins it to its filings. Load a universe file with a `cik` column, "
            "or for today's symbols run `foldhouse load sec company_tickers.json`."
        )
    fitted = [model for model in MODELS if model not in BASELINES]
    found = SQL.run(connection, "newest_revenue_run", models=fitted).fetchall()
    chosen = {"revenue_run": found[0][0], "revenue_model": found[0][1]} if found else {}
    dbt.build(draft, ["filings", TAG], **{TAG: chosen})
    return chosen.get("revenue_run")


def coverage(connection: Connection) -> Coverage:
    [row] = SQL.run(connection, "fundamental_coverage").fetchall()
    return Coverage(*row)


def empty_features(connection: Connection) -> list[str]:
    [counts] = connection.sql(
        f"select {', '.join(f'count({n})' for n in FUNDAMENTAL)} from {FEATURES}"
    ).fetchall()
    return [name for name, count in zip(FUNDAMENTAL, counts, strict=True) if not count]


def filings_of(tickers: Sequence[str]) -> dict[str, str]:
    """For a rebuild on these tickers: a filter of each table that has a filer and no ticker."""
    own = f"cik in (select cik from raw.universe where ticker in ({', '.join(map(quote_text, tickers))}))"
    return dict.fromkeys(["raw.sec_facts", "raw.sec_filings", "staging.revenue_outlook"], own)
