"""Qlib's own example on the CSI 300: Alpha158, its LightGBM settings, IC, and the top 50 with five dropped a day.

python -m benchmarks.peers.drivers.qlib_example example|features FOLDER OUT
"""

import json
import logging
import os
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import qlib
from joblib import cpu_count
from qlib.config import C

SEGMENTS = {
    "train": ("2010-01-01", "2014-12-31"),
    "valid": ("2015-01-01", "2016-12-31"),
    "test": ("2017-01-01", "2020-08-01"),
}
FIRST, LAST, INDEX = SEGMENTS["train"][0], SEGMENTS["test"][1], "000300.SS"
# From its examples/benchmarks/LightGBM/workflow_config_lightgbm_Alpha158.yaml.
LIGHTGBM = {
    "colsample_bytree": 0.8879,
    "learning_rate": 0.2,
    "subsample": 0.8789,
    "lambda_l1": 205.6999,
    "lambda_l2": 580.9768,
    "max_depth": 8,
    "num_leaves": 210,
}
EXCHANGE = {
    "limit_threshold": 0.095,
    "deal_price": "close",
    "open_cost": 0.0005,
    "close_cost": 0.0015,
    "min_cost": 5,
}
COMPARED = 20  # stocks whose features are saved


def convert(source: Path, folder: Path) -> None:
    """The layout that Qlib's dump_bin.py writes: adjusted prices, and none on a day of suspension."""
    table = pq.read_table(source / "prices.parquet")
    types = {"ticker": pa.string(), "date": pa.timestamp("ns")}
    bars = table.cast(
        pa.schema({name: types.get(name, pa.float64()) for name in table.column_names})
    ).to_pandas()
    calendar = pd.DatetimeIndex(np.unique(bars["date"]))
    bars = bars[bars["volume"] > 0].assign(factor=bars["adj_close"] / bars["close"])
    bars[["open", "high", "low", "close"]] = bars[["open", "high", "low", "close"]].mul(
        bars["factor"], axis=0
    )
    bars["vwap"] = (bars["high"] + bars["low"] + bars["close"]) / 3
    bars["change"] = bars.groupby("ticker")["close"].pct_change()
    for name, own in bars.drop(columns="adj_close").set_index("date").groupby("ticker"):
        first, last = calendar.get_indexer(own.index[[0, -1]])
        (fields := folder / "features" / name.lower()).mkdir(parents=True)
        for field, values in own.drop(columns="ticker").reindex(calendar[first : last + 1]).items():
            np.append(first, values).astype("<f4").tofile(fields / f"{field}.day.bin")
    members = pd.read_csv(source / "members.csv")
    for part in ("calendars", "instruments"):
        (folder / part).mkdir()
    (folder / "calendars/day.txt").write_text("\n".join(calendar.strftime("%Y-%m-%d")))
    for market in ("csi300", "all"):
        priced = members[members["ticker"].isin(bars["ticker"].unique())]
        priced.to_csv(folder / f"instruments/{market}.txt", sep="\t", header=False, index=False)


def features(out: Path) -> dict[str, float]:
    from qlib.contrib.data.loader import Alpha158DL
    from qlib.data import D

    layout = {
        "kbar": {},
        "price": {"windows": [0], "feature": ["OPEN", "HIGH", "LOW", "VWAP"]},
        "rolling": {},
    }
    formulas, names = Alpha158DL.get_feature_config(layout)
    rows = D.features(D.instruments("csi300"), formulas, FIRST, LAST).set_axis(map(str.lower, names), axis=1)
    tickers = rows.index.levels[0]
    some = rows.loc[tickers[:: len(tickers) // COMPARED]].rename_axis(["ticker", "feature_date"])
    some.reset_index().to_parquet(out / "features.parquet")
    return {}


def example(out: Path) -> dict[str, float]:
    from qlib.contrib.data.handler import Alpha158
    from qlib.contrib.eva.alpha import calc_ic
    from qlib.contrib.evaluate import backtest_daily
    from qlib.contrib.model.gbdt import LGBModel
    from qlib.contrib.strategy import TopkDropoutStrategy
    from qlib.data.dataset import DatasetH

    dataset = DatasetH(
        Alpha158("csi300", FIRST, LAST, fit_start_time=FIRST, fit_end_time="2014-12-31"), SEGMENTS
    )
    model = LGBModel(num_threads=cpu_count(), **LIGHTGBM)
    model.fit(dataset, verbose_eval=0)
    scores = model.predict(dataset)
    ic, rank_ic = calc_ic(scores, dataset.prepare("test", col_set="label").iloc[:, 0])
    strategy = TopkDropoutStrategy(signal=scores, topk=50, n_drop=5)
    report, _ = backtest_daily(*SEGMENTS["test"], strategy, benchmark=INDEX, exchange_kwargs=EXCHANGE)
    report.to_parquet(out / "back_test.parquet")
    return {"ic": float(ic.mean()), "rank_ic": float(rank_ic.mean())}


if __name__ == "__main__":
    job, source, out = sys.argv[1], Path(sys.argv[2]).resolve(), Path(sys.argv[3]).resolve()
    start = time.perf_counter()
    convert(source, out / "bin")
    converted = time.perf_counter() - start
    # A fit leaves its lock in the current folder, and its record in that from which Qlib was imported.
    os.chdir(out)
    C["exp_manager"]["kwargs"]["uri"] = f"file:{out / 'mlruns'}"
    # By default Qlib leaves two cores unused.
    qlib.init(
        provider_uri=out / "bin",
        kernels=cpu_count(),
        logging_level=logging.WARNING,
        exp_manager=C["exp_manager"],
    )
    figures = {"example": example, "features": features}[job](out)
    (out / "figures.json").write_text(json.dumps(figures | {"conversion": converted}))
