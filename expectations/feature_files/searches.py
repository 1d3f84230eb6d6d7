"""The order in which a file is cut: first where it is likely to leak, then at all kinds of days."""

from collections.abc import Collection, Iterable, Sequence
from itertools import zip_longest

import numpy as np

from foldhouse.errors import InputError
from foldhouse.expectations.feature_files.cuts import Cuts, Values
from foldhouse.expectations.feature_files.trial import Trial, spread_of
from foldhouse.warehouse.build.staged_panel import Mask

MOST_CALLS = 200
# What is held back from the search, to find how early each leak begins.
CALLS_TO_DATE = 24
# One day in 40 is left out at a time. A hole within 10 days is ahead of a row; one 11 to 19 days on is its control.
HOLE_EVERY, AHEAD, CONTROL = 40, 10, 19
CUTS_A_SUSPECT = 8


def cut_anywhere(trial: Trial, cuts: Cuts) -> None:
    """The few cuts that every file gets."""
    panel = trial.panel
    rare = [bar for column in trial.open_columns for bar in cuts.at_rare_values(trial.whole[column], 1)]
    trial.cut_at([*cuts.always(), *cuts.before_news(), *rare], trial.columns)
    # A value that needs a ticker with another closing time may have been taken from the same date.
    for group in cuts.closing_together():
        if trial.can_go_on and not group.all() and (group & panel.has_features).any():
            for column, moved in trial.changed_alone(
                panel.keeping(group), group & panel.has_features
            ).items():
                trial.cut_at(cuts.among(panel.mask_of(moved.bars), 2), [column])


def cut_everywhere(trial: Trial, cuts: Cuts, suspects: Collection[str]) -> None:
    if columns := [name for name in trial.open_columns if name in suspects]:
        telling = _in_turns(cuts.at_telling_values(trial.whole[name]) for name in columns)
        trial.cut_at(_in_turns([telling, cuts.at_events(), cuts.over_the_year()]), columns)


def search_function(trial: Trial, cuts: Cuts) -> None:
    """A function cannot be read as SQL can, so holes in its data show where it acts. It gets up to MOST_CALLS."""
    trial.most_runs = MOST_CALLS - CALLS_TO_DATE - HOLE_EVERY
    cut_anywhere(trial, cuts)
    for bar in cuts.late():
        trial.cut_every_ticker_at(bar)
    trial.most_runs += HOLE_EVERY
    scores = _foresight(trial)
    aimed = {name: cuts.at_highest(scores[name], CUTS_A_SUSPECT) for name in trial.open_columns}
    rare = {name: cuts.at_rare_values(trial.whole[name], 4) for name in trial.open_columns}
    for turn in range(CUTS_A_SUSPECT):
        for name in aimed:
            trial.cut_at([*aimed[name][turn : turn + 1], *rare[name][turn : turn + 1]], [name])
    cut_everywhere(trial, cuts, trial.columns)
    trial.most_runs = MOST_CALLS
    for name in list(trial.leaks):
        _find_first_day(trial, name, scores[name])


def _foresight(trial: Trial) -> dict[str, Values]:
    """How much more each value moves when one of the next days is left out than when an earlier one is.

    The holes before a row move an honest value too, but less the longer ago they were. So this only aims the cuts.
    """
    panel = trial.panel
    _, day = np.unique(panel.date, return_inverse=True)
    ahead, control = ({name: np.zeros(len(panel)) for name in trial.columns} for _ in range(2))
    sizes = {name: spread_of(values) or 1 for name, values in trial.whole.items()}
    for offset in range(HOLE_EVERY):
        distance = (offset - day) % HOLE_EVERY
        compared = panel.has_features & (distance > 0) & (distance <= CONTROL)
        try:
            changes = trial.changed(panel.keeping(distance > 0), compared, columns=trial.columns)
        except InputError:  # it may insist on every day
            continue
        for name, moved in changes.items():
            size = np.nan_to_num(np.abs(moved.values - trial.whole[name][moved.bars]) / sizes[name], nan=1)
            is_ahead = distance[moved.bars] <= AHEAD
            np.maximum.at(ahead[name], moved.bars[is_ahead], size[is_ahead] / distance[moved.bars[is_ahead]])
            np.maximum.at(control[name], moved.bars[~is_ahead], size[~is_ahead])
    return {name: ahead[name] / (control[name] + 0.01) for name in trial.columns}


def _find_first_day(trial: Trial, name: str, scores: Values) -> None:
    """Try the earliest days that the holes point to. A leak on every day from some day on is found by halving."""
    panel = trial.panel

    def earlier(among: Mask) -> Sequence[int]:
        first = panel.date[trial.leaks[name].bars].min()
        bars = np.flatnonzero(panel.has_features & (panel.date < first) & among)
        return list(bars[np.unique(panel.date[bars], return_index=True)[1]].tolist())

    for bar in earlier(scores > np.median(scores[trial.leaks[name].bars]) / 2)[:3]:
        if trial.cut_again_at(bar, name):
            break
    days = earlier(panel.has_features)
    middle = len(days) - 1
    while days and trial.runs < trial.most_runs:
        if trial.cut_again_at(days[middle], name):
            days = [bar for bar in days if panel.date[bar] < panel.date[trial.leaks[name].bars].min()]
        else:
            days = days[middle + 1 :]
        middle = len(days) // 2


def _in_turns(lists: Iterable[Sequence[int]]) -> list[int]:
    """The first of each, then the second, so that a search that is cut short has tried some of every kind."""
    return [bar for bars in zip_longest(*lists) for bar in bars if bar is not None]
