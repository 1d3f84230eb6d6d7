"""How often the ranking study's verdicts are wrong. Every draw is judged by the real views.

python -m benchmarks.accuracy.ranking_verdicts [--workspace FOLDER] [--draws 400]

The workspace's newest ranking run supplies real returns. Every other world is SIMULATED.
"""

import argparse
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.evaluation.rankings import (
    World,
    persistent_noise,
    simulated_world,
    store_factors,
    store_ranking,
)
from foldhouse.ml.core.sample import FloatArray
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import Connection, connect, writing
from foldhouse.workspace import Workspace

QUESTIONS = ["ranking", "money", "beyond_factors"]
MONTHS, STOCKS, RUNS_AT_ONCE = 120, 200, 25

Draw = Callable[[int], tuple[World, FloatArray]]  # from a seed, a world and scores of its dates by its stocks


def noise(seed: int) -> tuple[World, FloatArray]:
    world = simulated_world(MONTHS, STOCKS, seed)
    return world, persistent_noise(world.shape, 12, np.random.default_rng([1, seed]))


def tilted(seed: int) -> tuple[World, FloatArray]:
    """A lasting bet on some sectors and on a factor, none of which pays. Its stocks move together."""
    world, scores = noise(seed)
    sectors = np.random.default_rng([2, seed]).standard_normal(10)[np.arange(STOCKS) % 10]
    return world, 0.5 * scores + sectors + world.loadings["value"] / 0.4


def renamed_momentum(seed: int) -> tuple[World, FloatArray]:
    world = simulated_world(MONTHS, STOCKS, seed, momentum_premium=0.01)
    return world, world.loadings["momentum"] + 0.1 * np.random.default_rng([1, seed]).normal(size=world.shape)


def planted(premium: float, seed: int) -> tuple[World, FloatArray]:
    """A stock earns `premium` a month for each standard deviation of its score."""
    world, scores = noise(seed)
    return world.paying(premium * scores), scores


def real_world(workspace: Workspace) -> World:
    with connect(workspace) as connection:
        outcomes = connection.sql(
            "select * exclude (run_id), dense_rank() over (order by decision_date) - 1 as period, "
            "dense_rank() over (order by ticker) - 1 as stock from results.ranking_outcomes "
            "where run_id = (select max(run_id) from results.ranking_periods) order by period, stock"
        ).df()
        return World(
            outcomes, connection.sql("select date, frequency, factor, value from raw.factor_returns").df(), {}
        )


def judged(connection: Connection, draw: Draw, seeds: Sequence[int]) -> pd.DataFrame:
    """The rows of metrics.ranking_significance. Nothing stays in the warehouse."""
    parts, factors = [], None
    for start in range(0, len(seeds), RUNS_AT_ONCE):
        connection.begin()
        for number, seed in enumerate(seeds[start : start + RUNS_AT_ONCE]):
            world, scores = draw(seed)
            if not number or world.factors is not factors:
                store_factors(connection, factors := world.factors)
            store_ranking(connection, f"{seed:06}", world.outcomes, {"signal": world.on_rows(scores)})
        parts.append(connection.sql("from metrics.ranking_significance").df())
        connection.rollback()
    return pd.concat(parts)


def detectable_premiums(connection: Connection, seeds: Sequence[int]) -> pd.Series:
    """For each question, the premium whose mean effect is the one that the views call detectable."""
    sizes = (0, 0.002)
    low, high = (
        judged(connection, partial(planted, size), seeds).groupby("question")[["effect", "detectable"]].mean()
        for size in sizes
    )
    # Under no premium the true effect is the cost alone; what else these seeds show is their own luck.
    cost = pd.Series({"ranking": 0, "money": 1, "beyond_factors": 1}) * _yearly_cost(connection, seeds[0])
    return sizes[1] * (high.detectable + cost) / (high.effect - low.effect)


def _yearly_cost(connection: Connection, seed: int) -> float:
    world, scores = noise(seed)
    connection.begin()
    store_ranking(connection, "cost", world.outcomes, {"signal": world.on_rows(scores)})
    [(cost,)] = connection.sql(
        "select cost from metrics.ranking_portfolios where portfolio = 'long_short'"
    ).fetchall()
    connection.rollback()
    return float(cost)


def against_real_returns(connection: Connection, world: World, half_life: float, draws: int) -> pd.Series:
    """How many random scores would get `skill` alone. They share runs, so that is read from the uncorrected p."""
    outcomes, parts = world.outcomes.drop(columns=["sector", "dollar_volume"]), []
    for start in range(0, draws, RUNS_AT_ONCE):
        scores = {
            str(seed): world.on_rows(persistent_noise(world.shape, half_life, np.random.default_rng(seed)))
            for seed in range(start, min(start + RUNS_AT_ONCE, draws))
        }
        connection.begin()
        store_factors(connection, world.factors)
        store_ranking(connection, "real", outcomes, scores)
        parts.append(connection.sql("select question from metrics.ranking_significance where p <= 0.05").df())
        connection.rollback()
    return pd.concat(parts).question.value_counts()


def simulated_lines(connection: Connection, draws: int) -> Iterator[str]:
    worlds = {"noise": noise, "sector and factor bet": tilted, "momentum, renamed": renamed_momentum}
    for name, draw in worlds.items():
        rows = judged(connection, draw, range(draws))
        yield _line(name, rows[rows.verdict == "skill"].question.value_counts(), draws)


def real_lines(connection: Connection, draws: int, world: World) -> Iterator[str]:
    """Scores that never change are the hardest case, as their luck in the stocks never averages out."""
    yield _line("real returns, fixed scores", against_real_returns(connection, world, np.inf, draws), draws)


def planted_lines(connection: Connection, draws: int) -> Iterator[str]:
    for question, premium in detectable_premiums(connection, range(draws, draws + 25)).items():
        rows = judged(connection, partial(planted, premium), range(draws))
        rows = rows[rows.question == question]
        yield (
            f"planted in {question}: effect {rows.effect.mean():.4f}, stated as detectable "
            f"{rows.detectable.mean():.4f}, found in {(rows.verdict == 'skill').mean():.0%} of {draws}"
        )


def _line(name: str, skills: pd.Series, draws: int) -> str:
    return f"{name}: skill in " + ", ".join(f"{q} {skills.get(q, 0)}" for q in QUESTIONS) + f" of {draws}"


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--workspace", type=Path)
    parser.add_argument("--draws", type=int, default=400)
    parser.add_argument("--only", choices=["simulated", "real", "planted"])
    given = parser.parse_args()
    parts = {
        "simulated": partial(simulated_lines, draws=given.draws),
        "planted": partial(planted_lines, draws=given.draws // 2),
    }
    if given.workspace:
        parts["real"] = partial(
            real_lines, draws=given.draws, world=real_world(Workspace.at(given.workspace))
        )
    elif given.only == "real":
        parser.error("--only real needs --workspace.")
    with tempfile.TemporaryDirectory() as folder, writing(Workspace.at(Path(folder))) as draft:
        dbt.build(draft, ["ranking_metrics"])
        draft.connection.execute("set threads = 1")  # the tables are too small to share out
        for name in [given.only] if given.only else parts:
            for line in parts[name](draft.connection):
                print(line, flush=True)


if __name__ == "__main__":
    main()
