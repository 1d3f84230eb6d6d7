"""From the SEC's quarterly ZIPs to firm-years, against pandas, on simulated quarters of real size.

python -m benchmarks.sec [--quarters 2 4 8] [--facts 3000000] [--folder DIR]
"""

import argparse
import resource
import sys
import tempfile
import time
import zipfile
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.plain.pandas_firm_years import firm_years
from foldhouse.flows.sec import load_sec
from foldhouse.warehouse import store
from foldhouse.warehouse.build import compiling
from foldhouse.warehouse.ingest.sec.landing import SEEDS
from foldhouse.warehouse.ingest.sec.quarters import SIMULATED
from foldhouse.warehouse.ingest.sec.simulation import NEW_NUMBERS, Filers, Quarter
from foldhouse.workspace import Workspace

FILERS = 7500
METRICS = pd.read_csv(SEEDS / "sec_metrics.csv")["metric"].tolist()

# The rest of a quarter: segments and 10-Q lines under the tags that are wanted, and other or custom tags.
FILLER = """
    select
        adsh,
        case when kind < 50 then $tags[1 + (draw % len($tags))::integer]
            else 'OtherOperatingActivitiesLineItemNumber' || draw % 4000 end as tag,
        if(kind >= 90, adsh, 'us-gaap/2020') as version,
        period - 10000 * (draw // 7 % 2) as ddate,
        [0, 1, 2][1 + (draw // 11 % 3)::integer] as qtrs,
        'USD' as uom,
        if(kind < 35 or (kind < 50 and form <> '10-Q'), 'BusinessSegments=Segment' || draw % 97 || ';', null)
            as segments,
        (draw % 900000 * 1000)::decimal(28, 4) as value
    from (select hash(range) >> 8 as draw, hash(range, 1) % 100 as kind, hash(range, 2) as pick from range($rows))
    inner join (select *, row_number() over () - 1 as place from submissions) on place = pick % $filings
"""


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_gb: float
    totals: list[float]  # rows, then each metric's sum


def write_full_size(quarter: Quarter, path: Path, facts: int) -> None:
    tags = pd.read_csv(SEEDS / "sec_tags.csv").query("metric != 'revenue' and priority == 1")["tag"].tolist()
    with store.open_database() as connection, tempfile.TemporaryDirectory() as scratch:
        connection.register("submissions", quarter.submissions)
        connection.register(
            "numbers", quarter.numbers.reindex(columns=NEW_NUMBERS).astype({"segments": "string"})
        )
        sizes = {"rows": max(0, facts - len(quarter.numbers)), "filings": len(quarter.submissions)}
        numbers = f"select * replace (value::decimal(28, 4) as value) from numbers union all by name {FILLER}"
        connection.execute(f"copy ({numbers}) to '{scratch}/num.txt' (sep '\t')", sizes | {"tags": tags})
        with zipfile.ZipFile(
            partial_file := path.with_suffix(".part"), "w", zipfile.ZIP_DEFLATED, compresslevel=3
        ) as archive:
            archive.comment = SIMULATED
            archive.writestr("sub.txt", quarter.submissions.to_csv(sep="\t", index=False))
            archive.write(f"{scratch}/num.txt", "num.txt")
    partial_file.replace(path)


def simulate(folder: Path, quarters: int, facts: int) -> list[Path]:
    paths = [folder / f"{facts}-{number:02}.zip" for number in range(quarters)]
    if not all(path.exists() for path in paths):
        for path, quarter in zip(paths, Filers(FILERS, first_year=2010, years=16).quarters(), strict=False):
            if not path.exists():
                write_full_size(quarter, path, facts)
    return paths


def with_foldhouse(paths: Sequence[Path]) -> list[float]:
    """In a new workspace, so dbt's start and its parse of the whole project are included."""
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(folder)
        load_sec(workspace, paths)
        with store.writing(workspace) as draft:
            compiling.invoke(
                draft.workspace,
                draft.path,
                ["build", "--select", "+firm_years", "--resource-types", "model", "seed"],
            )
            sums = ", ".join(f"coalesce(sum({metric}), 0)" for metric in METRICS)
            return list(
                draft.connection.sql(f"select count(*), {sums} from staging.firm_years").fetchall()[0]
            )


def with_pandas(paths: Sequence[Path], engine: str) -> list[float]:
    table = firm_years(paths, engine)
    return [len(table), *table[METRICS].sum()]


def _timed(work: Callable[[Sequence[Path]], list[float]], paths: Sequence[Path]) -> Measured:
    start = time.perf_counter()
    totals = work(paths)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    return Measured(time.perf_counter() - start, peak / 2**30, totals)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quarters", type=int, nargs="+", default=[2, 4, 8])
    parser.add_argument("--facts", type=int, default=3_000_000, help="in each quarter")
    parser.add_argument("--folder", type=Path, help="keeps the ZIPs for the next run")
    parser.add_argument("--engines", nargs="*", default=["c", "pyarrow"], help="pandas' CSV parsers")
    arguments = parser.parse_args()
    works = {"foldhouse": with_foldhouse} | {
        f"pandas {e}": partial(with_pandas, engine=e) for e in arguments.engines
    }
    # A process for each job, so that each has its own peak of memory.
    pool = ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1)
    with pool, tempfile.TemporaryDirectory() as scratch:
        paths = pool.submit(
            simulate, arguments.folder or Path(scratch), max(arguments.quarters), arguments.facts
        ).result()
        print(
            f"SIMULATED quarters of {arguments.facts:,} facts\nquarters  engine          seconds  peak GB  ratio"
        )
        for quarters in arguments.quarters:
            results = {
                name: pool.submit(_timed, work, paths[:quarters]).result() for name, work in works.items()
            }
            for name, result in results.items():
                pd.testing.assert_series_equal(
                    pd.Series(result.totals), pd.Series(results["foldhouse"].totals)
                )
                ratio = result.seconds / results["foldhouse"].seconds
                print(
                    f"{quarters:8}  {name:14} {result.seconds:8.1f} {result.peak_gb:8.2f} {ratio:6.1f}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
