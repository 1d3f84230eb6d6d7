"""Each metrics view for one run of simulated forecasts: alone, among ten other runs, and in pandas and statsmodels.

python -m benchmarks.metrics [TICKERS]
"""

import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial

import pandas as pd

from benchmarks.evaluation import in_pandas
from benchmarks.evaluation.made_up import BASELINES, noise_forecasts, outcomes, store_folds, store_run
from foldhouse.cli.console import print_rows
from foldhouse.flows.studies.analysis import analyse
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.results.blocks import insert
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

MODELS = [*BASELINES, "logistic", "a", "b", "c", "d", "e"]
RUN, *OTHER_RUNS = (f"20250101-120000-{number:06}" for number in range(11))


def seconds(work: Callable[[], object], repeats: int = 1) -> float:
    return min(timeit.repeat(work, number=1, repeat=repeats))


def time_views(workspace: Workspace) -> dict[str, float]:
    """The better of two, with every row fetched."""

    def read(view: str) -> None:
        connection.sql(f"from {view} where run_id = '{RUN}'").to_arrow_table()

    with connect(workspace) as connection:
        views = connection.sql("select relation from meta.models order by all").fetchall()
        return {view.removeprefix("metrics."): seconds(partial(read, view), 2) for (view,) in views}


def time_pandas(predictions: pd.DataFrame) -> dict[str, float]:
    """It starts with the rows in memory, and finds the common window once for all views."""
    times = {"common_predictions": seconds(lambda: in_pandas.common_window(predictions))}
    common = in_pandas.common_window(predictions.assign(is_baseline=predictions.model.isin(BASELINES)))
    tables: dict[str, pd.DataFrame] = {}
    for view in in_pandas.VIEWS:
        times[view] = seconds(lambda view=view: tables.update({view: getattr(in_pandas, view)(common)}))
    times["significance"] = seconds(lambda: in_pandas.significance(common, tables["model_comparison"]))
    return times


def copy_run(workspace: Workspace) -> None:
    with writing(workspace) as draft:
        tables = draft.connection.sql(
            "select table_name from information_schema.tables where table_schema = 'results'"
        )
        for (table,) in tables.fetchall():
            for other in OTHER_RUNS:
                rows = f"select * replace ($other as run_id) from results.{table} where run_id = $run"
                insert(draft.connection, f"results.{table}", rows, other=other, run=RUN)


def main(tickers: int = 30) -> None:
    rows = pd.concat([outcomes(f"T{number:03}", 2520) for number in range(tickers)], ignore_index=True)
    predictions = noise_forecasts(rows, MODELS)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(folder)
        with writing(workspace) as draft:
            dbt.build(draft, ["daily_metrics"])
            store_run(draft.connection, RUN, predictions)
            store_folds(draft.connection, RUN, rows)
            resampling = seconds(lambda: analyse(draft, RUN))
        alone = time_views(workspace)
        copy_run(workspace)
        crowded = time_views(workspace)
    pandas = time_pandas(predictions)
    print(f"{len(predictions):,} simulated predictions in one run; seconds")
    print_rows(
        ["view", "sql", "among_ten_more_runs", "pandas"],
        [(view, alone[view], crowded[view], pandas.get(view)) for view in alone],
    )
    # Each view's time already includes finding the common window.
    shared = pandas.keys() - {"common_predictions"}
    ours, theirs = sum(alone[view] for view in shared), sum(pandas.values())
    print(
        f"The {len(shared)} views that both compute: {ours:.1f} s against {theirs:.1f} s, {theirs / ours:.1f}x"
    )
    print(f"Among ten more runs, the worst slowdown is {max(crowded[v] / alone[v] for v in alone):.2f}x")
    print(f"The bootstraps that end a run took {resampling:.1f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
