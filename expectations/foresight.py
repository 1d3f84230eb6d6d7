"""Flag a column of a user's table that knows too much. No cut can find a known_at that is simply too early."""

from collections.abc import Collection, Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr

from foldhouse.expectations.check import SQL, Check
from foldhouse.warehouse.build.user_features import UserFeatures
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.store import Connection, quote_text
from foldhouse.warehouse.user_tables import PREFIX
from foldhouse.wording import counted

# By the bars ahead: a rank correlation with the return that no public data is known to reach.
BOUNDS = {1: 0.15, 5: 0.2, 21: 0.3}
BEYOND_CHANCE = 1e-5
FEWEST_SPANS = 10
MOST_ROWS = 100_000
FLAG = "`{}` knows too much: its rank correlation with the return over the next {} is {:+.2f}. {}"
EARLY_TABLE = (
    "It was probably published later than its table says. "
    "Load it again with --replace, and a later known_at or a longer --lag."
)


def check_foresight(
    source: Connection,
    files: Sequence[UserFeatures],
    used: Collection[str],
    sample: Sequence[str],
    note: AddNote,
) -> Iterator[Check]:
    """Of the `used` columns, and of all those of a table that a file reads. The run goes on, with the flag."""
    for relation in sorted({name for file in files for name in file.relations if name.startswith(PREFIX)}):
        is_read = any(relation in file.relations and not file.is_table for file in files)
        stored = source.sql(f"from {relation}")
        names = {
            column: name
            for column, kind in zip(stored.columns, stored.types, strict=True)
            if str(kind) == "DOUBLE"
            and ((name := f"{relation.removeprefix(PREFIX)}.{column}") in used or is_read)
        }
        each = f", (select unnest([{', '.join(map(quote_text, sample))}]::varchar[]) as ticker)"
        table_rows = f"from {relation} {'' if 'ticker' in stored.columns else each}"
        query = f"with table_rows as ({table_rows}) from ({SQL.text('table_outcomes')})"
        rows = source.execute(query, {"most_rows": MOST_ROWS}).df() if names else None
        for column, name in names.items():
            yield from _judged(rows, column, name, note)


def _judged(rows: pd.DataFrame, column: str, name: str, note: AddNote) -> Iterator[Check]:
    """A column with too few rows to tell gets no check."""
    if measured := list(_correlations(rows, column)):
        excess = [(abs(r) - BOUNDS[ahead], ahead, r) for ahead, r, p in measured if p < BEYOND_CHANCE]
        over, ahead, correlation = max(excess, default=(0, 0, 0))
        if over > 0:
            note("foresight", FLAG.format(name, counted(ahead, "day"), correlation, EARLY_TABLE))
        examined, samples = (
            int(rows[column].count()),
            ({"horizon": ahead, "correlation": correlation},) * (over > 0),
        )
        yield Check("foresight", name, examined, examined * len(samples), None, samples, "report")


def _correlations(rows: pd.DataFrame, column: str) -> Iterator[tuple[int, float, float]]:
    """Spearman's, with its p-value. Rows that are close in time share their outcome, and count as one."""
    for ahead in BOUNDS:
        pairs = rows[[column, f"_ahead_{ahead}"]].dropna()
        x, y = (pairs.rank() - (len(pairs) + 1) / 2).to_numpy().T
        spans = rows.loc[pairs.index, "_first_close"].to_numpy("datetime64[D]").astype(int) // (3 * ahead)
        sums = pd.Series(x * y).groupby(spans).sum()
        if len(sums) >= FEWEST_SPANS and sums.std() > 0:
            t = sums.mean() / sums.sem()
            yield ahead, float(x @ y / np.sqrt(x @ x * (y @ y))), float(2 * stdtr(len(sums) - 1, -abs(t)))
