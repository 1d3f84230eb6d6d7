"""Searches among moving-average rules on simulated prices: false alarms, power, and the time that they take.

python -m benchmarks.accuracy.searches [MARKETS]

A verdict of skill needs an SPA p-value of 0.05 or less, so the share of those bounds its false alarms.
"""

import resource
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common.markets import land, random_bars
from benchmarks.common.measure import foldhouse
from benchmarks.common.variants import moving_average_rules
from foldhouse.cli.console import print_rows
from foldhouse.ml.outside.search import timing_gains
from foldhouse.ml.significance import superior_ability_p
from foldhouse.ml.simulation import Market, simulate_path
from foldhouse.workspace import Workspace

WARM_UP, DAYS = 250, 2520
# The market, and whether the rules bet against the averages, which is what a mean taken over the test flatters.
WORLDS = {
    "random walk": (Market(), False),
    "random walk, contrarian rules": (Market(), True),
    "one planted rule": (Market(strength=0.08, spell=20), False),
}


def one_search(market: Market, is_contrarian: bool, seed: int) -> tuple[bool, bool, float]:
    """Whether the best survives, whether it would without the search, and the planted rule's Sharpe ratio. No costs."""
    path = simulate_path(market, WARM_UP + DAYS + 1, np.random.default_rng(seed))
    rules = moving_average_rules(pd.Series(np.exp(path.returns.cumsum())), 999).to_numpy()
    calls = np.column_stack([1 - rules if is_contrarian else rules, path.signal > 0])[WARM_UP:-1]
    gains = timing_gains(calls, np.ones(DAYS, int), path.returns[WARM_UP + 1 :], cost_bps=0)
    ratios = gains.mean(axis=0) / gains.std(axis=0)
    p = superior_ability_p(np.zeros(DAYS), -gains, 0, block_size=1)
    return p is not None and p <= 0.05, np.nanmax(ratios) * np.sqrt(DAYS) > 1.645, ratios[-1] * np.sqrt(252)


def timings() -> list[tuple[int, float, float]]:
    """Of the whole command on a CSV file, page included, after a first one that builds the warehouse."""
    bars, rows = random_bars(["SIM"], 4000), []
    with tempfile.TemporaryDirectory() as folder:
        land(workspace := Workspace.at(Path(folder) / "workspace"), bars)
        for count in (10, 10, 1000, 5000):
            rules = moving_average_rules(bars.set_index("date").close, count)
            rules.to_csv(file := Path(folder) / "SIM.csv", float_format="%g")
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run = foldhouse(workspace.root, "score", file, "--kind", "position", "--dated", "made")
            rows.append((count, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before, run.peak_gb))
    return rows[1:]


def main(markets: int = 200) -> None:
    rows = []
    for name, world in WORLDS.items():
        survives, looks_good, sharpe = np.array([one_search(*world, seed) for seed in range(markets)]).T
        rows.append((name, markets, int(survives.sum()), int(looks_good.sum()), sharpe.mean()))
    print_rows(["world", "markets", "survive", "best_alone_significant", "planted_sharpe"], rows)
    print_rows(["variants", "cpu_seconds", "peak_gb"], timings())


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
