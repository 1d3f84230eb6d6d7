"""The shape of a study's pages."""

from collections.abc import Sequence
from dataclasses import dataclass

from foldhouse.reports.exhibits import Section, Table


@dataclass(frozen=True)
class Outline:
    """A run of one ticker has one page. With several, `one_ticker` moves to pages of their own."""

    question: str
    comparison: Sequence[Table]
    one_ticker: Sequence[Section] = ()
    many_tickers: Sequence[Section] = ()
    whole_run: Sequence[Section] = ()
    # The query that lists the tickers, and the one that finds the run that `$other` stands for.
    tickers: str | None = None
    other_run: str | None = None
