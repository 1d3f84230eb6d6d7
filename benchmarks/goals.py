"""This version beside an earlier one: the loop, the time outside fitting, a refresh, one ticker's row, and the disk.

python -m benchmarks.goals --earlier ENV --data FOLDER [--peers ENV] [JOB...]

docs/benchmarks.md gives the method.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import duckdb
import numpy as np
import pandas as pd
from joblib import cpu_count

from benchmarks.common.markets import random_bars, universe, write_files
from benchmarks.common.measure import FOLDHOUSE, measured
from benchmarks.peers.drivers import learner
from benchmarks.peers.inputs import write_prices
from benchmarks.peers.races import Race, fitting_seconds
from benchmarks.scale import SETTINGS
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace, bytes_in

FEATURE = """
    select ticker, date as feature_date, close / lag(close, {}) over (partition by ticker order by date) - 1 as mine
    from staging.daily_bars
"""
VIEWS = ("model_comparison", "economics", "by_fold", "significance", "verdicts", "trials", "equity")
JOBS = ("loop", "ranking", "outside", "universe", "year", "features")


@dataclass(frozen=True)
class Side:
    """One version's command, and a workspace of its own."""

    command: Path | str
    workspace: Workspace
    by_cpu: bool

    def __call__(self, *arguments: object, **variables: str) -> float:
        done = measured([self.command, "-w", self.workspace.root, *arguments], os.environ | variables)
        return done.cpu_seconds if self.by_cpu else done.seconds

    def loop(self, run: Sequence[object], turns: int = 2) -> tuple[float, float]:
        """The first run, and the quickest of those after an edit."""
        seconds = []
        for days in range(3, 4 + turns):
            (self.workspace.features / "mine.sql").write_text(FEATURE.format(days))
            seconds.append(self(*run))
        return seconds[0], min(seconds[1:])

    def watched_loop(self, run: Sequence[object], turns: int = 2) -> float:
        """From saving a feature to the end of its run, under --watch."""
        command = [str(part) for part in (self.command, "-w", self.workspace.root, *run, "--watch")]
        seconds, start = [], 0.0
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        ) as watcher:
            for line in watcher.stdout or ():
                assert not line.startswith("error"), line
                if line.startswith("Waiting for a change"):
                    seconds.append(time.perf_counter() - start)
                    if len(seconds) > turns + 1:
                        break
                    (self.workspace.features / "mine.sql").write_text(FEATURE.format(10 + len(seconds)))
                    start = time.perf_counter()
            watcher.terminate()
        return min(seconds[2:])  # the first turn finds nothing changed, and the second imports

    def megabytes(self) -> float:
        return (bytes_in(self.workspace.root) - bytes_in(self.workspace.loaded)) / 1e6

    def view_seconds(self, view: str, condition: str = "true") -> float:
        with duckdb.connect(self.workspace.database, read_only=True) as plain:
            [(run_id,)] = plain.sql("select max(run_id) from results.runs").fetchall()
            clock = time.process_time if self.by_cpu else time.perf_counter
            start = clock()
            rows = f"metrics.{view} as t where run_id = '{run_id}' and {condition}"
            assert plain.execute(f"select count(*), sum(hash(t)) from {rows}").fetchall()[0][0]
            return clock() - start


def show(job: str, against: float, ours: float, goal: float, unit: str = "s") -> None:
    verdict = "met" if against / ours >= goal else "missed"
    print(
        f"{job:52} {against:8.2f} {ours:8.2f} {unit:2} {against / ours:6.2f}x {goal:4}x {verdict}", flush=True
    )


def loop(sides: Sequence[Side], market: Path) -> None:
    for side in sides:
        side("load", "prices", *market.glob("daily/KO.*"), market / "macro")
    run = ["run", "daily", "--ticker", "KO", "--models", "ridge"]
    earlier, ours = (side.loop(run)[1] for side in sides)
    show("change a feature, one ticker", earlier, ours, 3)
    show("the same, with --watch", earlier, sides[1].watched_loop(run), 3)


def ranking(ours: Side, sp500: Path) -> None:
    ours("load", "prices", *sp500.glob("prices_*.parquet"))
    ours("load", "universe", sp500 / "members.csv")
    first, later = ours.loop(run := ["run", "ranking", "--models", "ridge"])
    show("change a feature, the S&P ranking: first run, next", first, later, 4)
    show("the same, with --watch", first, ours.watched_loop(run), 4)


def outside(sides: Sequence[Side], market: Path, folder: Path) -> None:
    write_prices(prices := folder / "prices", 30, [market / "daily", market / "macro"])
    rest = []
    for side in sides:
        log = side.workspace.root / "fits"
        seconds = side("load", "prices", prices)
        seconds += side(
            "run", "daily", "--models", f"{learner.__file__}:boosted", **{learner.FIT_LOG: str(log)}
        )
        rest.append(seconds - fitting_seconds(log).sum() / (1 if side.by_cpu else cpu_count()))
    show("30 tickers, all that is not fitting", *rest, 2)


