"""What one check found, how to count it in a query, and how it is stored."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

import pandas as pd
import pyarrow as pa

from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results.runs import replace_rows
from foldhouse.warehouse.store import Connection

SQL = Queries.beside(__file__)
SAMPLES = 10

# declared: a protocol that reproduces a published look-ahead said that it would fail this. report: data quality.
OnFailure = Literal["stop", "declared", "report"]

# A check that finds nothing to examine has failed, unless it is listed here with the case in which that is right.
OPTIONAL = {
    "correlation": "no ticker has enough outcomes to tell a leak from chance",
    "foresight": "a table has too few days to tell a leak from chance",
    "freshness": "every ticker has left the universe",
    "missing_days": "no ticker has a calendar",
    "public_by_then": "no market series is loaded",
    "stack_saw_earlier_folds": "no stack was fitted",
    "label_truncation": "the filings span one year, so no label is known yet",
    "rank_correlation": "too few outcomes are known to tell a leak from chance",
    "outcomes_known": "nothing was fitted",
    "macro_truncation": "no macro series is loaded",
}


@dataclass(frozen=True)
class Check:
    name: str  # explained to readers in reports/checks.toml
    subject: str
    rows_examined: int
    rows_failed: int = 0
    first_failure: date | None = None
    samples: tuple[Mapping[str, Any], ...] = ()
    on_failure: OnFailure = "stop"
    file: str | None = None  # the user's file that the subject comes from
    cause: str | None = None  # why it failed and what to do, where more is known than the rule

    @property
    def passed(self) -> bool:
        return self.rows_examined > 0 and not self.rows_failed


def with_failures(check: Check, failed: pa.Table, dated_by: str | None) -> Check:
    """The check with these rows as its failures, of which it keeps the earliest."""
    samples = (failed.sort_by(dated_by) if dated_by else failed).slice(0, SAMPLES).to_pylist()
    first = pd.Timestamp(samples[0][dated_by]).date() if samples and samples[0].get(dated_by) else None
    return replace(check, rows_failed=len(failed), first_failure=first, samples=tuple(samples))


def nothing_examined(name: str) -> list[Check]:
    """What a check gives when it has no rows: a failure, unless it is optional."""
    return [] if name in OPTIONAL else [Check(name, "its query", rows_examined=0)]


def count_failures(
    connection: Connection, name: str, batches: Iterable[Mapping[str, Any]] = ({},), query: str | None = None
) -> list[Check]:
    """One check for each subject of sql/<name>.sql, or of `query`, which is run with each batch of parameters.

    The query gives every row that it examines, with `subject`, `date`, `failed` and whatever a reader needs.
    A row whose `failed` is NULL has failed.
    """
    counts = f"""
        select
            subject, count(*), count(*) filter (failed), min(date) filter (failed),
            to_json(arg_min(struct_pack(*columns(* exclude (subject, failed))), date, {SAMPLES}) filter (failed))
        from (select * replace (failed is not false as failed) from ({query or SQL.text(name)})) group by subject
    """
    rows = [row for parameters in batches for row in connection.execute(counts, parameters).fetchall()]
    checks = []
    for subject, group in groupby(sorted(rows, key=itemgetter(0)), itemgetter(0)):
        _, examined, failed, firsts, samples = zip(*group, strict=True)
        first = min(filter(None, firsts), default=None)
        kept = sorted(
            (row for text in samples for row in json.loads(text or "[]")), key=lambda r: str(r["date"])
        )
        checks.append(Check(name, subject, sum(examined), sum(failed), first, tuple(kept[:SAMPLES])))
    return checks or nothing_examined(name)


def save_checks(connection: Connection, run_id: str, checks: Sequence[Check]) -> None:
    same = ("subject", "passed", "on_failure", "rows_examined", "rows_failed", "first_failure")
    rows = [
        {name: getattr(c, name) for name in same}
        | {"check_name": c.name, "samples": json.dumps(c.samples, default=str) if c.samples else None}
        for c in checks
    ]
    replace_rows(connection, "quality.checks", run_id, rows)


def stored_checks(connection: Connection, run_id: str) -> list[Check]:
    query = "select check_name, subject, rows_examined, rows_failed from quality.checks where run_id = ?"
    return [Check(*row) for row in connection.execute(query, [run_id]).fetchall()]
