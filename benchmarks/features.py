"""The 31 features in SQL against pandas groupby, and the gate against the build. Simulated bars.

python -m benchmarks.features [TICKERS]
"""

import multiprocessing
import resource
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

from benchmarks.common.markets import land_universe
from benchmarks.plain.pandas_features import pandas_features
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.daily import build_daily
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def after_new_bars(workspace: Workspace) -> float:
    """The checks on each bar, the features and the targets. A fingerprint ends with the hash of the raw rows."""
    with writing(workspace) as draft:
        draft.connection.execute(
            "update meta.builds set fingerprint = fingerprint || '+' where tag in ('bars', 'daily')"
        )
        return seconds(lambda: build_daily(draft, [1], []))


def in_sql(workspace: Workspace) -> float:
    with connect(workspace) as connection:
        [(sql,)] = connection.sql(
            "select compiled_sql from meta.models where relation = 'features.daily'"
        ).fetchall()

        def once() -> float:
            connection.execute("drop table if exists temp.features")
            return seconds(lambda: connection.execute(f"create temp table features as {sql}"))

        return min(once() for _ in range(3))


def in_pandas(workspace: Workspace) -> float:
    with connect(workspace) as connection:
        bars = connection.sql(
            "select * exclude (last_close, as_of, day_number, bar_number) from staging.daily_bars"
        ).df()
    return min(seconds(lambda: pandas_features(bars)) for _ in range(3))


def gate(workspace: Workspace, tickers: tuple[str, ...] = ()) -> float:
    """Every check before training, with Great Expectations' import, and freezing the rows."""
    from foldhouse.flows.run.record import Run
    from foldhouse.flows.studies.daily.study import Daily
    from foldhouse.flows.studies.flow import build, probe_training

    study = Daily(DailySettings(tickers=list(tickers)))
    run = Run.new(workspace, "build", study.settings)
    for recipe in study.recipes:
        recipe.build()  # training would import these libraries anyway
    with writing(workspace) as draft:

        def every_check() -> None:
            run.record.data_fingerprint = build(run, draft, study, for_training=True).fingerprint
            probe_training(run, study)

        return seconds(every_check)


def gate_one(workspace: Workspace) -> float:
    return gate(workspace, ("S0000",))


def with_peak(case: Callable[[Workspace], float], workspace: Workspace) -> tuple[float, float]:
    return case(workspace), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20


def alone(function: Callable[..., object], *arguments: object):
    """In a process of its own, so that its peak memory is its own."""
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as process:
        return process.submit(function, *arguments).result()


def main(tickers: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(folder)
        alone(land_universe, workspace, tickers)
        alone(after_new_bars, workspace)
        times = {}
        print(f"{tickers} simulated tickers x 4,000 days")
        for case in (in_pandas, in_sql, after_new_bars, gate, gate_one):
            times[case], peak = alone(with_peak, case, workspace)
            print(f"{case.__name__:14} {times[case]:7.2f} s {peak:6.2f} GB", flush=True)
    print(f"SQL is {times[in_pandas] / times[in_sql]:.1f}x pandas")
    print(f"The gate takes {times[gate] / times[after_new_bars]:.1f}x the build")


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else 500)
