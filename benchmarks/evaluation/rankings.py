"""SIMULATED cross-sections, and a way to store any scores as a ranking run, with no prices, features or gate."""

import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa

from foldhouse.flows.studies.ranking.evaluation import evaluate
from foldhouse.ml.core.sample import FloatArray
from foldhouse.warehouse.results.runs import insert_rows
from foldhouse.warehouse.store import Connection

SETTINGS = {"rebalance": "monthly", "lag": 1, "neutral": "none", "cost_bps": 7.5, "top_k": 50, "buffer": 0.5}
NOT_STORED = ("period", "stock", "__index_level_0__")
FACTORS = ("market", "size", "value", "momentum")


@dataclass(frozen=True)
class World:
    """`outcomes` has the rows of results.ranking_outcomes, with each one's `period` and `stock` as numbers."""

    outcomes: pd.DataFrame
    factors: pd.DataFrame  # the rows of raw.factor_returns
    loadings: dict[str, FloatArray]  # dates by stocks

    @property
    def shape(self) -> tuple[int, int]:
        return self.outcomes.period.max() + 1, self.outcomes.stock.max() + 1

    def on_rows(self, grid: FloatArray) -> FloatArray:
        return grid[self.outcomes.period, self.outcomes.stock]

    def paying(self, grid: FloatArray) -> Self:
        """The same world, with `grid` added to the returns."""
        return replace(
            self, outcomes=self.outcomes.assign(outcome=self.outcomes.outcome + self.on_rows(grid))
        )


def persistent_noise(shape: tuple[int, int], half_life: float, random: np.random.Generator) -> FloatArray:
    """Standard normal scores, each stock's an AR(1) over the dates."""
    keep, scores = 0.5 ** (1 / half_life), random.standard_normal(shape)
    for date in range(1, shape[0]):
        scores[date] = keep * scores[date - 1] + np.sqrt(1 - keep**2) * scores[date]
    return scores


def simulated_world(n_dates: int, n_stocks: int, seed: int, momentum_premium: float = 0) -> World:
    """Monthly returns with ten sectors, four factors, fat tails and clustered volatility. No stock earns more than
    another, unless momentum is given a monthly premium."""
    random, shape = np.random.default_rng(seed), (n_dates, n_stocks)
    storminess = np.exp(0.3 * persistent_noise((n_dates, 1), 6, random))

    def shocks(size: float, columns: int) -> FloatArray:
        return np.asarray(size * storminess * random.standard_t(5, (n_dates, columns)) * np.sqrt(3 / 5))

    factors = shocks(0.025, 4) * [1.6, 1, 1, 1] + [0, 0, 0, momentum_premium]
    loadings = {name: 0.4 * persistent_noise(shape, 12, random) + (name == "market") for name in FACTORS}
    sectors = np.arange(n_stocks) % 10
    returns = shocks(0.03, 10)[:, sectors] + shocks(0.06, n_stocks) * random.lognormal(0, 0.3, n_stocks)
    returns += sum(loadings[name] * factors[:, [column]] for column, name in enumerate(FACTORS))

    dates = pd.date_range("2000-01-31", periods=n_dates + 1, freq="ME")
    period, stock = (index.ravel() for index in np.indices(shape))
    entries = dates + pd.Timedelta(days=1)
    outcomes = pd.DataFrame(
        {
            "period": period,
            "stock": stock,
            "decision_date": dates[period],
            "ticker": pd.Categorical.from_codes(stock, [f"SIM{number:04}" for number in range(n_stocks)]),
            "is_ranked": True,
            "sector": pd.Categorical.from_codes(
                sectors[stock], [f"Sector {letter}" for letter in "ABCDEFGHIJ"]
            ),
            "dollar_volume": np.exp(16 - 3 * loadings["size"].ravel()),
            "entry_date": entries[period],
            "exit_date": entries[period + 1],
            "outcome": np.maximum(returns.ravel(), -0.95),
            "vanished": False,
        }
    )
    monthly = pd.DataFrame(factors, dates[1:], FACTORS).stack().rename_axis(["date", "factor"])
    return World(outcomes, monthly.reset_index(name="value").assign(frequency="monthly"), loadings)


def store_factors(connection: Connection, factors: pd.DataFrame) -> None:
    connection.execute("delete from raw.factor_returns")
    connection.from_df(factors).query(
        "made_up",
        "insert into raw.factor_returns by name select *, now() as known_at, '' as load_id from made_up",
    )


def store_ranking(
    connection: Connection,
    run_id: str,
    outcomes: pd.DataFrame | pa.Table,
    scores: dict[str, FloatArray],
    survivor_biased: bool = False,
    **settings: Any,
) -> list[str]:
    """Store and judge a run. Each model has a score for each row of `outcomes`. Returns the run's notes."""
    run = {
        "study": "ranking",
        "status": "finished",
        "leaky": False,
        "simulated": True,
        "survivor_biased": survivor_biased,
        "preset": "standard",
        "seed": 0,
        "settings": json.dumps(SETTINGS | settings),
        "versions": "{}",
        "started_at": datetime.now(UTC),
    }
    models = [
        {"model": name, "is_baseline": name == "composite", "configuration": run_id + name} for name in scores
    ]
    insert_rows(connection, "results.runs", run_id, pa.Table.from_pylist([run]))
    insert_rows(connection, "results.models", run_id, pa.Table.from_pylist(models))
    rows = pa.table(outcomes)
    rows = rows.select([name for name in rows.column_names if name not in NOT_STORED])
    insert_rows(connection, "results.ranking_outcomes", run_id, rows)
    for name, values in scores.items():
        scored = rows.select(["decision_date", "ticker"]).append_column(
            "score", pa.array(values, from_pandas=True)
        )
        scored = scored.append_column("model", pa.repeat(name, len(rows))).filter(rows["is_ranked"])
        insert_rows(connection, "results.ranking_scores", run_id, scored)
    notes: list[str] = []
    evaluate(connection, run_id, lambda kind, message, ticker=None: notes.append(message))
    return notes
