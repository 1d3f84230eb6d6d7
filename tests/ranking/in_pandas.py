"""The ranking features, written again over tables of days by stocks."""

import numpy as np
import pandas as pd
from numpy.lib.stride_tricks import sliding_window_view
from scipy import stats


def classic(close, volume, is_member, sectors):
    returns, money = close.pct_change(), close * volume
    market = returns.where(is_member).mean(axis=1)
    year = returns.rolling(252, min_periods=200)
    momentum = close.shift(21) / close.shift(252) - 1
    by_quarter, by_year = money.rolling(63, min_periods=50).mean(), money.rolling(252, min_periods=200).mean()
    peers = momentum.where(is_member).T.groupby(sectors)
    others = peers.transform("sum").T - momentum.fillna(0), peers.transform("count").T - momentum.notna()
    months = close.resample("MS").last().pct_change()
    months.iloc[0] = close[close.index < months.index[1]].iloc[-1] / close.iloc[0] - 1
    earlier = pd.concat([months.shift(years, freq=pd.DateOffset(years=1)) for years in range(1, 6)])
    seasons = earlier.groupby(level=0).mean().reindex(close.index + pd.offsets.MonthBegin())
    return {
        "momentum_12_1": momentum,
        "reversal_1m": -close.pct_change(21),
        "low_volatility": -year.std(),
        "near_52w_high": close / close.rolling(252, min_periods=200).max(),
        "thin_trading": -by_quarter,
        "momentum_6_1": close.shift(21) / close.shift(126) - 1,
        "reversal_1w": -close.pct_change(5),
        "reversal_long": 1 - close.shift(252) / close.shift(756),
        "low_beta": -year.cov(market).div(market.rolling(252, min_periods=200).var(), axis=0),
        "low_idiosyncratic_volatility": -year.std() * np.sqrt(1 - year.corr(market) ** 2),
        "low_max_return": -returns.rolling(21, min_periods=15).max(),
        "low_skewness": -year.skew(),
        "seasonality": seasons.set_axis(close.index),
        "illiquidity": 1e9 * (returns.abs() / money).rolling(252, min_periods=200).mean(),
        "falling_volume": 1 - by_quarter / by_year,
        "sector_momentum": others[0] / others[1].where(others[1] > 0),
    }


def alpha158(bars):
    """Of one stock, from its 61st bar on."""
    o, h, low, c, v = (bars[name].to_numpy() for name in ("open", "high", "low", "close", "volume"))
    top, bottom = np.maximum(o, c), np.minimum(o, c)
    found = {
        "klen": (h - low) / o,
        "open0": o / c,
        "high0": h / c,
        "low0": low / c,
        "vwap0": (h + low + c) / 3 / c,
    }
    for name, size in {"kmid": c - o, "kup": h - top, "klow": bottom - low, "ksft": 2 * c - h - low}.items():
        found |= {name: size / o, f"{name}2": size / (h - low)}
    found = {name: values[60:] for name, values in found.items()}
    for n in (5, 10, 20, 30, 60):
        highs, lows, longer, volumes = (sliding_window_view(x, n + 1)[60 - n :] for x in (h, low, c, v))
        highs, lows, closes, close, own = highs[:, 1:], lows[:, 1:], longer[:, 1:], c[60:], volumes[:, 1:]
        moves, changes, steps = np.diff(longer), np.diff(volumes), np.arange(n)
        slope, intercept = np.polyfit(steps, closes.T, 1)
        flow = np.abs(moves / longer[:, :-1]) * own
        each = {
            "roc": longer[:, 0] / close,
            "ma": closes.mean(1) / close,
            "std": closes.std(1, ddof=1) / close,
            "beta": slope / close,
            "rsqr": stats.pearsonr(closes, steps[None], axis=1).statistic ** 2,
            "resi": (close - intercept - slope * (n - 1)) / close,
            "max": highs.max(1) / close,
            "min": lows.min(1) / close,
            "qtlu": np.quantile(closes, 0.8, 1) / close,
            "qtld": np.quantile(closes, 0.2, 1) / close,
            "rank": stats.rankdata(closes, axis=1)[:, -1] / n,
            "rsv": (close - lows.min(1)) / (highs.max(1) - lows.min(1)),
            "imax": (highs.argmax(1) + 1) / n,
            "imin": (lows.argmin(1) + 1) / n,
            "imxd": (highs.argmax(1) - lows.argmin(1)) / n,
            "corr": stats.pearsonr(closes, np.log(own + 1), axis=1).statistic,
            "cord": stats.pearsonr(
                closes / longer[:, :-1], np.log(own / volumes[:, :-1] + 1), axis=1
            ).statistic,
            "cntp": (moves > 0).mean(1),
            "cntn": (moves < 0).mean(1),
            "cntd": np.sign(moves).mean(1),
            "vma": own.mean(1) / v[60:],
            "vstd": own.std(1, ddof=1) / v[60:],
            "wvma": flow.std(1, ddof=1) / flow.mean(1),
        }
        for name, x in {"sum": moves, "vsum": changes}.items():
            up, down, path = x.clip(0).sum(1), (-x).clip(0).sum(1), np.abs(x).sum(1)
            each |= {f"{name}p": up / path, f"{name}n": down / path, f"{name}d": (up - down) / path}
        found |= {f"{name}{n}": values for name, values in each.items()}
    return pd.DataFrame(found, index=bars["date"][60:])
