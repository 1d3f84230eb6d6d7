"""The ranking study on simulated markets of 20 years, monthly, with its default features and models.

python -m benchmarks.ranking_scale [STOCKS...]    # default: 300 3000
"""

import sys
import tempfile
from datetime import date
from pathlib import Path

import pandas as pd

from benchmarks.common.measure import foldhouse
from foldhouse.ml.ranking.simulation import StockMarket
from foldhouse.warehouse.calendars import NEW_YORK, days_between
from foldhouse.workspace import bytes_in

AT_ONCE = 300


def write_market(folder: Path, stocks: int, first: date, last: date) -> None:
    """stocks/*.parquet and stocks.csv, the members."""
    (folder / "stocks").mkdir()
    days, members = days_between(NEW_YORK, first, last), []
    for part, done in enumerate(range(0, stocks, AT_ONCE)):
        bars, spells = StockMarket(min(AT_ONCE, stocks - done), seed=part, prefix=f"SIM{part}").simulate(days)
        bars.to_parquet(folder / "stocks" / f"part{part}.parquet")
        members.append(spells)
    pd.concat(members).to_csv(folder / "stocks.csv", index=False)


def main() -> None:
    for stocks in map(int, sys.argv[1:] or [300, 3000]):
        with tempfile.TemporaryDirectory() as name:
            folder, workspace = Path(name), Path(name, "workspace")
            write_market(folder, stocks, date(2006, 1, 1), date(2025, 12, 31))
            load = foldhouse(workspace, "load", "prices", folder / "stocks")
            foldhouse(workspace, "load", "universe", folder / "stocks.csv")
            run = foldhouse(workspace, "run", "ranking")
            print(
                f"{stocks:,} simulated stocks: load {load.seconds:.0f} s and {load.peak_gb:.1f} GB, "
                f"run {run.seconds:.0f} s and {run.peak_gb:.1f} GB, {bytes_in(workspace) / 1e9:.1f} GB on disk",
                flush=True,
            )


if __name__ == "__main__":
    main()
