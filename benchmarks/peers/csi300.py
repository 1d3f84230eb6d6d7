"""Qlib's own example against the ranking study, from the same two files. docs/benchmarks.md gives the method.

python -m benchmarks.peers.csi300 --env ../peers FOLDER    (with prices.parquet and members.csv)
"""

import argparse
import json
import os
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.common.measure import Measured, foldhouse, measured
from benchmarks.peers.races import ROOT, query, row, seconds
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

STUDY = "run ranking --features alpha158 --models boosted --rebalance daily --test-start 2017-01-01 --end 2020-08-01"
MLFLOW = {"MLFLOW_ALLOW_FILE_STORE": "true", "MLFLOW_DISABLE_TELEMETRY": "true"}
FEATURES_ALONE = """
import sys
from foldhouse.features import ALPHA158
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build.ranking import build_ranked_rows, build_sets
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

with writing(Workspace.at(sys.argv[1])) as draft:
    build_ranked_rows(draft, RankingSettings(rebalance="daily"))
    build_sets(draft, ALPHA158)
    draft.connection.sql("from features.ranking_alpha158 where feature_date <= '2020-08-01'").to_arrow_table()
"""
# Across a suspension Qlib counts days, and Foldhouse bars. Across a split, only Foldhouse adjusts the volumes.
UNBROKEN = """
    from features.ranking_alpha158
    semi join (
        select ticker, date as feature_date
        from staging.daily_bars
        join (select ticker, date, volume as delivered from raw.daily_bars) using (ticker, date)
        window days as (partition by ticker order by date)
        qualify day_number - lag(day_number, 61) over days = 61 and stretch = lag(stretch, 61) over days
            and abs(volume / delivered / lag(volume / delivered, 61) over days - 1) < 1e-9
    ) using (ticker, feature_date)
    where ticker in (select unnest(?))
"""


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--env", type=Path, required=True, help="the peers' virtual environment")
    parser.add_argument("--job", choices=["features", "example"], help="default: both")
    parser.add_argument("folder", type=Path)
    given = parser.parse_args()
    folder = given.folder.resolve()
    # As after an installation's first run, which compiles the dbt project.
    with tempfile.TemporaryDirectory() as scratch, writing(Workspace.at(scratch)) as draft:
        tags = ["bars", "ranking", "ranking_alpha158", "ranking_metrics", "live_metrics"]
        dbt.build(draft, tags, ranking={"rebalance": "daily", "lag": 1})
    for job in [given.job] if given.job else ["features", "example"]:
        with tempfile.TemporaryDirectory() as scratch:
            workspace, out = Path(scratch) / "workspace", Path(scratch)
            steps = [
                foldhouse(workspace, "load", kind, folder / file)
                for kind, file in {"prices": "prices.parquet", "universe": "members.csv"}.items()
            ]
            steps.append(ours(job, workspace))
            driver = [given.env.absolute() / "bin/python", "-m", "benchmarks.peers.drivers.qlib_example"]
            peer, figures = (
                measured([*driver, job, folder, out], os.environ | MLFLOW, ROOT),
                out / "figures.json",
            )
            theirs = json.loads(figures.read_text())
            print(f"\n{job:21} {'wall s':>7} {'GB':>5} {'/ ours':>6}")
            print(f"{row('foldhouse', steps, seconds(steps))}   loading {seconds(steps[:2]):.1f} s of it")
            print(f"{row('qlib', [peer], seconds(steps))}   conversion {theirs['conversion']:.1f} s of it")
            if job == "features":
                print(agreement(workspace, pd.read_parquet(out / "features.parquet")))
            else:
                [rank_ic] = query(workspace, "from metrics.ranking_summary where model = 'boosted'")[
                    "rank_ic"
                ]
                print(f"rank IC: Foldhouse {rank_ic:.4f}, Qlib {theirs['rank_ic']:.4f}", flush=True)


def ours(job: str, workspace: Path) -> Measured:
    if job == "features":
        return measured([sys.executable, "-c", FEATURES_ALONE, workspace])
    return foldhouse(workspace, *STUDY.split(), "--set", "refit=never")


def agreement(workspace: Path, theirs: pd.DataFrame) -> str:
    """Qlib works in single precision."""
    keys = ["ticker", "feature_date"]
    own = query(workspace, UNBROKEN, theirs["ticker"].unique().tolist()).astype(
        {"feature_date": "datetime64[ns]"}
    )
    own, theirs = own.set_index(keys).align(theirs.set_index(keys), join="inner")
    agrees = np.isclose(own, theirs, rtol=1e-3, atol=1e-4, equal_nan=True).mean(axis=0)
    worst = pd.Series(agrees, own.columns).nsmallest(3)
    return (
        f"{own.shape[1]} features on {len(own):,} rows: {agrees.mean():.4%} of values agree; the worst are "
        + ", ".join(f"{name} {share:.2%}" for name, share in worst.items())
    )


if __name__ == "__main__":
    main()
