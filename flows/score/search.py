"""Many variants in one file: find the best, and store what it takes to judge it as the best of so many."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldhouse.flows.run.record import Run
from foldhouse.flows.score.matching import MOST_STORED, store_frame
from foldhouse.ml.core.cache import digest
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.outside.forecasts import calls_of
from foldhouse.ml.outside.search import search, timing_gains
from foldhouse.settings.score import ScoreSettings
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.results.evaluation.scoring import steps_of
from foldhouse.warehouse.store import Connection

FEWEST_VARIANTS = 10
# The check of timing is slow, so it sees this many variants, from the best to the worst.
CHECKED = 10


def search_returns(
    run: Run, connection: Connection, every: Sequence[Given], settings: ScoreSettings
) -> tuple[list[str], list[str]]:
    """`keep_search` of what each variant gains by timing its tickers. The baselines must be stored."""
    models, gains = every[0].models, _gains(steps_of(connection, run.run_id), every, settings)
    stored, checked = keep_search(run, connection, models, gains, len(every))
    trials = [
        {"ticker": series.keys.ticker[0], "horizon": series.keys.horizon[0], "model": model}
        | {"seed": settings.seed, "fold_offset": 0, "configuration": digest(values)}
        for series in every
        for model, values in zip(models, series.y_pred.T, strict=True)
        if model not in stored
    ]
    if trials:
        store_frame(run, connection, "trials", pd.DataFrame(trials))
    return stored, checked


def keep_search(
    run: Run, connection: Connection, models: list[str], gains: FloatArray, series: int
) -> tuple[list[str], list[str]]:
    """`gains` is days x variants. Returns the variants whose forecasts to store, and those to check."""
    found = search(gains, run.record.settings.seed)
    best, is_whole = models[found.best], len(models) <= MOST_STORED
    sizes = {
        "variants": len(models),
        "series": series,
        "unstored": 0 if is_whole else series * (len(models) - 1),
    }
    answer = {"model": best, "spa_p": found.spa_p, "overfitting": found.overfitting} | sizes
    store_frame(run, connection, "searches", pd.DataFrame([answer]))
    variants = {"model": models, "mean_gain": gains.mean(axis=0), "sharpe_a_period": found.ratios}
    store_frame(run, connection, "variants", pd.DataFrame(variants))
    if is_whole:
        return models, models
    order = np.argsort(-found.ratios)[: max(1, np.isfinite(found.ratios).sum())]
    spread = order[np.linspace(0, len(order) - 1, CHECKED).astype(int)]
    return [best], list(dict.fromkeys([best, *(models[at] for at in spread)]))


def _gains(steps: pd.DataFrame, every: Sequence[Given], settings: ScoreSettings) -> FloatArray:
    """Days x variants, with the same share of the account in each ticker and horizon."""
    days = np.unique(steps.step_end)
    gains, steps_by_series = np.zeros((len(days), len(every[0].models))), steps.groupby(["ticker", "horizon"])
    for series in every:
        own = steps_by_series.get_group((series.keys.ticker[0], series.keys.horizon[0]))
        calls = calls_of(series.y_pred, series.keys, settings)[series.keys.target_date.isin(own.target_date)]
        earned = timing_gains(calls, own.running.to_numpy(), own.y_late.to_numpy(), settings.cost_bps)
        gains[days.searchsorted(own.step_end)] += earned / len(every)
    return gains
