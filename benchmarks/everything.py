"""Every command, each study as a Prefect flow, and every view, on simulated inputs of three sizes.

python -m benchmarks.everything [small] [usual] [large]

Each command runs once, in a new process and in a user's order.
"""

import os
import sys
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmarks.common.markets import universe, write_files
from benchmarks.common.measure import FOLDHOUSE, Measured, measured
from foldhouse.cli.console import print_rows
from foldhouse.flows.serve.server import Server, own_server
from foldhouse.flows.studies.minute.study import simulated_bars
from foldhouse.ml.minute.simulation import MinuteMarket
from foldhouse.studies import STUDIES
from foldhouse.warehouse.build.ranking import FEWEST_STOCKS
from foldhouse.warehouse.ingest.sec.simulation import Filers, write_filers
from foldhouse.warehouse.store import connect
from tests.stand_ins import KEY, FredStandIn, MassiveStandIn, Stock, YahooStandIn, trading_days

# What a study spends inside XGBoost and PyTorch is measured elsewhere; here it would hide the rest.
SETTINGS = """
[daily]
models = "baselines,ridge,logistic"
[revenue]
preset = "quick"
[minute]
preset = "quick"
epochs = 1
[decomposition]
preset = "quick"
models = "ssa_vmd_bigru"
start = 2018-01-01
[ranking]
models = "ridge"
top_k = 5
[schedule]
fetch = false
[services]
yahoo_requests_per_minute = 1000000
massive_requests_per_minute = 1000000
"""
Step = tuple[str, list[object]]


@dataclass(frozen=True)
class Size:
    tickers: int  # of 4,000 days
    few: int  # macro series, fetched symbols, and tickers with three months of minutes
    decomposed: int
    filers: int  # of nine years
    markets: int


SIZES = {
    "small": Size(1, 1, 1, 100, 2),
    "usual": Size(30, 2, 1, 500, 5),
    "large": Size(300, 20, 10, 5000, 50),
}


def write_inputs(folder: Path, size: Size) -> None:
    bars = pd.concat(universe(size.tickers))
    last = bars["date"].max()
    write_files(bars[bars["date"] < last], folder / "prices")
    write_files(bars[bars["date"] == last], folder / "next")
    stocks = bars[bars["ticker"].str.startswith("S") & (bars["date"] < last)]
    stocks[["ticker"]].drop_duplicates().assign(start="2000-01-03", end="").to_csv(
        folder / "members.csv", index=False
    )
    random = np.random.default_rng(0)
    tested = stocks[stocks["date"] > "2016-01-01"][["ticker", "date"]].rename(columns={"date": "target_date"})
    tested.assign(y_pred=random.normal(0, 0.002, len(tested))).to_csv(folder / "forecasts.csv", index=False)
    rows = stocks.loc[stocks["date"].dt.day == 15, ["ticker", "date"]]
    rows.assign(rating=random.normal(size=len(rows))).to_csv(folder / "ratings.csv", index=False)
    months = pd.period_range("1990-01", "2025-12", freq="M").strftime("%Y%m")
    factors = pd.DataFrame(
        random.normal(0, 3, (len(months), 4)).round(2), months, ["Mkt-RF", "SMB", "HML", "RF"]
    )
    factors.assign(RF=0.2).to_csv(folder / "factors.csv")
    for name in ("macro", "minutes", "sec"):
        (folder / name).mkdir()
    days = pd.bdate_range("1990-01-01", "2025-12-31", name="observation_date")
    for number in range(size.few):
        pd.DataFrame({f"M{number}": random.normal(size=len(days))}, days).to_csv(
            folder / "macro" / f"{number}.csv"
        )
        minutes = simulated_bars(
            f"S{number:04}", MinuteMarket(), date(2024, 10, 1), date(2024, 12, 31), number
        )
        pq.write_table(minutes, folder / "minutes" / f"{number}.parquet")
    write_filers(folder / "sec", Filers(size.filers))
    figures = {
        "cik": 10**7 + np.arange(size.filers),
        "sic": 2834,
        "period_end": "2019-12-31",
        "filed": "2020-03-02",
    }
    pd.DataFrame(figures).assign(metric="revenue", value=5e6).to_csv(folder / "figures.csv", index=False)


