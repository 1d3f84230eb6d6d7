"""The leakage checks on a ranking run's features and labels."""

from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import date, datetime
from typing import Self

import pyarrow as pa
import pyarrow.compute as pc

from foldhouse.expectations.check import SQL, Check, nothing_examined
from foldhouse.expectations.daily_features import KEYS, REBUILDS_AT_ONCE
from foldhouse.expectations.invariance import Comparison
from foldhouse.warehouse.build.daily import LATER_ADJUSTMENT
from foldhouse.warehouse.build.ranking import without
from foldhouse.warehouse.build.rebuild import Rebuilder
from foldhouse.warehouse.store import Connection

# The best published rankings reach about 0.1.
RANK_IC_BOUND = 0.4
FEWEST_OUTCOMES = 200


@dataclass(frozen=True)
class Cuts:
    """Where the rows are rebuilt, and for which stocks."""

    instants: list[datetime]  # an early decision, and the last that has a future
    tickers: list[str]
    later_members: list[str]  # among those; they join after the first instant
    split_at: datetime  # among the instants

    @classmethod
    def of(cls, connection: Connection, seed: int) -> Self:
        query = "select feature_date, min(known_at) from staging.ranked_stocks group by all order by all"
        decisions = connection.sql(query).fetchall()
        early, late = decisions[len(decisions) * 2 // 5], decisions[-2:][0]
        drawn = SQL.run(connection, "ranking_sample", cut=early[0], seed=seed).fetchall()
        later = [ticker for ticker, joins_later in drawn if joins_later]
        return cls(sorted({early[1], late[1]}), [ticker for ticker, _ in drawn], later, early[1])

    def before_filings(self, connection: Connection, seed: int) -> Self:
        """With a decision between periods' ends and their filings, where a figure that is used early shows."""
        for instant, tickers in SQL.run(connection, "awaited_filings", seed=seed).fetchall():
            instants = list(dict.fromkeys([*self.instants, instant]))
            return replace(self, instants=instants, tickers=[*self.tickers, *tickers], split_at=instant)
        return self


def check_rebuilds(rebuilder: Rebuilder, cuts: Cuts, own_columns: Sequence[str]) -> list[Check]:
    """Later data, later members and a later split change no row. The user's columns get their own splits."""
    early = cuts.instants[0]
    with ThreadPoolExecutor(REBUILDS_AT_ONCE) as pool:
        cut = {instant: pool.submit(rebuilder.tables, instant) for instant in [None, *cuts.instants]}
        adjusted = pool.submit(rebuilder.tables, cuts.split_at, LATER_ADJUSTMENT)
        narrowed = (
            pool.submit(rebuilder.tables, early, without(cuts.later_members)) if cuts.later_members else None
        )
    labels, features = Comparison("label_truncation", KEYS), Comparison("truncation", KEYS)
    members, splits = Comparison("future_members", KEYS), Comparison("later_split", KEYS)
    for instant in cuts.instants:
        whole, rebuilt = (_complete(cut[at].result(), instant) for at in (None, instant))
        for number, pair in enumerate(zip(whole, rebuilt, strict=True)):
            (features if number else labels).add(*pair, f"data cut at {instant:%Y-%m-%d %H:%M} UTC")
    for before, after in zip(cut[cuts.split_at].result()[1:], adjusted.result()[1:], strict=True):
        own = [name for name in before.column_names if name in own_columns]
        splits.add(before.drop_columns(own), after, "a later split and dividend")
    if narrowed:
        for pair in zip(cut[early].result()[1:], narrowed.result()[1:], strict=True):
            members.add(*pair, "only the stocks that had been members by then")
    optional = [check for check in (*labels.checks(), *members.checks()) if check.rows_examined]
    return [*features.checks(), *splits.checks(), *optional]


def _complete(tables: Sequence[pa.Table], instant: datetime) -> list[pa.Table]:
    return [table.filter(pc.field("known_at") <= instant) for table in tables]


def check_rank_correlations(
    correlations: Mapping[str, float], outcomes: int, first: date, files: Mapping[str, str]
) -> list[Check]:
    """No feature all but gives away the order of the outcomes."""
    if outcomes < FEWEST_OUTCOMES:
        return nothing_examined("rank_correlation")
    return [
        Check(
            "rank_correlation",
            name,
            outcomes,
            outcomes,
            first,
            ({"correlation": value},),
            file=files.get(name),
        )
        if abs(value) > RANK_IC_BOUND
        else Check("rank_correlation", name, outcomes)
        for name, value in correlations.items()
    ]