def write_days(bars: Iterable[pd.DataFrame], folder: Path, parts: int = 5, days_each: int = 1) -> None:
    """The history, and the days after it in folders `part_0` and so on."""
    for some in bars:
        days = sorted(some["date"].unique())[-parts * days_each :]
        write_files(some[some["date"] < days[0]], folder / "history")
        for number, own in enumerate(np.split(np.array(days), parts)):
            write_files(some[some["date"].isin(own)], folder / f"part_{number}")


def large(sides: Sequence[Side], tickers: int, folder: Path) -> None:
    write_days(universe(tickers), folder)
    earlier, ours = sides
    for side in sides:
        side.workspace.create()
        side.workspace.settings_file.write_text(SETTINGS)
    _, from_nothing = (side("load", "prices", folder / "history") + side("run", "daily") for side in sides)
    sizes = [side.megabytes() for side in sides]
    show(f"{tickers} tickers, the workspace after one run", *sizes, 2, "MB")
    for view in VIEWS:
        one = ours.view_seconds(view, "ticker = 'S0000'")
        show(f"metrics.{view}: whole, one ticker", earlier.view_seconds(view), one, 10)

    for day in ("part_0", "part_1"):
        shutil.copytree(folder / day, ours.workspace.inbox / day)
        refresh = ours("refresh")
    show("a run from nothing, a refresh", from_nothing, refresh, 5)
    for side in sides:
        side("load", "prices", *folder.glob("part_*"))
    for side in sides:
        side("run", "daily")
    show(
        "what the study adds a week later",
        *(s.megabytes() - size for s, size in zip(sides, sizes, strict=True)),
        10,
        "MB",
    )


def year(ours: Side, tickers: int, folder: Path) -> None:
    """A study every week for a year. The bars that are timed are of a ticker that is too short to study."""
    write_days(universe(tickers), folder, 51, 5)
    write_days([random_bars(["NEW"], 10)], folder / "single", 6)
    ours.workspace.create()
    ours.workspace.settings_file.write_text(SETTINGS)
    ours("load", "prices", folder / "history", folder / "single" / "history")
    ours("run", "daily")

    def one_bar(first: int) -> float:
        return min(ours("load", "prices", folder / "single" / f"part_{first + turn}") for turn in range(3))

    after_one, size = one_bar(0), ours.megabytes()
    for week in range(51):
        seconds = ours("load", "prices", folder / f"part_{week}") + ours("run", "daily")
        print(f"week {week + 2}: {seconds:.1f} s, {ours.megabytes():,.0f} MB", file=sys.stderr, flush=True)
    show("one bar: after one run, after 52", after_one, one_bar(3), 0.5)
    print(f"The workspace grew by {(ours.megabytes() - size) / 51:.1f} MB a week, from {size:,.0f} MB.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("jobs", nargs="*", metavar="JOB", help=f"{', '.join(JOBS)}; default: all")
    parser.add_argument("--earlier", type=Path, required=True, help="a virtual environment with that version")
    parser.add_argument("--data", type=Path, required=True, help="holds market/daily, market/macro and sp500")
    parser.add_argument("--peers", type=Path, help="the peers' virtual environment, for the job `features`")
    parser.add_argument("--tickers", type=int, default=500)
    parser.add_argument(
        "--cpu", action="store_true", help="CPU seconds in place of wall time, for a busy machine"
    )
    given = parser.parse_args()
    if unknown := set(given.jobs).difference(JOBS):
        parser.error(f"There is no job {min(unknown)}.")
    # As after an installation, and its first use.
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
    with tempfile.TemporaryDirectory() as name, writing(Workspace.at(name)) as draft:
        tags = [
            "bars",
            "daily",
            "ranking",
            "ranking_classic",
            "daily_metrics",
            "ranking_metrics",
            "live_metrics",
        ]
        dbt.build(draft, tags, ranking={"rebalance": "monthly", "lag": 1})
    print(f"{'':52} {'against':>8} {'ours':>8}")
    for job in given.jobs or JOBS:
        with tempfile.TemporaryDirectory() as name:
            folder, market = Path(name), given.data / "market"
            sides = [
                Side(
                    given.earlier.absolute() / "bin" / "foldhouse",
                    Workspace.at(folder / "earlier"),
                    given.cpu,
                ),
                Side(FOLDHOUSE, Workspace.at(folder / "ours"), given.cpu),
            ]
            if job == "loop":
                loop(sides, market)
            elif job == "ranking":
                ranking(sides[1], given.data / "sp500")
            elif job == "outside":
                outside(sides, market, folder)
            elif job == "universe":
                large(sides, given.tickers, folder)
            elif job == "year":
                year(sides[1], given.tickers, folder)
            elif given.peers:
                write_prices(folder / "prices", given.tickers, [])
                sys.stdout.reconfigure(line_buffering=True)
                Race(given.peers.absolute() / "bin" / "python", folder / "prices", folder).features()


if __name__ == "__main__":
    main()
