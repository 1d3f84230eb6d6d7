"""What the peers share: the command line, the files, the folds, the cores and the metrics."""

import argparse
import multiprocessing
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from joblib import cpu_count

MARKET = ("GSPC", "VIX", "TNX")
WARM_UP, TRAIN_ROWS, TEST_ROWS, SHORTEST_TEST = 49, 1008, 252, 21


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser()
    parser.add_argument(
        "job", choices=["features", "threads", "processes"], help="the last two run the study"
    )
    parser.add_argument("prices", type=Path)
    parser.add_argument("out", type=Path)
    return parser.parse_args()


def tickers_in(prices: Path) -> list[str]:
    return sorted(file.stem for file in prices.glob("*.csv") if file.stem not in MARKET)


def read_bars(prices: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(prices / f"{name}.csv", index_col="date", parse_dates=True, date_format="%Y-%m-%d")


def folds(rows: int) -> list[slice]:
    """The test windows. Each fold trains on every row before its own."""
    starts = range(TRAIN_ROWS, rows - SHORTEST_TEST + 1, TEST_ROWS)
    return [slice(start, min(start + TEST_ROWS, rows)) for start in starts]


def on_every_core(work: Callable[[str], Any], names: Sequence[str]) -> list[Any]:
    """Forked, so that no process imports its libraries again."""
    with multiprocessing.get_context("fork").Pool(cpu_count()) as pool:
        return pool.map(work, names, chunksize=1 + len(names) // 100)


def run_study(walk: Callable[[str], pd.DataFrame], given: argparse.Namespace) -> None:
    """`walk` gives a ticker's y_true for every feature_date, and y_pred for those that are tested."""
    tickers = tickers_in(given.prices)
    walks = on_every_core(walk, tickers) if given.job == "processes" else map(walk, tickers)
    days = pd.concat(dict(zip(tickers, walks, strict=True)), names=["ticker", "feature_date"])
    days.groupby("ticker").apply(_metrics).to_csv(given.out / "metrics.csv")
    days.dropna().reset_index().to_parquet(given.out / "predictions.parquet")


def threads(given: argparse.Namespace) -> int:
    return cpu_count() if given.job == "threads" else 1


def save_features(features: pd.DataFrame, out: Path) -> None:
    """The first and the last ticker, for the check that every side made the same ones."""
    ends = sorted({features.index[0][0], features.index[-1][0]})
    features.loc[ends].rename_axis(["ticker", "feature_date"]).reset_index().to_parquet(
        out / "features.parquet"
    )


def _metrics(days: pd.DataFrame) -> pd.Series:
    days = days.assign(benchmark=days["y_true"].expanding().mean().shift()).dropna()
    error, benchmark_error = (np.mean((days["y_true"] - days[name]) ** 2) for name in ("y_pred", "benchmark"))
    hit_rate = np.mean((days["y_pred"] > 0) == (days["y_true"] > 0))
    return pd.Series({"rmse": np.sqrt(error), "r2": 1 - error / benchmark_error, "hit_rate": hit_rate})
