"""How often `--try` finds a planted column, and how often it is fooled by a useless one. All data is simulated.

python -m benchmarks.accuracy.added_value {daily,ranking} [--useless 400] [--planted 40] [--model ridge] [--horizon 1]

One real run gives the rows and the forecasts without the column. Each trial then fits the model with one more column,
on the same folds, and is judged by the same SQL as a run. Only the gate and the reports are left out.
"""

import argparse
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.common.markets import PRICES, land, random_bars
from foldhouse.flows.studies import run_afresh
from foldhouse.flows.studies.daily.study import Daily
from foldhouse.flows.studies.ranking import demo, evaluation, tables
from foldhouse.flows.studies.ranking.rows import RankedRows
from foldhouse.flows.studies.ranking.study import Ranking
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.daily.result_tables import ResultTables
from foldhouse.ml.daily.series import layouts, make_series
from foldhouse.ml.daily.walk_forward import train
from foldhouse.ml.ranking.panel import yearly_folds
from foldhouse.ml.ranking.ranks import centred_ranks
from foldhouse.ml.ranking.simulation import StockMarket
from foldhouse.ml.ranking.walk import walk
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.results.added_value import record_added_value
from foldhouse.warehouse.results.runs import insert_parts, stored_run, write_part
from foldhouse.warehouse.store import Connection, connect, writing
from foldhouse.workspace import Workspace

# Each column from white noise and a built-in feature, both as days x stocks.
USELESS = {
    "noise": lambda noise, known: noise,
    "slow noise": lambda noise, known: lfilter([1], [1, -0.98], noise, axis=0),
    "a random walk": lambda noise, known: noise.cumsum(axis=0),
    "a rare flag": lambda noise, known: (noise > 2).astype(float),
    "a blurred copy of a feature": lambda noise, known: known / np.nanstd(known) + noise,
}
# The correlation of a planted column with the outcome.
PLANTED = 0.08

# Given a column's kind, the trial's number and a folder, it writes the results of the run with that column.
Fit = Callable[[str, int, Path], None]


def column(kind: str, number: int, known: np.ndarray, outcome: np.ndarray) -> np.ndarray:
    noise = np.random.default_rng(number).standard_normal(known.shape)
    if kind in USELESS:
        return USELESS[kind](noise, known)
    return PLANTED * np.nan_to_num(outcome / np.nanstd(outcome)) + np.sqrt(1 - PLANTED**2) * noise


