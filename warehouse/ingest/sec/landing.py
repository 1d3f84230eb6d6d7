"""The last step of every reader: keep the facts that the metrics need, each once."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.models_dbt import PROJECT
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.undo.families import COMPANIES, FILINGS
from foldhouse.warehouse.store import Connection

SQL = Queries.beside(__file__)
SEEDS = PROJECT / "seeds" / "revenue"
COMPANY = pa.schema(
    {"cik": pa.int64(), "name": pa.string(), "ticker": pa.string(), "sic": pa.int32(), "country": pa.string()}
)
FACT = pa.schema(
    {
        "accession": pa.string(),
        "cik": pa.int64(),
        "name": pa.string(),
        "sic": pa.int32(),
        "country": pa.string(),
        "form": pa.string(),
        "filed": pa.date32(),
        "tag": pa.string(),
        "unit": pa.string(),
        "period_start": pa.date32(),
        "period_end": pa.date32(),
        "value": pa.float64(),
    }
)
UNREADABLE = "rows rejected as unreadable"


class Landing:
    """Inside `file`, a reader fills incoming_filings and incoming_facts and calls `land`, as often as it needs."""

    def __init__(self, connection: Connection, load: Load) -> None:
        self.connection, self.load = connection, load
        self.counts: Counter[str] = Counter()
        self.days: list[date] = []
        connection.execute("set variable seeds = ?", [str(SEEDS)])
        self.run("prepare")
        self.tags: set[str] = {tag for (tag,) in connection.execute("select tag from wanted_tags").fetchall()}

    def run(self, name: str, **parameters: object) -> list[tuple[Any, ...]]:
        return SQL.run(self.connection, name, **parameters).fetchall()

    @contextmanager
    def file(self, path: Path) -> Iterator[None]:
        """All of one file or none of it. Either way it gets an entry in the ledger."""
        self.counts, self.days = Counter(), []
        [(before,)] = self.connection.execute("select count(*) from raw.sec_facts").fetchall()
        self.connection.begin()
        try:
            yield
        except InputError as error:
            self.connection.rollback()
            self.load.entries.append(Entry(str(path), error=str(error)))
            return
        self.connection.commit()
        added, replaced, unchanged = (self.counts.pop(name, 0) for name in ("added", "replaced", "unchanged"))
        note = "; ".join(f"{what}: {count:,}" for what, count in sorted(self.counts.items()) if count)
        span = min(self.days, default=None), max(self.days, default=None)
        self.load.entries.append(
            Entry(str(path), path.name, before, added, replaced, unchanged, *span, note or None)
        )

    def land(self) -> None:
        self.load.trail.watch_query(self.connection, FILINGS, SQL.text("touched_filings"))
        self.run("admit")
        [(filings, seen_before, facts, conflicts, first, last)] = self.run("count_admitted")
        # Only a filing that is stored already calls for a pass over the stored facts.
        [(stored, unchanged)] = self.run("forget_facts") if seen_before else [(0, 0)]
        self.run("land")
        self.counts.update(
            added=facts - stored, replaced=stored - unchanged, unchanged=unchanged, filings=filings
        )
        self.counts["facts given twice with different values, of which the larger is kept"] += conflicts
        self.days += filter(None, (first, last))

    def land_dated_facts(self, facts: pa.Table) -> None:
        """`facts` has the columns of FACT."""
        with registered(self.connection, "dated_facts", facts):
            [(rejected, events)] = self.run("from_dated_facts")
        self.counts["rows rejected for ending after their filing"] += rejected
        self.counts["flows left out for having no start date"] += events
        self.land()

    def land_companies(self, companies: pa.Table) -> None:
        self.load.trail.watch(self.connection, COMPANIES, list(map(str, companies["cik"])))
        with registered(self.connection, "incoming_companies", companies):
            self.run("land_companies")
        self.counts["company profiles"] += len(companies)
