"""How long `foldhouse report` takes, and how large its page is, at one ticker and at many.

python -m benchmarks.reports [WORKSPACE RUN] [--tickers 500]

The run's tickers are copied under new names up to that number. With no run, the forecasts are simulated.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.evaluation.made_up import noise_forecasts, outcomes, store_folds, store_run
from foldhouse.flows.studies.analysis import analyse
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.results.blocks import insert
from foldhouse.warehouse.results.runs import find_run
from foldhouse.warehouse.store import Connection, Draft, writing
from foldhouse.workspace import Workspace

MODELS = ["zero", "historical_mean", "ridge", "logistic", "trees", "bilstm", "transformer", "stack"]
DAYS = 3126


def simulate(draft: Draft) -> str:
    rows = outcomes("SIMULATED", DAYS)
    store_run(draft.connection, "simulated", noise_forecasts(rows, MODELS))
    store_folds(draft.connection, "simulated", rows)
    analyse(draft, "simulated")
    return "simulated"


def replicate(connection: Connection, run_id: str, new_id: str, count: int) -> None:
    known = connection.execute(
        "select distinct ticker from results.folds where run_id = ? order by 1", [run_id]
    )
    tickers = [ticker for (ticker,) in known.fetchall()]
    connection.execute(
        "create or replace temp table copies as select unnest($old) as ticker, unnest(range($new)) as copy",
        [(tickers * count)[:count], count],
    )
    tables = connection.sql(
        "select table_name, bool_or(column_name = 'ticker') from duckdb_columns() "
        "where schema_name = 'results' group by 1"
    )
    for table, has_ticker in tables.fetchall():
        columns = "exclude (copy) replace ($new as run_id, ticker || '-' || copy as ticker)"
        source = (
            f"{columns} from results.{table} join copies using (ticker) where run_id = $old order by copy"
        )
        if not has_ticker:
            source = f"replace ($new as run_id) from results.{table} where run_id = $old"
        insert(connection, f"results.{table}", f"select * {source}", old=run_id, new=new_id)


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("workspace", nargs="?")
    parser.add_argument("run", nargs="?")
    parser.add_argument("--tickers", type=int, default=500)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(folder)
        if arguments.workspace:
            shutil.copy(Workspace.at(arguments.workspace).database, workspace.database)
        sizes = {"one": 1, "many": arguments.tickers}
        with writing(workspace) as draft:
            dbt.build(draft, ["daily_metrics"])
            source = (
                find_run(draft.connection, arguments.run).run_id if arguments.workspace else simulate(draft)
            )
            for run_id, count in sizes.items():
                replicate(draft.connection, source, run_id, count)
            rows = dict(
                draft.connection.sql("select run_id, count(*) from results.predictions group by 1").fetchall()
            )
        for run_id, count in sizes.items():
            start = time.perf_counter()
            command = [Path(sys.executable).with_name("foldhouse"), "-w", workspace.root, "report", run_id]
            subprocess.run(command, check=True, capture_output=True)
            seconds = time.perf_counter() - start
            size = (workspace.reports / run_id / "index.html").stat().st_size
            print(
                f"{count:5} tickers {rows[run_id]:12,} forecasts {seconds:6.1f} s   "
                f"front page {size / 1e6:.2f} MB"
            )


if __name__ == "__main__":
    main()
