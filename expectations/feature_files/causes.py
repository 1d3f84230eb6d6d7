"""Why a column changed under a cut, and what to do about it, in words."""

from collections.abc import Sequence

import numpy as np

from foldhouse.expectations.feature_files.constructs import Construct
from foldhouse.expectations.feature_files.trial import Trial
from foldhouse.expectations.invariance import differs
from foldhouse.wording import some_of

CAUSES = {
    "lead": "`{}` reads a later row. Use `lag`, or date the value on the day that settles it.",
    "following": "The window of `{}` takes in following rows. End it at the current row.",
    "unordered": "The window of `{}` takes in later days. Give it `order by date`, ascending, and end it today.",
    "join": "The join to `{}` brings in later days. Join no row after the same date, or use a window ordered by date.",
    "subquery": "The subquery on `{}` reads later days. Keep it to rows whose known_at is at most the bar's as_of.",
    "redated": "`{}` is not the day of its own bar. Date a value on the last day that it uses.",
    "other": "`{}` chooses among rows of all days. Use a window ordered by date.",
}
UNKNOWN = "Fix or remove it."
IN_A_FUNCTION = "Look for shift(-n), center=True, bfill, or a mean, a rank or a fit over the whole history."
STOCKS_IN_A_FUNCTION = " A function gets those bars if its argument is called stock_bars."
EARLY_ROW = (
    "It reads a row of {} before its known_at. Use an asof join on as_of >= known_at, not a join on the date."
)
LATER_CLOSE = (
    "It uses the same date's bar of {}, which closes later. To compare stocks, read staging.stock_bars, and "
    "partition by as_of if they trade on several exchanges. To use such a series, asof join it on as_of >= known_at."
)
UNREPEATABLE = (
    "It changes from one run to the next on the same rows. Remove any random number, and break the ties in "
    "each sort."
)


def cause_of(trial: Trial, column: str, bar: int, acting: Sequence[Construct]) -> str:
    """`bar` changed under the column's cut, and `acting` are the constructs that may be behind it."""
    panel, found = trial.panel, trial.leaks[column]
    assert found.cut is not None
    whole = trial.whole[column]
    public, _ = panel.public_at(found.cut)
    instant, bars = panel.as_of[found.cut], found.bars
    if differs(found.values, trial.values(panel.keeping(public, instant), bars)[column]).any():
        return UNREPEATABLE
    late = ~public & (panel.date <= panel.date[bar])
    if (
        late.any()
        and not differs(whole[bars], trial.values(panel.keeping(public | late, instant), bars)[column]).any()
    ):
        tickers = some_of(sorted({panel.ticker_of(int(b)) for b in np.flatnonzero(late)}), 3)
        return LATER_CLOSE.format(tickers) + STOCKS_IN_A_FUNCTION * bool(trial.file.function)
    for table in set(panel.user_tables).intersection(trial.file.relations):
        uncut = panel.keeping(public, instant) | {table: panel.tables[table]}
        if not acting and not differs(whole[bars], trial.values(uncut, bars)[column]).any():
            return EARLY_ROW.format(table)
    if trial.file.function:
        return IN_A_FUNCTION
    return CAUSES[acting[0].kind].format(acting[0].name) if acting else UNKNOWN
