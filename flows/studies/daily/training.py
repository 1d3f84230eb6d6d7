"""The second half of a daily run, with no lock held: from frozen rows to result tables on disk."""

import logging
from collections.abc import Collection, Iterator, Sequence
from itertools import compress
from math import ceil
from pathlib import Path

import numpy as np

from foldhouse.errors import InputError
from foldhouse.features import INPUT_OF
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.daily.registry import Recipe
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.series import Series, fold_plan, layouts, make_series
from foldhouse.ml.daily.walk_forward import train
from foldhouse.progress import tracked
from foldhouse.settings.daily import DailySettings
from foldhouse.threads import read_ahead
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.results.notes import AddNote, no_note
from foldhouse.wording import counted, some_of

log = logging.getLogger(__name__)

TICKERS_AT_ONCE = 32


def batches(
    rows: FrozenRows, settings: DailySettings, note: AddNote = no_note, size: int = 0
) -> Iterator[list[Series]]:
    """The series that are long enough, a few tickers at a time so that memory does not grow with the universe."""
    tickers, size = rows.tickers(), size or TICKERS_AT_ONCE
    for first in range(0, len(tickers), size):
        features, targets = rows.read(tickers[first : first + size])
        targets_of = dict(list(targets.groupby("ticker")))
        batch = []
        for ticker, days in features.groupby("ticker"):
            for horizon in settings.horizons:
                series = make_series(
                    str(ticker), days, targets_of.get(ticker, targets[:0]), horizon, settings.train_rows
                )
                if not (problem := _too_short(series, settings)):
                    batch.append(series)
                    _note_gaps(series, note, with_features=horizon == settings.horizons[0])
                else:
                    note("too_short", problem, str(ticker))
        if batch:
            yield batch


def _too_short(series: Series, settings: DailySettings) -> str | None:
    plan, rows = fold_plan(series, settings), series.panel.rows
    needed = plan.rows_needed(rows) + settings.first_scored_fold * plan.test_rows
    if len(rows) >= needed:
        return None
    targets = f"{series.panel.horizon}-day targets"
    if plan.first_tested(rows) > plan.train_rows:
        return (
            f"{series.ticker} has under {plan.shortest_test} {targets} from {settings.test_start} on. "
            "Pass an earlier --test-start."
        )
    return f"{series.ticker} is too short: {len(rows):,} {targets}, of {needed:,} needed."


def series_to_probe(rows: FrozenRows, settings: DailySettings) -> Series:
    """The first ticker at the longest horizon, where the purge matters most."""
    problems: list[str] = []
    batch = next(
        batches(rows, settings, lambda kind, message, _=None: problems.append(message), size=1), None
    )
    if batch is None:
        raise InputError(problems[0])
    return max(batch, key=lambda series: series.panel.horizon)


def train_to_folder(
    rows: FrozenRows,
    settings: DailySettings,
    recipes: Sequence[Recipe],
    fan_out: FanOut,
    folder: Path,
    note: AddNote = no_note,
    only: Collection[str] | None = None,
) -> None:
    """Write `<table>/<part>.parquet` for each table of `results`, or `only` for those named."""
    fits = reused = 0
    tickers = rows.tickers()
    log.info("Training on %s", some_of(tickers, 4))
    total = ceil(len(tickers) / TICKERS_AT_ONCE)
    for part, batch in enumerate(tracked(read_ahead(batches(rows, settings, note)), "Training", total)):
        work = {
            (series, offset): (layout, chosen)
            for series in batch
            for offset, layout, chosen in layouts(series, recipes, settings)
        }
        results = ResultTables(settings.first_scored_fold, only)
        for (series, offset), records in train(work, fan_out).items():
            results.add(series, offset, records)
            fits += sum(len(record.fitted) for record in records if record.recipe.kind != "baseline")
            reused += sum(record.reused for record in records)
            for record in records:
                if not offset and not any(len(fold.test) for fold in record.layout.folds):
                    note(
                        "model_left_out",
                        f"{record.recipe.name} needs three folds, and has no score.",
                        series.ticker,
                    )
        results.write(folder, part)
    log.info("Fitted %d folds, and reused %d from the cache", fits - reused, reused)


def _note_gaps(series: Series, note: AddNote, with_features: bool) -> None:
    ticker, panel = series.ticker, series.panel
    if holes := int(panel.rows[-1] - panel.rows[0] + 1 - len(panel.rows)):
        reason = "a doubtful move lies in between, or the ticker was out of the universe"
        note("no_target", f"No {panel.horizon}-day target on {counted(holes, 'day')}: {reason}.", ticker)
    if not with_features:
        return
    for source in dict.fromkeys(INPUT_OF.get(name) for name in series.left_out):
        names = ", ".join(name for name in series.left_out if INPUT_OF.get(name) == source)
        reason = f"too few days have {source or 'a value for it'}"
        note("feature_left_out", f"Left out {names}: {reason}.", ticker)
    is_missing = np.isnan(panel.x[panel.rows])
    is_late = np.atleast_1d(is_missing[: panel.fewest_values].all(axis=0))
    if late := list(compress(panel.features, is_late)):
        message = f"{', '.join(late)}: used only in the folds that have {panel.fewest_values:,} training rows of each."
        note("feature_starts_late", message, ticker)
    missing = (is_missing & ~(is_late & (np.cumsum(~is_missing, axis=0) == 0))).sum(axis=0)
    if filled := [
        f"{name} ({count:,})" for name, count in zip(panel.features, missing, strict=True) if count
    ]:
        note("values_filled", f"Missing values took their training mean: {', '.join(filled)}.", ticker)
