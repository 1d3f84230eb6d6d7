"""How often the volatility verdicts find skill in simulated markets, each as a run of its own.

python -m benchmarks.accuracy.volatility [MARKETS]
"""

import sys
import tempfile
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from benchmarks.evaluation.made_up import append
from foldhouse.cli.console import print_rows
from foldhouse.ml.daily.panel import Panel
from foldhouse.ml.simulation import Market, simulate_path
from foldhouse.ml.volatility.recipes import BASELINES
from foldhouse.ml.volatility.series import variance_panel
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import Connection, writing
from foldhouse.workspace import Workspace

TRAIN, TEST = 1008, 2520
# The market, the sd of a part of the log variance that the model `mine` knows, and of noise that it takes for news.
WORLDS = {
    "constant volatility": (Market(reaction=0, memory=0), 0.0, 0.02),
    "GARCH; mine is garch with faint noise": (Market(), 0.0, 0.02),
    "GARCH; mine knows a part that garch cannot": (Market(), 0.4, 0.0),
}


def forecasts(world: tuple[Market, float, float], horizon: int, seed: int) -> Iterator[pd.DataFrame]:
    (market, news, noise), random, days = world, np.random.default_rng(seed), TRAIN + TEST + horizon
    known = np.exp(news * random.standard_normal(days) - news**2 / 2)
    returns = (simulate_path(market, days, random).returns - market.drift) * np.sqrt(known)

    def ahead(values: np.ndarray) -> np.ndarray:
        return pd.Series(values).rolling(horizon).mean().shift(-horizon).to_numpy()

    nothing, test = np.full(days, np.nan), np.arange(TRAIN, TRAIN + TEST)
    panel = Panel((), np.empty((days, 0)), nothing, returns, nothing, horizon=horizon)
    panel = variance_panel(panel, ahead(returns**2), nothing, nothing)
    train, tested = panel.samples(np.arange(TRAIN - horizon), test)
    made = {name: model().fit(train).predict(tested) for name, model in BASELINES.items()}
    slow = lfilter([0.14], [1, -0.99], random.standard_normal(TEST))
    made["mine"] = made["garch"] * ahead(known)[test] * np.exp(noise * slow)
    dates = pd.date_range("2010-01-01", periods=days)
    shared = {"feature_date": dates[test], "target_date": dates[test + horizon], "realised": panel.y[test]}
    for name, values in made.items():
        yield pd.DataFrame(
            shared | {"run_id": str(seed), "model": name, "horizon": horizon, "forecast": values}
        )


def skills(connection: Connection, rows: pd.DataFrame) -> list[int]:
    """The runs with skill in each of the two questions. Nothing stays in the warehouse."""
    runs = rows[["run_id"]].drop_duplicates()
    labels = {"leaky": False, "simulated": True, "survivor_biased": False, "settings": "{}", "versions": "{}"}
    start = {
        "study": "volatility",
        "status": "finished",
        "preset": "standard",
        "started_at": pd.Timestamp.now("UTC"),
    }
    models = rows[["run_id", "model"]].drop_duplicates().assign(configuration="")
    connection.begin()
    append(connection, "results.runs", runs.assign(seed=0, **labels, **start))
    append(connection, "results.models", models.assign(is_baseline=models.model == "historical_mean"))
    keys = {"ticker": "SIMULATED", "seed": 0, "fold_offset": 0, "fold_id": 0, "scored": True}
    append(connection, "results.volatility_forecasts", rows.assign(**keys))
    counts = connection.sql(
        "select count(distinct run_id) filter (verdict = 'skill') from metrics.volatility_significance "
        "group by question order by question desc"
    ).fetchall()
    connection.rollback()
    return [count for (count,) in counts]


def main(markets: int = 200) -> None:
    found = []
    with tempfile.TemporaryDirectory() as folder, writing(Workspace.at(folder)) as draft:
        dbt.build(draft, ["daily_metrics", "volatility_metrics"])
        for name, world in WORLDS.items():
            for horizon in (1, 21):
                rows = pd.concat(
                    frame for seed in range(markets) for frame in forecasts(world, horizon, seed)
                )
                found.append((name, horizon, markets, *skills(draft.connection, rows)))
    print_rows(["world", "horizon", "markets", "beats_mean", "beats_baselines"], found)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
