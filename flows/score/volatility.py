"""Forecasts of volatility, beside the historical mean, EWMA, GARCH and HAR on the same days."""

from dataclasses import replace

import numpy as np
import pandas as pd

from foldhouse.expectations.suite import suites_of
from foldhouse.flows.run.record import Run
from foldhouse.flows.score import matching
from foldhouse.flows.studies.returns import INPUTS
from foldhouse.flows.studies.volatility.study import RESULTS, judge_volatility
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.walk_forward import train
from foldhouse.ml.outside.forecasts import FOLD_ROWS, as_variances, lay_out
from foldhouse.ml.outside.timing import saw_volatility
from foldhouse.ml.volatility.recipes import BASELINES, Baseline
from foldhouse.ml.volatility.series import add_forecasts, variance_panel
from foldhouse.settings.score import ScoreSettings
from foldhouse.warehouse.build.daily import build_daily
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.results.evaluation.scoring import days_of
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import Connection, Draft


def judge_volatilities(run: Run, draft: Draft, given: Given, settings: ScoreSettings) -> None:
    connection = draft.connection
    suites = suites_of(run.workspace, [*INPUTS, *RESULTS])
    build_daily(draft, settings.horizons, read_user_features(run.workspace, connection))
    given = matching.matched(run, connection, matching.apart_from(given, BASELINES), settings, FOLD_ROWS)
    tables = ResultTables(only=["outcomes", "folds", "volatility_forecasts"])
    forecasts = pd.concat(
        _add_series(run, connection, series, settings, tables)
        for series in matching.tested_series(run, given, settings)
    )
    for table, rows in tables.tables().items():
        insert_rows(connection, f"results.{table}", run.run_id, rows)
    run.scope = {key: forecasts[key].unique() for key in ("ticker", "horizon")}
    run.gate(run.check(draft, suites))
    matching.record(run, draft, forecasts, BASELINES)
    run.save(draft, "finished")
    judge_volatility(draft, run.run_id)


def _add_series(
    run: Run, connection: Connection, given: Given, settings: ScoreSettings, tables: ResultTables
) -> pd.DataFrame:
    """Of one ticker and horizon, on the days that all its models forecast. Returns the file's own rows."""
    given = given.rows(matching.is_tested(given.keys, settings)).without_empty_models()
    given = given.rows(~np.isnan(given.y_pred).any(axis=1))
    ticker, horizon = given.keys.ticker[0], int(given.keys.horizon[0])
    days = days_of(connection, ticker, horizon)
    series, layout = lay_out(ticker, horizon, days, given.keys.feature_date)
    layout = replace(layout, panel=variance_panel(series.panel, days["variance"], days["range"], days["gap"]))
    records = train({ticker: (layout, [Baseline(name) for name in BASELINES])})[ticker]
    tables.add(series, 0, records)
    by_model = {record.recipe.name: record.y_pred for record in records}
    made, usual = days.feature_date.searchsorted(given.keys.feature_date), by_model["har"]
    own = [as_variances(rows, settings, usual[made]) for rows in given.forecasting(given.models)]
    for model, rows in zip(given.models, own, strict=True):
        by_model[model] = rows.y_pred.set_axis(made).reindex(days.index).to_numpy()
        if sign := saw_volatility(rows.y_pred.to_numpy(), made, days, horizon):
            matching.mark_leaky(run, model, ticker, sign, settings.dated)
    for model, forecast in by_model.items():
        add_forecasts(
            tables, series, layout, {"model": model, "seed": settings.seed, "fold_offset": 0}, forecast
        )
    return pd.concat(own)
