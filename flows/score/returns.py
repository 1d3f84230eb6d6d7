"""Returns, positions and signals, ticker by ticker, beside the daily study's baselines on the same days."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from foldhouse.expectations.suite import suites_of
from foldhouse.expectations.training import check_every_day_forecast
from foldhouse.flows.run.record import Run
from foldhouse.flows.score import matching
from foldhouse.flows.score.search import search_returns
from foldhouse.flows.studies.analysis import analyse
from foldhouse.flows.studies.returns import INPUTS
from foldhouse.ml.daily.registry import GROUPS, Recipe
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.series import Series
from foldhouse.ml.daily.walk_forward import train
from foldhouse.ml.outside.forecasts import FOLD_ROWS, as_calls, as_log_returns, lay_out, likely_kind
from foldhouse.ml.outside.timing import saw_outcome, shift_warning
from foldhouse.settings.score import Kind, ScoreSettings
from foldhouse.warehouse.build.daily import build_daily
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.results.evaluation.scoring import days_of, store_forecasts
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import Connection, Draft


def judge_returns(run: Run, draft: Draft, given: Given, settings: ScoreSettings) -> None:
    connection, is_search = draft.connection, settings.shown_as == "search"
    suites = suites_of(run.workspace, [*INPUTS, "results.folds", "results.predictions"])
    build_daily(
        draft,
        settings.horizons,
        read_user_features(run.workspace, connection),
        ["search_metrics"] * is_search,
    )
    given = matching.matched(run, connection, matching.apart_from(given, GROUPS["baselines"]), settings)
    every = matching.tested_series(run, given, settings)
    baselines = ResultTables()
    days = [_add_baselines(run, connection, series, settings, baselines) for series in every]
    for table, rows in baselines.tables().items():
        insert_rows(connection, f"results.{table}", run.run_id, rows)
    run.scope = {
        key: sorted({series.keys[key].tolist()[0] for series in every}) for key in ("ticker", "horizon")
    }
    # The built-in rules are for the baselines. The file's own rows were checked as they were read.
    built_in = run.check(draft, [suite for suite in suites if not suite.file])
    run.gate(built_in + check_every_day_forecast(connection, run.run_id, []))

    stored, checked = (
        search_returns(run, connection, every, settings) if is_search else (given.models, given.models)
    )
    parts = [_converted(run, series, own, checked, settings) for series, own in zip(every, days, strict=True)]
    forecasts = pd.concat(parts).sort_values(["ticker", "model", "horizon", "target_date"])
    forecasts = forecasts[forecasts.model.isin(stored) & matching.is_tested(forecasts, settings)]
    store_forecasts(connection, run.run_id, forecasts)
    run.gate(run.check(draft, [suite for suite in suites if suite.file]))
    matching.record(run, draft, forecasts, GROUPS["baselines"])
    run.save(draft, "finished")
    analyse(draft, run.run_id)


def _add_baselines(
    run: Run, connection: Connection, given: Given, settings: ScoreSettings, baselines: ResultTables
) -> Series:
    """Of one ticker and horizon. The days that they forecast are those that get stored."""
    keys = given.keys
    ticker, horizon, is_stored = keys.ticker[0], int(keys.horizon[0]), matching.is_tested(keys, settings)
    if settings.shown_as == "search":
        is_stored &= ~np.isnan(given.y_pred).any(axis=1)
    series, layout = lay_out(
        ticker, horizon, days_of(connection, ticker, horizon), keys.feature_date[is_stored]
    )
    names = GROUPS["baselines"]
    if len(layout.folds[0].train) < FOLD_ROWS:
        names = ["zero", "historical_mean"]
        message = (
            "Under a year of prices precedes the forecasts. The historical mean starts cold, which flatters every R2 "
            "(see that of zero), and the fitted baselines are left out. Load earlier prices."
        )
        run.note("cold_benchmark", message, ticker)
    recipes = [Recipe(name, seed=settings.seed) for name in names]
    baselines.add(series, 0, train({ticker: (layout, recipes)})[ticker])
    return series


def _converted(
    run: Run, given: Given, series: Series, models: Sequence[str], settings: ScoreSettings
) -> pd.DataFrame:
    """The forecasts of one ticker and horizon as log returns, with their timing checked."""
    converted = []
    for own in given.forecasting(models):
        model = own.model.iloc[0]
        if settings.kind is Kind.returns:
            own = as_log_returns(own, settings.units, series.panel, settings.file)
            if looks := likely_kind(own.y_pred):
                message = f"The forecasts of {model} are never below 0. If they are no returns, they look like {looks}."
                run.note("never_down", message, series.ticker)
        else:
            own = as_calls(own, settings.kind, settings.file)
        made = series.days.feature_date.searchsorted(own.feature_date)
        forecasts = (own.y_pred.to_numpy(), made, series.days, series.panel.horizon)
        if sign := saw_outcome(*forecasts):
            matching.mark_leaky(run, model, series.ticker, sign, settings.dated)
        elif warning := shift_warning(*forecasts):
            run.note(
                "looks_shifted", f"The forecasts of {model} look shifted by a day: {warning}.", series.ticker
            )
        converted.append(own)
    return pd.concat(converted)
