"""Truncation, and a later split, for each column of a feature file."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, Self

import numpy as np

from foldhouse.errors import InputError
from foldhouse.expectations.check import SAMPLES, Check
from foldhouse.expectations.feature_files.blinding import Blinder
from foldhouse.expectations.feature_files.causes import cause_of
from foldhouse.expectations.feature_files.constructs import Construct, constructs_of
from foldhouse.expectations.feature_files.cuts import Cuts
from foldhouse.expectations.feature_files.parse_tree import parse
from foldhouse.expectations.feature_files.searches import cut_anywhere, cut_everywhere, search_function
from foldhouse.expectations.feature_files.trial import Moved, Trial
from foldhouse.features import MARKET_SERIES
from foldhouse.warehouse.build.sandbox import READABLE, Sandbox
from foldhouse.warehouse.build.staged_panel import Bars, StagedPanel
from foldhouse.warehouse.build.user_features import UserFeatures
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.store import Connection, spill_folder
from foldhouse.warehouse.user_tables import PREFIX

CUTS_A_CONSTRUCT = CALLS_ON_THE_UNIVERSE = 6
# Each split, with the share of a column's spread by which it may move a value: a guard such as `+ 1e-9` does.
# The large ones take prices across any threshold. Powers of two change no digit, so ties stay ties.
SLIGHT = 0.01
SPLITS = ((8.0, SLIGHT), (1024.0, 0.5), (1 / 1024, 0.5))
DIVIDEND = 0.5
BY_DIVIDEND = (
    "No later split moves {} ({}), but the adjusted close in it is lower by later dividends. "
    "dollar_volume in staging.traded_bars is free of both."
)

Footprints = list[tuple[Construct, dict[str, Bars]]]


@dataclass(frozen=True)
class Panels:
    sample: StagedPanel
    universe: Callable[[], StagedPanel]  # read only for a query that could look ahead

    @classmethod
    def of(cls, source: Connection, relations: Sequence[str], sample: Sequence[str]) -> Self:
        some = StagedPanel.read(source, relations, sample)
        [(bars,)] = source.sql("select count(*) from staging.daily_bars").fetchall()
        return cls(
            some,
            cache(
                lambda: (
                    some if len(some) == bars else StagedPanel.read(source, relations, sample, with_all=True)
                )
            ),
        )


def check_files(
    source: Connection, files: Sequence[UserFeatures], sample: Sequence[str], seed: int, note: AddNote
) -> list[Check]:
    """`source` holds the run's staged rows, and the tickers of `sample` stand for its universe."""
    if not files:
        return []
    panels = Panels.of(source, [name for file in files for name in file.relations], sample)
    checks = []
    with Sandbox(spill_folder(source)) as sandbox:
        for file in files:
            trial = Trial(sandbox, file, panels.sample)
            checks += check_truncation(trial, panels, seed)
            by_split, by_dividend = check_later_splits(trial, seed)
            checks += by_split
            if by_dividend:
                note("later_dividends", BY_DIVIDEND.format(", ".join(by_dividend), file.file))
    return checks


def check_built_in(
    source: Connection, warehouse: Connection, sample: Sequence[str], seed: int
) -> list[Check]:
    """The built-in features get aimed cuts too, if an edit gives their SQL a construct that could look ahead."""
    query = "select compiled_sql, depends_on from meta.models where relation = 'features.daily'"
    [(sql, inputs)] = warehouse.sql(query).fetchall()
    with Sandbox(spill_folder(source)) as sandbox:
        if not READABLE.keys() >= set(inputs) or not constructs_of(parse(sandbox.connection, sql)):
            return []
        panels = Panels.of(source, inputs, sample)
        return check_truncation(
            Trial(sandbox, UserFeatures("features.daily", sql), panels.sample), panels, seed
        )


def check_truncation(on_sample: Trial, panels: Panels, seed: int) -> list[Check]:
    """A query with no construct that could look ahead gets a few cuts. Any other gets many, aimed and spread."""
    sandbox, file = on_sample.sandbox, on_sample.file
    tree = {} if file.function else parse(sandbox.connection, file.text)
    constructs = constructs_of(tree) if tree else []
    trials, footprints = [on_sample], []
    # A table may have no row for the tickers of the sample.
    if (
        constructs
        or file.function
        or (any(name.startswith(PREFIX) for name in file.relations) and not file.is_table)
    ):
        universe = panels.universe()
        trial = on_sample if universe is panels.sample else Trial(sandbox, file, universe)
        if file.function:
            trial.most_runs = CALLS_ON_THE_UNIVERSE
        footprints = _footprints(trial, Blinder(sandbox.connection, tree), constructs)
        _aim(trial, Cuts(universe, seed), footprints)
        trials = [trial] if trial is on_sample else [trial, on_sample]
    # A column that has failed needs no more cuts.
    on_sample.settled |= trials[0].leaks.keys()
    if panels.sample.has_features.any():
        cuts = Cuts(panels.sample, seed)
        if file.function:
            search_function(on_sample, cuts)
        else:
            cut_anywhere(on_sample, cuts)
            cut_everywhere(on_sample, cuts, {name for _, acts in footprints for name in acts})
    examined = sum(trial.examined for trial in trials)
    checks = []
    for column in on_sample.columns:
        trial = next((trial for trial in trials if column in trial.leaks), on_sample)
        found, cause = trial.leaks.get(column), None
        if found:
            acting = _acting(footprints, column, found if trial is trials[0] else None)
            cause = cause_of(trial, column, found.bars[_earliest(trial, found)[0]], acting)
        checks.append(_check("truncation", trial, column, examined, found, cause))
    return checks


