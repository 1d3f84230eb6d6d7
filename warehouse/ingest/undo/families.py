"""The raw tables, in groups that change together. Within a group, no subject's rows depend on another's."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Versioned:
    """A table too large to compare. Its rows name their load, and retired ones go to `table`_history."""

    table: str
    time: str


@dataclass(frozen=True)
class Family:
    name: str
    key: str  # the subject of a row, as SQL
    tables: tuple[str, ...]
    bars: Versioned | None = None
    delivered: str | None = None  # the table for deliveries that need a copy


PRICES = Family(
    "prices",
    "ticker",
    ("raw.tickers", "raw.bar_conflicts", "raw.declared_moves"),
    Versioned("raw.daily_bars", "date"),
    "meta.delivered_bars",
)
MINUTES = Family(
    "minutes",
    "ticker",
    ("raw.minute_tickers",),
    Versioned("raw.minute_bars", "starts_at"),
    "meta.delivered_minutes",
)
MACRO = Family("macro", "series", ("raw.macro_series", "raw.macro_values"), delivered="meta.delivered_values")
FACTORS = Family(
    "factors", "(frequency || ' ' || factor)", ("raw.factor_returns",), delivered="meta.delivered_values"
)
TABLES = Family("tables", "name", ("raw.user_tables", "raw.user_rows"), delivered="meta.delivered_rows")
UNIVERSE = Family("universe", "'universe'", ("raw.universe",))
FILINGS = Family("filings", "accession", ("raw.sec_filings", "raw.sec_facts"))
COMPANIES = Family("companies", "cik::varchar", ("raw.sec_companies",))
QUARTERS = Family("quarters", "quarter", ("raw.sec_quarters",))

FAMILIES = {
    family.name: family
    for family in (PRICES, MINUTES, MACRO, FACTORS, TABLES, UNIVERSE, FILINGS, COMPANIES, QUARTERS)
}
