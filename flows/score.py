"""Judge forecasts made elsewhere."""

import pandas as pd

from foldhouse.errors import InputError
from foldhouse.expectations.suite import suites_of
from foldhouse.expectations.training import check_every_day_forecast
from foldhouse.flows.run.record import ModelRow, Run, carry_out
from foldhouse.flows.run.tracking import flow
from foldhouse.flows.studies.analysis import analyse
from foldhouse.flows.studies.returns import INPUTS
from foldhouse.ml.core.cache import digest
from foldhouse.ml.daily.registry import GROUPS, Recipe
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.series import Series
from foldhouse.ml.daily.walk_forward import train
from foldhouse.ml.outside_forecasts import FOLD_ROWS, as_calls, as_log_returns, lay_out, likely_kind
from foldhouse.ml.outside_timing import saw_outcome, shift_warning
from foldhouse.settings.score import Dated, Kind, ScoreSettings
from foldhouse.warehouse.build.daily import build_daily
from foldhouse.warehouse.build.user_features import read_user_features
from foldhouse.warehouse.results.evaluation.scoring import (
    any_simulated,
    days_of,
    match_forecasts,
    store_forecasts,
)
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import Connection, Draft, writing
from foldhouse.workspace import Workspace

NAMED_ROWS = 5
UNCHECKED = (
    "Foldhouse cannot check how these forecasts were made: that they used only what was known before their period "
    "began, or how many others were tried first. Nothing says how their tickers were chosen, so they may be survivors."
)
REMEDIES = {
    Dated.target: "If each date is the day on which the forecast was made, pass --dated made.",
    Dated.made: "A row may use nothing from after its date's close: look for a shift the wrong way.",
}


@flow("score")
def score(workspace: Workspace, given: pd.DataFrame, settings: ScoreSettings) -> str:
    """Store the rows of `read_forecasts` as a run, with the baselines on the same days. Returns its id."""
    given = given.assign(
        model=given.model.mask(given.model.isin(GROUPS["baselines"]), given.model + " (file)")
    )
    return carry_out(Run.new(workspace, "score", settings), [match_and_store], given, settings).run_id


def match_and_store(run: Run, given: pd.DataFrame, settings: ScoreSettings) -> Run:
    suites = suites_of(run.workspace, [*INPUTS, "results.folds", "results.predictions"])
    with writing(run.workspace) as draft:
        connection = draft.connection
        build_daily(draft, settings.horizons, read_user_features(run.workspace, draft.connection))
        run.note("not_checked", UNCHECKED)
        matched = _without_unmatched(run, match_forecasts(connection, given, settings), settings.file)
        baselines = ResultTables()
        forecasts = pd.concat(
            _one_series(run, connection, rows, settings, baselines)
            for _, rows in matched.groupby(["ticker", "horizon"])
        ).sort_values(["ticker", "model", "horizon", "target_date"])
        for table, rows in baselines.tables().items():
            insert_rows(connection, f"results.{table}", run.run_id, rows)
        run.scope = {key: forecasts[key].unique() for key in ("ticker", "horizon")}
        # The built-in rules are for the baselines. The file's own rows were checked as they were read.
        built_in = run.check(draft, [suite for suite in suites if not suite.file])
        run.gate(built_in + check_every_day_forecast(connection, run.run_id, []))
        store_forecasts(connection, run.run_id, forecasts)
        run.gate(run.check(draft, [suite for suite in suites if suite.file]))
        _record(run, draft, forecasts)
        run.save(draft, "finished")
        analyse(draft, run.run_id)
    return run


def _without_unmatched(run: Run, rows: pd.DataFrame, file: str) -> pd.DataFrame:
    messages = []
    for problem, lost in rows.groupby("problem"):
        named = [f"line {r.line} ({r.ticker} {r.date:%Y-%m-%d})" for r in lost[:NAMED_ROWS].itertuples()]
        more = f" and {len(lost) - NAMED_ROWS:,} more" if len(lost) > NAMED_ROWS else ""
        messages.append(
            f"{len(lost):,} of {len(rows):,} rows left out, where {problem}: {', '.join(named)}{more}."
        )
        run.note("unmatched_rows", messages[-1])
    if rows.problem.notna().all():
        raise InputError(
            f"{file}: {' '.join(messages)} Load the prices first, or check the tickers and dates."
        )
    return rows[rows.problem.isna()]


def _one_series(
    run: Run, connection: Connection, rows: pd.DataFrame, settings: ScoreSettings, baselines: ResultTables
) -> pd.DataFrame:
    """Add the baselines of one ticker and horizon, and return its forecasts as log returns."""
    ticker, horizon = rows.ticker.iloc[0], int(rows.horizon.iloc[0])
    _note_common_days(run, rows, settings.file)
    series, layout = lay_out(ticker, horizon, days_of(connection, ticker, horizon), rows.feature_date)
    converted = []
    for model, own in rows.sort_values("feature_date").groupby("model"):
        if settings.kind is Kind.returns:
            converted.append(as_log_returns(own, settings.units, series.panel, settings.file))
            if looks := likely_kind(converted[-1].y_pred):
                message = f"The forecasts of {model} are never below 0. If they are no returns, they look like {looks}."
                run.note("never_down", message, ticker)
        else:
            converted.append(as_calls(own, settings.kind, settings.file))
        _check_timing(run, converted[-1], series, settings.dated)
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
    return pd.concat(converted)


def _check_timing(run: Run, rows: pd.DataFrame, series: Series, dated: Dated) -> None:
    """Of one model's forecasts. One that saw its outcome makes the whole file leaky."""
    model, made = rows.model.iloc[0], series.days.feature_date.searchsorted(rows.feature_date)
    forecasts = (rows.y_pred.to_numpy(), made, series.days, series.panel.horizon)
    if sign := saw_outcome(*forecasts):
        if not run.record.leaky:
            run.note("leaky", f"{model} saw its outcome on {series.ticker}: {sign}. {REMEDIES[dated]}")
        run.record.leaky = True
        run.note("saw_outcome", f"The forecasts of {model} saw their outcome.", series.ticker)
    elif warning := shift_warning(*forecasts):
        run.note(
            "looks_shifted", f"The forecasts of {model} look shifted by a day: {warning}.", series.ticker
        )


def _note_common_days(run: Run, rows: pd.DataFrame, file: str) -> None:
    ticker, shared = rows.ticker.iloc[0], rows.groupby("target_date").size() == rows.model.nunique()
    if not shared.any():
        raise InputError(
            f"{file}: no day of {ticker} is forecast by every model. Score them in separate files."
        )
    if not shared.all():
        message = (
            f"Models are compared on the {shared.sum():,} of {len(shared):,} days that all of them forecast."
        )
        run.note("common_window", message, ticker)


def _record(run: Run, draft: Draft, forecasts: pd.DataFrame) -> None:
    def fingerprint(rows: pd.DataFrame, value: str) -> str:
        return digest(
            pd.util.hash_pandas_object(rows[["ticker", "target_date", value]], index=False).to_numpy()
        )

    # The same numbers are the same try, under whatever name.
    tries = {model: fingerprint(rows, "y_pred") for model, rows in forecasts.groupby("model")}
    baselines = [ModelRow(name, True, name) for name in GROUPS["baselines"]]
    run.save_models(draft, [*baselines, *(ModelRow(name, False, tries[name]) for name in tries)])
    run.record.data_fingerprint = fingerprint(forecasts, "y")[:16]
    run.record.simulated = any_simulated(draft.connection, forecasts.ticker.unique().tolist())
    run.record.survivor_biased = True
