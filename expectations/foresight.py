"""Flag a column of a user's table that knows too much. No cut can find a known_at that is simply too early."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from scipy.special import stdtr

from foldhouse.expectations.check import SQL, Check
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.store import Connection, quote_text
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
    source: Connection, relation: str, name: str, sample: Sequence[str], note: AddNote
) -> list[Check]:
    """The run goes on, with the flag beside its verdict."""
    stored = source.sql(f"from {relation}")
    each = f", (select unnest([{', '.join(map(quote_text, sample))}]::varchar[]) as ticker)"
    table_rows = f"from {relation} {'' if 'ticker' in stored.columns else each}"
    query = f"with table_rows as ({table_rows}) from ({SQL.text('table_outcomes')})"
    rows = source.execute(query, {"most_rows": MOST_ROWS}).df()
    numbers = [
        column for column, kind in zip(stored.columns, stored.types, strict=True) if str(kind) == "DOUBLE"
    ]
    checks = []
    for column in numbers:
        if not (measured := list(_correlations(rows, column))):
            continue
        check, examined = f"{name}.{column}", int(rows[column].count())
        excess = [(abs(r) - BOUNDS[ahead], ahead, r) for ahead, r, p in measured if p < BEYOND_CHANCE]
        over, ahead, correlation = max(excess, default=(0, 0, 0))
        if over > 0:
            note("foresight", FLAG.format(check, counted(ahead, "day"), correlation, EARLY_TABLE))
        samples = ({"horizon": ahead, "correlation": correlation},) * (over > 0)
        checks.append(Check("foresight", check, examined, examined * len(samples), None, samples, "report"))
    return checks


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
