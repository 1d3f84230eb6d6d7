"""The revenue study's tables: built in the warehouse, and frozen for training."""

from collections.abc import Mapping
from dataclasses import dataclass

from foldhouse.errors import InputError
from foldhouse.settings.revenue import RevenueSettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.frozen import FrozenRows, freeze_queries
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, Draft

SQL = Queries.beside(__file__)


def has_filings(connection: Connection) -> bool:
    return bool(connection.sql("from raw.sec_facts limit 1").fetchall())


def require_filings(connection: Connection) -> None:
    if not has_filings(connection):
        raise InputError(
            "No filings are loaded. Run `foldhouse fetch sec`, `foldhouse load sec PATH` or "
            "`foldhouse load fundamentals PATH`, or try `foldhouse demo`."
        )


def build_revenue(draft: Draft, settings: RevenueSettings) -> None:
    require_filings(draft.connection)
    timing = settings.model_dump(include={"decision_day", "timing"})
    dbt.build(draft, ["macro", "filings", "revenue", "revenue_metrics"], revenue=timing)


@dataclass(frozen=True)
class Coverage:
    """What the filings of the firms in the cohorts hold, and lack."""

    firms: int
    simulated: bool
    undated_industries: int
    without_industry: int
    from_whole_quarters: float  # the share of the cohorts' rows that were filed in a quarter loaded whole
    misscaled_years: list[str]
    missing_metrics: list[str]

    @property
    def is_a_selection(self) -> bool:
        """A few filings of each data set are accepted on the first day of the next quarter."""
        return not self.simulated and self.from_whole_quarters < 0.99


def coverage(connection: Connection) -> Coverage:
    [row] = SQL.run(connection, "filing_coverage").fetchall()
    return Coverage(*row)


def freeze_revenue(draft: Draft, settings: RevenueSettings) -> FrozenRows:
    macro = "select cohort, descriptor, value, revised from features.revenue_macro order by all"
    queries: dict[str, tuple[str, Mapping[str, object]]] = {
        "revenue": (SQL.text("frozen_revenue"), {"start": settings.start, "end": settings.end}),
        "macro": (macro, {}),
    }
    return FrozenRows(
        freeze_queries(draft.workspace, draft.connection, queries, feature_names(draft.connection))
    )


def feature_names(connection: Connection) -> list[str]:
    listed = connection.sql("select feature from staging.revenue_feature_list order by 1")
    return [name for (name,) in listed.fetchall()]


def sample_of_filers(connection: Connection, seed: int) -> list[int]:
    return [cik for (cik,) in SQL.run(connection, "sample_filers", seed=seed).fetchall()]
