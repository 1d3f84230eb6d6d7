"""The files that the manual's commands name. All are simulated."""

from datetime import date

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from benchmarks.common.markets import random_bars
from benchmarks.common.variants import moving_average_rules
from benchmarks.ranking_scale import write_market
from foldhouse.flows.studies.minute.study import simulated_bars
from foldhouse.ml.minute.simulation import MinuteMarket
from tests.revenue.filings import Filing, fact, write_quarter

PRICE_FOLDERS = ("prices", "my_prices", "downloads")


def write_example_files(folder):
    _write_prices(folder)
    write_market(folder, 40, date(2012, 1, 1), date(2018, 12, 31))
    minutes = simulated_bars("SPY", MinuteMarket(), date(2024, 9, 3), date(2024, 9, 6))
    pq.write_table(minutes, folder / "SPY_1min.parquet")
    _write_vintages(folder / "alfredgraph.csv")
    (folder / "members.csv").write_text("ticker,start,end\nAAPL,2010-01-04,\nMSFT,2010-01-04,\n")
    _write_shorts(folder / "shorts.csv")
    filing = Filing(1, 20200301, [fact("Revenues", 20191231, 110), fact("Revenues", 20181231, 100)])
    write_quarter(folder / "downloads" / "2020q1.zip", [filing])
    (folder / "figures.csv").write_text(
        "cik,sic,period_end,filed,metric,value\n2,2834,2019-12-31,2020-03-02,revenue,50\n"
    )


def _write_prices(folder):
    """Enough days for three folds, and few enough that a full-size run takes seconds."""
    bars = dict(list(random_bars(["AAPL", "MSFT", "GME", "^VIX", "^TNX"], days=1830).groupby("ticker")))
    bars["GME"] = bars["GME"].query("'2021-01-01' < date < '2021-03-01'")
    for name in (*PRICE_FOLDERS, "market"):
        (folder / name).mkdir()
    for ticker, own in bars.items():
        for name in ["market"] if ticker.startswith("^") else PRICE_FOLDERS:
            own.to_csv(folder / name / f"{ticker.lstrip('^')}.csv", index=False)
    bars["AAPL"].to_csv(folder / "AAPL.csv", index=False)
    shanghai = random_bars(["600519"], days=30, exchange="XSHG")[["date", "close"]]
    shanghai.to_csv(folder / "600519.csv", index=False, header=["日期", "收盘价"], encoding="gbk")
    days = bars["AAPL"]["date"].iloc[-300:]
    guesses = np.random.default_rng(0).normal(0, 0.002, len(days))
    for name in ("forecasts.csv", "my_forecasts.csv"):
        pd.DataFrame({"ticker": "AAPL", "target_date": days, "y_pred": guesses}).to_csv(
            folder / name, index=False
        )
    rules = moving_average_rules(bars["AAPL"].set_index("date")["close"], 200)
    rules.to_csv(folder / "rules.csv")


def _write_shorts(path):
    days = pd.date_range("2018-01-15", "2025-12-15", freq="SMS", tz="UTC")
    rows = {"ticker": "AAPL", "date": days.date, "known_at": days + pd.Timedelta(days=10, hours=21)}
    cover = np.random.default_rng(0).lognormal(0.5, 0.3, len(days)).round(1)
    pd.DataFrame(rows | {"Days to cover": cover, "Venue": "XNAS"}).to_csv(path, index=False)


def _write_vintages(path):
    periods = pd.date_range("2016-01-01", "2025-11-01", freq="MS")
    rates = {
        "series": "UNRATE",
        "date": periods,
        "realtime_start": periods + pd.Timedelta(days=35),
        "value": np.random.default_rng(0).uniform(3, 6, len(periods)).round(1),
    }
    revisions = {
        "series": "PAYEMS_CHG",
        "date": pd.Timestamp("2021-01-01"),
        "realtime_start": pd.to_datetime(["2021-02-05", "2021-03-05", "2021-04-02"]),
        "value": [49, 166, 233],
    }
    pd.concat(map(pd.DataFrame, (rates, revisions))).to_csv(path, index=False)