def _footprints(trial: Trial, blinder: Blinder, constructs: Sequence[Construct]) -> Footprints:
    """The bars at which each construct acts on each column. One that cannot be blinded may act anywhere."""
    panel, found = trial.panel, []
    for construct in constructs:
        acts = dict.fromkeys(trial.columns, np.empty(0, np.intp))
        for sql in blinder.rewrites(construct):
            try:
                acts = {
                    name: moved.bars
                    for name, moved in trial.changed(panel.tables, panel.has_features, sql).items()
                }
                break
            except InputError:
                continue
        found.append((construct, acts))
    return found


def _aim(trial: Trial, cuts: Cuts, footprints: Footprints) -> None:
    for column in trial.columns:
        acted = [acts[column] for _, acts in footprints if column in acts]
        for bars in acted:
            if column not in trial.leaks:
                aimed = cuts.among(trial.panel.mask_of(bars), CUTS_A_CONSTRUCT)
                trial.cut_at(aimed[:1], [column])
                trial.cut_at(aimed[1:], [column])
        if acted and column not in trial.leaks:
            trial.cut_at(cuts.at_rare_values(trial.whole[column], 4), [column])
    for bar in cuts.late():
        trial.cut_every_ticker_at(bar)
    trial.cut_at(cuts.before_news(), trial.columns)
    if trial.file.function:
        rare = [bar for column in trial.open_columns for bar in cuts.at_rare_values(trial.whole[column], 2)]
        trial.cut_at(rare, trial.columns)


def _acting(footprints: Footprints, column: str, found: Moved | None) -> list[Construct]:
    """The constructs that act on the column: first those that act on the bars that moved, and on the fewest others."""
    ranked = [
        (not np.isin(found.bars, acts[column]).any() if found else False, len(acts[column]), place)
        for place, (_, acts) in enumerate(footprints)
        if column in acts
    ]
    return [footprints[place][0] for *_, place in sorted(ranked)]


def check_later_splits(trial: Trial, seed: int) -> tuple[list[Check], list[str]]:
    """Also gives the columns that only a later dividend moves, as it does the adjusted close times the volume."""
    panel = trial.panel
    is_stock = ~np.isin(panel.tickers.to_pylist(), MARKET_SERIES)
    # Half of the stocks split and half do the reverse.
    signs = np.zeros(len(is_stock))
    signs[is_stock] = np.random.default_rng(seed).permutation(np.resize([1, -1], is_stock.sum()))
    moved: dict[str, Moved] = {}
    for split, slack in SPLITS:
        ratio = split**signs
        moved = (
            trial.changed_beyond_rounding(panel.adjusted(1 / ratio, ratio), panel.has_features, slack) | moved
        )
    after_dividend = panel.adjusted(np.where(signs > 0, DIVIDEND, 1), np.ones(len(signs)))
    by_dividend = trial.changed_beyond_rounding(after_dividend, panel.has_features, SLIGHT)
    examined = len(SPLITS) * int(panel.has_features.sum())
    checks = [_check("later_split", trial, name, examined, moved.get(name)) for name in trial.open_columns]
    return checks, [name for name in by_dividend if name not in moved]


def _earliest(trial: Trial, found: Moved) -> Bars:
    return np.argsort(trial.panel.date[found.bars], kind="stable")[:SAMPLES]


def _check(
    name: str, trial: Trial, column: str, examined: int, found: Moved | None, cause: str | None = None
) -> Check:
    if not found:
        return Check(name, column, examined, file=trial.file.file)
    panel, samples = trial.panel, list[dict[str, Any]]()
    how = (
        "a later split"
        if found.cut is None
        else f"data cut at {panel.as_of[found.cut].item():%Y-%m-%d %H:%M} UTC"
    )
    for place in _earliest(trial, found):
        bar = found.bars[place]
        values = {"in the run": trial.whole[column][bar], "rebuilt": found.values[place]}
        samples.append(
            {"ticker": panel.ticker_of(bar), "feature_date": panel.date[bar].item()}
            | {key: None if np.isnan(value) else float(value) for key, value in values.items()}
            | {"rebuilt from": how}
        )
    first = samples[0]["feature_date"]
    return Check(
        name, column, examined, len(found.bars), first, tuple(samples), file=trial.file.file, cause=cause
    )