def steps(folder: Path, size: Size) -> Iterator[Step]:
    few = [f"F{number}" for number in range(size.few)]
    decomposed = ",".join(f"S{number:04}" for number in range(size.decomposed))
    yield "--help", ["--help"]
    yield "load prices", ["load", "prices", folder / "prices"]
    yield "load universe", ["load", "universe", folder / "members.csv"]
    yield "declare", ["declare", "S0000", "2020-03-02", "--real"]
    yield "build", ["build"]
    yield "run daily", ["run", "daily"]
    yield "run daily, unchanged", ["run", "daily"]
    yield "forecast, unchanged", ["forecast"]
    yield "sql, a table", ["sql", "from results.runs"]
    yield "status", ["status"]
    yield "report", ["report"]
    yield "export", ["export", "--format", "parquet"]
    yield "rerun", ["rerun", "latest"]
    yield "score", ["score", folder / "forecasts.csv"]
    yield "score --kind position", ["score", folder / "forecasts.csv", "--kind", "position"]
    yield "load table", ["load", "table", "ratings", folder / "ratings.csv", "--lag", 1]
    yield "run daily --try", ["run", "daily", "--try", "ratings.rating"]
    yield "remove table", ["remove", "table", "ratings"]
    yield "undo", ["undo"]
    yield "run volatility", ["run", "volatility"]
    yield "load factors", ["load", "factors", folder / "factors.csv"]
    if size.tickers >= FEWEST_STOCKS:
        yield "run ranking", ["run", "ranking"]
        yield "score --kind signal", ["score", folder / "forecasts.csv", "--kind", "signal"]
    yield "refresh, the first", ["refresh"]
    (folder / "next").rename(folder / "workspace" / "inbox" / "next")
    yield "refresh, a day later", ["refresh"]
    yield "run daily, a day later, as a Prefect flow", ["run", "daily"]
    yield "run decomposition", ["run", "decomposition", "--ticker", decomposed]
    yield "load minutes", ["load", "minutes", folder / "minutes"]
    yield "run minute", ["run", "minute"]
    yield "load macro", ["load", "macro", folder / "macro"]
    yield "load sec", ["load", "sec", folder / "sec"]
    yield "run revenue", ["run", "revenue"]
    yield "views", []
    yield "load fundamentals", ["load", "fundamentals", folder / "figures.csv"]
    yield "fetch prices", ["fetch", "prices", *few]
    yield "fetch macro", ["fetch", "macro", *few]
    yield "fetch minutes", ["fetch", "minutes", *few, "--start", "2025-12-01", "--end", "2025-12-31"]
    yield "backup", ["backup", folder / "backup"]
    yield "restore", ["restore", folder / "backup"]
    yield "prune", ["prune", "--older-than", 0]
    yield "calibrate", ["calibrate", "--markets", size.markets, "--horizon", 1, "--models", "ridge"]


def time_size(size: Size, prefect: Server) -> dict[str, str]:
    cells = {}
    with (
        tempfile.TemporaryDirectory() as name,
        YahooStandIn() as yahoo,
        FredStandIn() as fred,
        MassiveStandIn() as massive,
    ):
        folder, workspace = Path(name), Path(name, "workspace")
        write_inputs(folder, size)
        workspace.mkdir()
        (workspace / "foldhouse.toml").write_text(SETTINGS)
        environment = os.environ | _stock_the_services(yahoo, fred, massive, size)
        for label, arguments in steps(folder, size):
            if not arguments:
                cells |= _time_views(workspace)
                continue
            tracked = prefect.client_settings if "Prefect" in label else {}
            cells[label] = _cell(measured([FOLDHOUSE, "-w", workspace, *arguments], environment | tracked))
            print(label, cells[label], file=sys.stderr, flush=True)
    return cells


def _stock_the_services(
    yahoo: YahooStandIn, fred: FredStandIn, massive: MassiveStandIn, size: Size
) -> dict[str, str]:
    names, days = [f"F{number}" for number in range(size.few)], trading_days("2010-01-04", "2025-12-31")
    yahoo.stocks = {name: Stock(days) for name in names}
    months = pd.date_range("1990-01-01", "2025-10-01", freq="MS")
    fred.series = dict.fromkeys(
        names, tuple((m.date(), (m + pd.Timedelta(days=35)).date(), 3.5) for m in months)
    )
    minutes = [
        pd.date_range(f"{day:%F} 09:30", periods=390, freq="min", tz="America/New_York") for day in days[-22:]
    ]
    massive.starts = dict.fromkeys(names, minutes[0].append(minutes[1:]))
    addresses = {"YAHOO": yahoo, "FRED": fred, "FRED_API": fred, "MASSIVE": massive}
    keys = dict.fromkeys(("FRED_API_KEY", "MASSIVE_API_KEY"), KEY)
    return keys | {f"FOLDHOUSE_SERVICES__{name}_URL": service.url for name, service in addresses.items()}


def _time_views(workspace: Path) -> dict[str, str]:
    """Each view for the newest run of each study; the slowest counts. Every row and column is computed."""
    cells = {}
    with connect(workspace) as connection:
        runs = connection.sql(
            "select max(run_id) from results.runs where study in ? group by study", params=[list(STUDIES)]
        )
        views = connection.sql(
            "select view_name from duckdb_views() where schema_name = 'metrics' order by 1"
        )
        filters = [f"where run_id = '{run_id}'" for (run_id,) in runs.fetchall()]
        for (view,) in views.fetchall():
            seconds = []
            for only in [""] if view.startswith("live_") else filters:
                start = time.perf_counter()
                connection.sql(f"select sum(hash(t)) from metrics.{view} as t {only}").fetchall()
                seconds.append(time.perf_counter() - start)
            cells[f"metrics.{view}"] = f"{max(seconds):.2f} s"
    return cells


def _cell(result: Measured) -> str:
    return f"{result.seconds:.{2 if result.seconds < 1 else 1}f} s, {result.peak_gb:.1f} GB"


def main(names: list[str]) -> None:
    with tempfile.TemporaryDirectory() as home, own_server(Path(home), port=0) as server:
        os.environ["PREFECT_HOME"] = home
        os.environ.pop("PREFECT_API_URL", None)
        columns = [time_size(SIZES[name], server) for name in names]
    print_rows(
        ["SIMULATED inputs", *names],
        [(label, *(cells.get(label, "") for cells in columns)) for label in columns[-1]],
    )
    floor = min(measured([sys.executable, "-c", "import duckdb"]).seconds for _ in range(5))
    print(f'python -c "import duckdb": {floor:.3f} s')


if __name__ == "__main__":
    main(sys.argv[1:] or list(SIZES))
