"""Qlib: its binary files, its expression engine for the features, and a DatasetH and a custom Model for each fold."""

import argparse
import logging
import time
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
import qlib
from joblib import cpu_count
from qlib.constant import REG_US
from qlib.data import D

from benchmarks.peers.drivers import protocol

MACD = "(EMA($close, 12) - EMA($close, 26))"
CHANGE = "Delta($close, 1)"
LOG_RETURN = "Log($close / Ref($close, 1))"
TRUE_RANGE = "Greater($high, Ref($close, 1)) - Less($low, Ref($close, 1))"
FEATURES = {
    **{f"close_over_sma_{days}": f"$close / Mean($close, {days}) - 1" for days in (20, 50)},
    **{f"close_over_ema_{days}": f"$close / EMA($close, {days}) - 1" for days in (12, 26)},
    "macd": f"{MACD} / $close",
    "macd_signal": f"EMA({MACD}, 9) / $close",
    "macd_histogram": f"({MACD} - EMA({MACD}, 9)) / $close",
    "rsi_14": f"100 * Mean(Greater({CHANGE}, 0), 14) / Mean(Abs({CHANGE}), 14)",
    "bollinger_position": "0.5 + ($close - Mean($close, 20)) / (4 * Std($close, 20))",
    "bollinger_width": "4 * Std($close, 20) / Mean($close, 20)",
    "volatility_20": f"Std({LOG_RETURN}, 20)",
    "log_return": LOG_RETURN,
    **{f"return_{days}": f"$close / Ref($close, {days}) - 1" for days in (1, 5, 10, 21)},
    "day_of_week": "$weekday",
    "open_to_close": "Log($close / $open)",
    "bar_range": "($high - $low) / $close",
    "close_in_range": "($close - $low) / ($high - $low + 1e-12)",
    "atr_14": f"Mean({TRUE_RANGE}, 14) / $close",
    "obv_change": f"Sign({CHANGE}) * $volume / Mean($volume, 20)",
    "volume_ratio": "$volume / Mean($volume, 20)",
    "log_volume_change": "Log($volume / Ref($volume, 1))",
    **{
        f"sp500_return_{days}": f"ChangeInstrument('GSPC', $close / Ref($close, {days}) - 1)"
        for days in (1, 5)
    },
    "sp500_correlation_20": "Corr($close, ChangeInstrument('GSPC', $close), 20)",
    # VIX settles after the close, so a stock sees the day before's.
    "vix": "ChangeInstrument('VIX', Ref($close, 1))",
    "vix_change": "ChangeInstrument('VIX', Ref(Delta($close, 1), 1))",
    "yield_10y": "ChangeInstrument('TNX', $close)",
    "yield_10y_change": "ChangeInstrument('TNX', Delta($close, 1))",
}
LABEL = "Log(Ref($close, -1) / $close)"


def convert(prices: Path, folder: Path) -> None:
    """The layout that Qlib's dump_bin.py writes, which its wheel lacks."""
    calendar = protocol.read_bars(prices, "GSPC").index
    names = [*protocol.tickers_in(prices), *protocol.MARKET]
    spans = protocol.on_every_core(partial(_convert_one, prices, folder, calendar), names)
    for file, lines in {
        "calendars/day.txt": calendar.strftime("%Y-%m-%d"),
        "instruments/all.txt": spans,
    }.items():
        (folder / file).parent.mkdir()
        (folder / file).write_text("\n".join(lines))


def _convert_one(prices: Path, folder: Path, calendar: pd.DatetimeIndex, name: str) -> str:
    bars = protocol.read_bars(prices, name)
    fields = folder / "features" / name.lower()
    fields.mkdir(parents=True)
    # No operator gives the day of the week. A file starts with the calendar position of its first value.
    for field, values in bars.assign(weekday=bars.index.day_of_week).reindex(calendar).items():
        np.append(0, values).astype("<f4").tofile(fields / f"{field}.day.bin")
    return f"{name}\t{bars.index[0]:%Y-%m-%d}\t{bars.index[-1]:%Y-%m-%d}"


def all_features(tickers: list[str]) -> pd.DataFrame:
    return D.features(tickers, list(FEATURES.values())).set_axis(list(FEATURES), axis=1)


def study(given: argparse.Namespace) -> None:
    # The job of the features alone pays for none of these imports.
    from benchmarks.peers.drivers.qlib_folds import walk

    fields = {"feature": (list(FEATURES.values()), list(FEATURES)), "label": ([LABEL], ["y_true"])}
    protocol.run_study(partial(walk, given, fields), given)


if __name__ == "__main__":
    given, start = protocol.arguments(), time.perf_counter()
    convert(given.prices, given.out / "bin")
    (given.out / "conversion_seconds").write_text(str(time.perf_counter() - start))
    # By default Qlib leaves two cores unused.
    qlib.init(
        provider_uri=given.out / "bin", region=REG_US, kernels=cpu_count(), logging_level=logging.WARNING
    )
    if given.job == "features":
        protocol.save_features(all_features(protocol.tickers_in(given.prices)), given.out)
    else:
        study(given)
