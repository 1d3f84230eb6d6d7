"""`load prices` against a loop of pandas.read_csv and inserts, on simulated files in Yahoo's layout.

python -m benchmarks.loading [FILES] [ROWS] [SCALE]
"""

import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import duckdb
import exchange_calendars
import numpy as np
import pandas as pd

from foldhouse.flows.load import load_prices
from foldhouse.warehouse import calendars
from foldhouse.workspace import Workspace

DISTINCT_FILES = 50
REPEATS = 3
TOTALS = "select count(*), sum(close), max(date) from raw.daily_bars"


def write_files(folder: Path, files: int, rows: int) -> None:
    folder.mkdir()
    days = exchange_calendars.get_calendar("XNYS", start="1950-01-03", end="2025-12-31").sessions[-rows:]
    for number in range(files):
        path = folder / f"T{number:05}.csv"
        if number >= DISTINCT_FILES:
            shutil.copy(folder / f"T{number % DISTINCT_FILES:05}.csv", path)
            continue
        random = np.random.default_rng(number)
        close = 100 * np.exp(random.normal(0, 0.01, rows).cumsum())
        prices = {"Open": 0.998, "High": 1.01, "Low": 0.99, "Close": 1, "Adj Close": 0.9}
        bars = pd.DataFrame({name: close * factor for name, factor in prices.items()}, days.rename("Date"))
        bars.assign(Volume=random.integers(10**5, 10**8, rows)).to_csv(path, float_format="%.6f")


def with_pandas(folder: Path, target: Path, one_transaction: bool = False) -> Path:
    """One connection, with no checks, calendar or report."""
    target.mkdir()
    with duckdb.connect(target / "bars.duckdb") as connection:
        connection.execute(
            "create schema raw; create table raw.daily_bars (ticker varchar, date date, open double, "
            "high double, low double, close double, adj_close double, volume double)"
        )
        if one_transaction:
            connection.begin()
        for path in sorted(folder.iterdir()):
            connection.register("bars", pd.read_csv(path, parse_dates=["Date"]))
            connection.execute("insert into raw.daily_bars select ?, * from bars", [path.stem])
        connection.commit()
        connection.execute("checkpoint")
    return target / "bars.duckdb"


def with_foldhouse(folder: Path, target: Path) -> Path:
    calendars._sessions.cache_clear()
    load_prices(Workspace.at(target), [folder])
    return Workspace.at(target).database


def measure(load: Callable[[Path, Path], Path], folder: Path) -> tuple[float, float, tuple[object, ...]]:
    """Seconds, CPU seconds, and what was stored."""
    with tempfile.TemporaryDirectory() as scratch:
        wall, cpu = time.perf_counter(), time.process_time()
        database = load(folder, Path(scratch) / "target")
        wall, cpu = time.perf_counter() - wall, time.process_time() - cpu
        with duckdb.connect(database, read_only=True) as connection:
            [(count, total, last)] = connection.sql(TOTALS).fetchall()
    return wall, cpu, (count, f"{total:.9g}", last)


def main(files: int = 500, rows: int = 4000, scale: int = 10) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        usual, large = Path(scratch) / "usual", Path(scratch) / "large"
        write_files(usual, files, rows)
        loads: dict[str, Callable[[Path, Path], Path]] = {
            "load prices": with_foldhouse,
            "pandas loop": with_pandas,
            "pandas loop in one transaction": partial(with_pandas, one_transaction=True),
        }
        runs = [[measure(load, usual) for load in loads.values()] for _ in range(REPEATS)]
        medians = [sorted(side)[REPEATS // 2] for side in zip(*runs, strict=True)]
        ours = medians[0]
        print(f"{files} files of {rows} rows, median of {REPEATS}")
        for name, (wall, cpu, stored) in zip(loads, medians, strict=True):
            assert stored == ours[2], f"{name} stored other rows"
            print(f"  {name:32}{wall:6.2f} s  ({cpu:.2f} CPU s)  {wall / ours[0]:.1f}x")
        if scale > 1:
            write_files(large, scale * files, rows)
            wall, cpu, _ = measure(with_foldhouse, large)
            print(
                f"{scale * files} files\n  {'load prices':32}{wall:6.2f} s  ({cpu:.2f} CPU s)  {wall / ours[0]:.1f}x"
            )


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
