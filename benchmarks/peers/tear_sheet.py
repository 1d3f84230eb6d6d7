"""The judging of a daily signal, against Alphalens. docs/ranking-views.md gives the method.

python -m benchmarks.peers.tear_sheet --env ../peers [--bars FILE.parquet]
"""

import argparse
import resource
import sys
import tempfile
from pathlib import Path

import duckdb
import pandas as pd

from benchmarks.common.measure import measured
from benchmarks.evaluation.rankings import store_ranking
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

ROOT = Path(__file__).parents[2]
STOCKS, DAYS, YEAR = 500, 4000, 252
# A stock's close is carried to the end, so that both sides sell one that vanishes at its last close.
SIGNAL = f"""
    with filled as (
        select date::timestamp as date, ticker, bars.close as traded,
            last_value(bars.close ignore nulls) over so_far as price
        from (select distinct date from bars order by date desc limit {DAYS + YEAR})
        cross join (select distinct ticker from bars)
        left join bars using (date, ticker)
        window so_far as (partition by ticker order by date)
    )
    select date, ticker, price as close,
        (0 * traded + lag(price, 21) over so_far / lag(price, {YEAR}) over so_far)::float as score
    from filled window so_far as (partition by ticker order by date)
    qualify dense_rank() over (order by date) > {YEAR} and price is not null
    order by date, ticker
"""
OUTCOMES = """
    select date::date as decision_date, ticker, true as is_ranked, false as vanished, decision_date as entry_date,
        (lead(date) over so_far)::date as exit_date, lead(close) over so_far / close - 1 as outcome, score
    from read_parquet(?) window so_far as (partition by ticker order by date)
    qualify score is not null
"""
FIGURES = """
    from (select decision_date, rank_ic from metrics.ranking_by_date) inner join (
        pivot (select decision_date, fifth, outcome, n_new / n_stocks as new from results.ranking_fifths)
        on fifth using first(outcome) as outcome, first(new) as share_new
    ) using (decision_date)
"""


def write_signal(folder: Path, source: Path | None) -> None:
    """Momentum, on the bars of a file with ticker, date and adj_close, or on SIMULATED ones."""
    from benchmarks.common.markets import random_bars

    if source:
        bars = pd.read_parquet(source, columns=["ticker", "date", "adj_close"]).rename(
            columns={"adj_close": "close"}
        )
    else:
        bars = random_bars([f"S{number:04}" for number in range(STOCKS)], DAYS + YEAR, 0)
    duckdb.connect().register("bars", bars).sql(SIGNAL).write_parquet(str(folder / "signal.parquet"))


def judge(folder: Path) -> None:
    """Foldhouse's side: from that file to a new warehouse with every view, and the figures read back from it."""
    with writing(Workspace.at(folder / "workspace")) as draft:
        dbt.build(draft, ["ranking_metrics"])
        connection = draft.connection
        rows = connection.sql(OUTCOMES, params=[str(folder / "signal.parquet")]).to_arrow_table()
        scores = {"signal": rows["score"].to_numpy()}
        store_ranking(connection, "race", rows.drop_columns("score"), scores, rebalance="daily", lag=0)
        connection.sql("from metrics.ranking_summary, metrics.ranking_quantiles").fetchall()
        connection.sql(FIGURES).write_parquet(str(folder / "foldhouse.parquet"))


def gaps(ours: pd.DataFrame, theirs: pd.DataFrame) -> pd.DataFrame:
    """By figure: the share of dates on which the sides agree to 1e-6, and the gap between their means."""
    ours = ours.set_index(pd.to_datetime(ours.pop("decision_date")))
    ours = ours.rename(columns=lambda name: f"{name[2:]}_{name[0]}" if name[0].isdigit() else name)
    differences = ours.loc[theirs.index, list(theirs)] - theirs
    found = pd.DataFrame(
        {"equal on": (differences.abs() < 1e-6).mean(), "gap of means": differences.mean().abs()}
    )
    if not ((found["equal on"] > 0.9) & (found["gap of means"] < 1e-4)).all():
        raise ValueError(f"The sides disagree:\n{found}")
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--env", type=Path, required=True, help="the peers' virtual environment")
    parser.add_argument(
        "--bars", type=Path, help="Parquet with ticker, date and adj_close; default: simulated"
    )
    given = parser.parse_args()
    ours = f"import sys, pathlib; from {__spec__.name} import judge; judge(pathlib.Path(sys.argv[1]))"
    sides = {
        "foldhouse": [sys.executable, "-c", ours],
        "alphalens": [
            given.env.absolute() / "bin" / "python",
            "-m",
            "benchmarks.peers.drivers.with_alphalens",
        ],
    }
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_signal(folder, given.bars)
        with writing(Workspace.at(folder / "warm")) as draft:  # dbt compiles once for an installation
            dbt.build(draft, ["ranking_metrics"])
        for name, command in sides.items():
            before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
            run = measured([*command, folder], cwd=ROOT)
            cpu = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
            print(f"{name:10} {run.seconds:6.1f} s wall {cpu:6.1f} s CPU {run.peak_gb:5.2f} GB", flush=True)
        print(gaps(*(pd.read_parquet(folder / f"{name}.parquet") for name in sides)))


if __name__ == "__main__":
    main()
