"""What every kind of scored file goes through: meeting the prices, the check of its timing, and its record."""

from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.errors import InputError
from foldhouse.flows.run.record import ModelRow, Run
from foldhouse.ml.core.cache import digest
from foldhouse.settings.score import Dated, ScoreSettings
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.results.evaluation.scoring import any_simulated, match_forecasts
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import Connection, Draft

NAMED_ROWS = 5
MOST_STORED = 100  # models whose every forecast is kept
REMEDIES = {
    Dated.target: "If each date is the day on which the forecast was made, pass --dated made.",
    Dated.made: "A row may use nothing from after its date's close: look for a shift the wrong way.",
}


def apart_from(given: Given, baselines: Collection[str]) -> Given:
    """A model of the file may have a baseline's name."""
    return replace(given, models=[f"{name} (file)" if name in baselines else name for name in given.models])


def matched(
    run: Run, connection: Connection, given: Given, settings: ScoreSettings, earlier_bars: int = 0
) -> Given:
    """The forecasts that have an outcome, with the columns of match_forecasts.sql among their keys."""
    keys = match_forecasts(connection, given.keys, settings, earlier_bars)
    return without_problems(run, replace(given, keys=keys), settings)


def without_problems(run: Run, given: Given, settings: ScoreSettings) -> Given:
    """Leave out each row whose key has a `problem`, and each empty forecast, and name some in a note."""
    keys, is_given, is_empty = given.keys, given.lines > 0, np.isnan(given.y_pred)
    lost = {"the forecast is empty": is_given & is_empty} | {
        problem: ~is_empty & (keys.problem == problem).to_numpy()[:, None]
        for problem in keys.problem.dropna().unique()
    }
    messages = []
    for problem, cells in sorted(lost.items()):
        if len(rows := np.flatnonzero(cells.any(axis=1))):
            first = keys.iloc[rows].assign(line=given.lines[rows, cells[rows].argmax(axis=1)])
            named = [
                f"line {row.line} ({row.ticker} {row.date:%Y-%m-%d})"
                for row in first.drop_duplicates("line").nsmallest(NAMED_ROWS, "line").itertuples()
            ]
            share = f"{cells.sum():,} of {is_given.sum():,} forecasts"
            more = " and more" if len(rows) > NAMED_ROWS else ""
            messages.append(f"{share} left out, where {problem}: {', '.join(named)}{more}.")
            run.note("unmatched_rows", messages[-1])
    if not (is_kept := keys.problem.isna().to_numpy() & ~is_empty.all(axis=1)).any():
        raise InputError(
            f"{settings.file}: {' '.join(messages)} Load the prices first, or check the tickers and dates."
        )
    return given.rows(is_kept).without_empty_models()


def each_series(given: Given) -> Iterator[Given]:
    """One for each ticker and horizon."""
    return (given.rows(rows) for rows in given.keys.groupby(["ticker", "horizon"]).indices.values())


def is_tested(rows: pd.DataFrame, settings: ScoreSettings) -> pd.Series:
    return rows.feature_date >= pd.Timestamp(settings.test_start or pd.Timestamp.min)


def tested_series(run: Run, given: Given, settings: ScoreSettings) -> list[Given]:
    """Each series that has a day to test, with its earlier days too, since a signal is set against its past."""
    every = [series for series in each_series(given) if is_tested(series.keys, settings).any()]
    if not every:
        raise InputError(
            f"{settings.file}: the last forecast with an outcome was made on {given.keys.feature_date.max():%Y-%m-%d}. "
            "Pass an earlier --test-start."
        )
    for series in every:
        ticker, is_made = series.keys.ticker[0], ~np.isnan(series.y_pred[is_tested(series.keys, settings)])
        # The variants of a search are averaged over the same tickers.
        shared = (is_made if settings.shown_as == "search" else is_made[:, is_made.any(axis=0)]).all(axis=1)
        if not shared.any():
            raise InputError(
                f"{settings.file}: no day of {ticker} is forecast by every model. Score them in separate files."
            )
        if not shared.all():
            message = f"Models are compared on the {shared.sum():,} of {len(shared):,} days that all of them forecast."
            run.note("common_window", message, ticker)
    return every


def mark_leaky(run: Run, model: str, ticker: str | None, sign: str, dated: Dated) -> None:
    """One model that saw its outcome makes the whole file leaky."""
    if not run.record.leaky:
        run.note(
            "leaky", f"{model} saw its outcome{f' on {ticker}' if ticker else ''}: {sign}. {REMEDIES[dated]}"
        )
    run.record.leaky = True
    run.note("saw_outcome", f"The forecasts of {model} saw their outcome.", ticker)


def record(run: Run, draft: Draft, forecasts: pd.DataFrame, baselines: Collection[str]) -> None:
    def fingerprint(rows: pd.DataFrame, value: str) -> str:
        return digest(
            pd.util.hash_pandas_object(rows[["ticker", "target_date", value]], index=False).to_numpy()
        )

    # The same numbers are the same try, under whatever name.
    models = [
        ModelRow(model, False, fingerprint(rows, "y_pred")) for model, rows in forecasts.groupby("model")
    ]
    run.save_models(draft, [*(ModelRow(name, True, name) for name in baselines), *models])
    run.record.data_fingerprint = fingerprint(forecasts, "y")[:16]
    run.record.simulated = any_simulated(draft.connection, forecasts.ticker.unique().tolist())
    run.record.survivor_biased = True
    run.note("survivors", "Nothing says how the file's tickers were chosen, so they may be survivors.")


def store_frame(run: Run, connection: Connection, table: str, rows: pd.DataFrame) -> None:
    insert_rows(connection, f"results.{table}", run.run_id, pa.Table.from_pandas(rows, preserve_index=False))
