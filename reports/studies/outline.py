"""The shape of a study's pages."""

import pkgutil
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from foldhouse.reports.exhibits import Section, Table
from foldhouse.studies import STUDIES

# The runs that are of no study: their question, report and views, as in STUDIES.
OTHER_RUNS = {
    "score": ("Are these forecasts real?", "daily", ""),
    "score ranking": ("Do these signals rank stocks?", "ranking", "ranking_"),
    "score search": ("Is the best of these variants real?", "search", "search_"),
    "score volatility": ("Are these forecasts of volatility real?", "volatility", "volatility_"),
    "refresh": ("How do the forecasts fare on days that nobody had seen?", "refresh", ""),
}


@dataclass(frozen=True)
class Outline:
    """A run of one ticker has one page. With several, `one_ticker` moves to pages of their own."""

    comparison: Sequence[Table] = ()
    # These three come from STUDIES.
    question: str = "Is the data fit to use?"
    report: str = ""
    views: str = ""
    one_ticker: Sequence[Section] = ()
    many_tickers: Sequence[Section] = ()
    whole_run: Sequence[Section] = ()
    # The query that lists the tickers, and the one that finds the run that `$other` stands for.
    tickers: str | None = None
    other_run: str | None = None
    # The top of the page. `ask` words the question from a run's settings, where the study's own would be untrue.
    ask: Callable[[Mapping[str, Any]], str] | None = None
    # Queries whose rows are sentences: one that takes the headline's place, those under it, and reasons for doubt.
    headline: str | None = None
    findings: Sequence[str] = ()
    doubts: Sequence[str] = ()
    # What to do next.
    if_skill: str = "Confirm it on a holdout that no trial has seen, before you trade it."
    if_no_skill: str = (
        "Do not trade on it. Try another idea or more data, knowing that each is one more trial."
    )


def outline_of(kind: str) -> Outline:
    """`kind` is a `StoredRun.shown_as`."""
    known = OTHER_RUNS | {
        name: (entry.question, entry.report, entry.views) for name, entry in STUDIES.items()
    }
    if kind not in known:
        return Outline()
    question, report, views = known[kind]
    return replace(
        pkgutil.resolve_name(f"{__package__}.{report}:OUTLINE"), question=question, report=report, views=views
    )
