"""The two jobs, each from the same CSV files, with every side in processes of its own."""

import os
import shutil
import sys
import tempfile
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import cpu_count

from benchmarks.common.measure import FOLDHOUSE, Measured, foldhouse, measured
from benchmarks.peers.agreement import feature_gap, rmse, rmse_gap
from benchmarks.peers.drivers import learner
from benchmarks.peers.drivers.protocol import TRAIN_ROWS
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

ROOT = Path(__file__).parents[2]
STUDY_SIDES = ("qlib-processes", "mlforecast-processes", "qlib-threads", "mlforecast-threads")
BUILD_WITHOUT_GATE = """
import sys
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

with writing(Workspace.at(sys.argv[1])) as draft:
    dbt.build(draft, ["bars", "daily"])
"""


@dataclass(frozen=True)
class Race:
    python: Path  # of the peers' environment
    prices: Path
    scratch: Path

    def study(self, sides: Collection[str]) -> None:
        """CSV files to metrics."""
        workspace, log = self.scratch / "workspace", self.scratch / "fits"
        model = f"{learner.__file__}:boosted"
        steps = [
            foldhouse(workspace, "load", "prices", self.prices),
            measured([FOLDHOUSE, "-w", workspace, "run", "daily", "--models", model], _logging_to(log)),
        ]
        predictions = query(workspace, "select ticker, feature_date, y_true, y_pred from results.predictions")
        print(
            f"{'':21} {'wall s':>7} {'GB':>5} {'/ ours':>6} {'fits':>5} {'inside':>7} {'outside':>7} {'RMSE bps':>8}"
        )
        ours = seconds(steps)
        print(
            f"{row('foldhouse', steps, ours)} {_fitting(steps, log, cpu_count())} {1e4 * rmse(predictions):8.2f}"
        )
        for side in sides:
            peer, job = side.split("-")
            run, out = self._peer(peer, job)
            theirs = pd.read_parquet(out / "predictions.parquet")
            fitting = _fitting([run], out / "fits", cpu_count() if job == "processes" else 1)
            print(
                f"{row(side, [run], ours)} {fitting} {1e4 * rmse(theirs):8.2f}   "
                f"{_features_agree(workspace, out)}, each ticker's RMSE within {rmse_gap(predictions, theirs):.1%}"
            )

    def features(self) -> None:
        """CSV files to the 31 features."""
        workspace, gated = self.scratch / "workspace", self.scratch / "gated"
        load = foldhouse(workspace, "load", "prices", self.prices)
        shutil.copytree(workspace, gated)
        build = measured([sys.executable, "-c", BUILD_WITHOUT_GATE, workspace])
        ours = seconds([load, build])
        print(f"{'':21} {'wall s':>7} {'GB':>5} {'/ ours':>6}")
        print(
            f"{row('foldhouse', [load, build], ours)}   load {load.seconds:.1f} s, build {build.seconds:.1f} s"
        )
        print(row("foldhouse with gate", [load, foldhouse(gated, "build")], ours))
        run, out = self._peer("qlib", "features")
        conversion = float((out / "conversion_seconds").read_text())
        print(
            f"{row('qlib', [run], ours)}   conversion {conversion:.1f} s of it; {_features_agree(workspace, out)}"
        )
        run, out = self._peer("talib", "features")
        print(f"{row('ta-lib', [run], ours)}   {_features_agree(workspace, out)}")

    def _peer(self, name: str, job: str) -> tuple[Measured, Path]:
        out = Path(tempfile.mkdtemp(dir=self.scratch))
        command = [self.python, "-m", f"benchmarks.peers.drivers.with_{name}", job, self.prices, out]
        return measured(command, _logging_to(out / "fits"), ROOT), out


def _logging_to(log: Path) -> dict[str, str]:
    return os.environ | {learner.FIT_LOG: str(log)}


def seconds(steps: Sequence[Measured]) -> float:
    return sum(step.seconds for step in steps)


def row(name: str, steps: Sequence[Measured], ours: float) -> str:
    peak = max(step.peak_gb for step in steps)
    return f"{name:21} {seconds(steps):7.1f} {peak:5.2f} {seconds(steps) / ours:5.2f}x"


def fitting_seconds(log: Path) -> np.ndarray:
    """Of each fold. The gate's trial fits, on a few hundred rows, count as time outside."""
    rows, spent = np.loadtxt(log, ndmin=2).T
    return spent[rows >= TRAIN_ROWS]


def _fitting(steps: Sequence[Measured], log: Path, at_once: int) -> str:
    folds = fitting_seconds(log)
    inside = folds.sum() / at_once
    return f"{len(folds):5} {inside:7.1f} {seconds(steps) - inside:7.1f}"


def _features_agree(workspace: Path, out: Path) -> str:
    theirs = pd.read_parquet(out / "features.parquet")
    rows = "from features.daily where ticker in (select unnest(?))"
    return (
        f"features within {feature_gap(query(workspace, rows, list(set(theirs['ticker']))), theirs):.0e} sd"
    )


def query(workspace: Path, sql: str, *parameters: object) -> pd.DataFrame:
    with connect(Workspace.at(workspace)) as connection:
        return connection.execute(sql, parameters).df()