def daily(
    workspace: Workspace, model: str, horizon: int, tickers: int = 100, days: int = 3600
) -> tuple[str, Fit]:
    """A trial has one ticker. Every other ticker's returns follow the last one, so the model has skill already."""
    bars = random_bars([f"S{number:03}" for number in range(tickers)], days)
    returns = np.diff(np.log(bars["close"].to_numpy().reshape(tickers, days)), axis=1, prepend=np.log(100))
    returns[::2] = 0
    bars[list(PRICES)] *= np.exp(lfilter([0, 0.1], [1, -1], returns, axis=1)).reshape(-1, 1)
    land(workspace, bars)
    settings = DailySettings(models=[model], horizons=[horizon], jobs=1)
    run_id = run_afresh(workspace, settings)
    rows, recipes = _rows_of(workspace, run_id), Daily(settings).recipes
    names = rows.tickers()

    def fit(kind: str, number: int, folder: Path) -> None:
        features, targets = rows.read([ticker := names[number // len(USELESS) % tickers]])
        outcome = targets.set_index("feature_date")["y"].reindex(features["feature_date"]).to_numpy()
        features["tried"] = column(kind, number, features["log_return"].to_numpy(), outcome)
        series, results = (
            make_series(ticker, features, targets, horizon, settings.train_rows),
            ResultTables(only=["predictions"]),
        )
        [(_, layout, chosen)] = layouts(series, recipes, settings)
        results.add(series, 0, train({0: (layout, chosen)})[0])
        results.write(folder, 0)

    return run_id, fit


def ranking(workspace: Workspace, model: str, stocks: int = 200) -> tuple[str, Fit]:
    """Ten years of months, of which five are tested. Momentum is planted, so the model has some skill already."""
    demo.load_market(workspace, StockMarket(stocks, drift=0.0004))
    settings = RankingSettings(models=[model], jobs=1)
    run_id = run_afresh(workspace, settings)
    rows = RankedRows(_rows_of(workspace, run_id))
    panel, folds = rows.panel, yearly_folds(rows.decided, rows.known, settings.train_years, None, True)
    cells = pd.factorize(rows.decided)[0], pd.factorize(rows.stocks["ticker"].to_numpy())[0]
    known, outcome = np.zeros((2, cells[0].max() + 1, cells[1].max() + 1))
    known[cells], outcome[cells] = panel.x[:, 0], panel.y
    entrants = [each for each in Ranking(settings).entrants if each.name == model]

    def fit(kind: str, number: int, folder: Path) -> None:
        ranks = centred_ranks(column(kind, number, known, outcome)[cells][None], rows.decided)
        wider = replace(panel, features=(*panel.features, "tried"), x=np.hstack([panel.x, ranks]))
        values = walk(wider, folds, entrants, FanOut())[model].values
        write_part(
            folder,
            "ranking_scores",
            tables.scores(rows, model, values, rows.decided[folds[0].test[0]], False),
        )

    return run_id, fit


def verdicts(
    workspace: Workspace, without: str, fit: Fit, useless: int, planted: int
) -> Counter[tuple[str, str]]:
    """How many trials of each kind got each verdict."""
    with writing(workspace) as draft:
        connection = draft.connection
        for number, kind in enumerate(_kinds(useless, planted)):
            run_id = f"{without}-{number:04}"
            for table in ("runs", "models"):
                connection.execute(
                    f"insert into results.{table} select * replace (? as run_id) from results.{table} where run_id = ?",
                    [run_id, without],
                )
            with tempfile.TemporaryDirectory() as folder:
                fit(kind, number, Path(folder))
                [forecasts] = (path.name for path in Path(folder).iterdir())
                insert_parts(connection, run_id, Path(folder))
            if forecasts == "ranking_scores":
                _correlate(connection, run_id, without)
            record_added_value(connection, forecasts, run_id, without, [kind])
        dbt.build(draft, ["added_value_metrics"])
        return Counter(connection.sql("select tried, verdict from metrics.added_value").fetchall())


def _kinds(useless: int, planted: int) -> Iterator[str]:
    yield from (list(USELESS)[number % len(USELESS)] for number in range(useless))
    yield from ["planted"] * planted


def _rows_of(workspace: Workspace, run_id: str) -> FrozenRows:
    with connect(workspace) as connection:
        return FrozenRows(workspace.frozen_rows(stored_run(connection, run_id).data_fingerprint))


def _correlate(connection: Connection, run_id: str, without: str) -> None:
    """The part of a ranking's evaluation that --try reads."""
    if not connection.sql("from duckdb_tables() where table_name = 'judged_outcomes'").fetchall():
        connection.execute("set variable judged_run = ?", [without])
        evaluation.SQL.run(connection, "number_rows")
    [(model,)] = connection.execute(
        "select any_value(model) from results.ranking_scores where run_id = ?", [run_id]
    ).fetchall()
    for step in ("rank_scores", "store_correlations"):
        evaluation.SQL.run(connection, step, run_id=run_id, model=model)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("study", choices=["daily", "ranking"])
    parser.add_argument("--useless", type=int, default=400)
    parser.add_argument("--planted", type=int, default=40)
    parser.add_argument("--model", default="ridge")
    parser.add_argument("--horizon", type=int, default=1)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(folder)
        workspace.create()
        workspace.settings_file.write_text("[reports]\ndraw = false\n")
        tickers = -(-(options.useless + options.planted) // len(USELESS))
        prepared = (
            daily(workspace, options.model, options.horizon, tickers)
            if options.study == "daily"
            else ranking(workspace, options.model)
        )
        counts = verdicts(workspace, *prepared, options.useless, options.planted)
    print(pd.Series(counts).unstack(fill_value=0))


if __name__ == "__main__":
    main()
