"""The 31 features from pandas' CSV reader, TA-Lib and NumPy, with no check on any bar."""

from functools import cache, partial
from pathlib import Path

import numpy as np
import pandas as pd
import talib

from benchmarks.peers.drivers import protocol


@cache
def market_series(prices: Path) -> pd.DataFrame:
    """VIX settles after the close, so a stock sees the day before's."""
    market = pd.DataFrame({name: protocol.read_bars(prices, name)["close"] for name in protocol.MARKET})
    return market.assign(VIX=market["VIX"].shift())


def features_of(bars: pd.DataFrame, market: pd.DataFrame) -> pd.DataFrame:
    open_, high, low, close, volume = (
        bars[["open", "high", "low", "close", "volume"]].to_numpy(float).T.copy()
    )
    sp500, vix, yield_10y = market.reindex(bars.index).to_numpy(float).T.copy()
    sample_sd = np.sqrt(20 / 19)  # TA-Lib divides by n
    sma_20, sd_20 = talib.SMA(close, 20), talib.STDDEV(close, 20, sample_sd)
    ema_12, ema_26 = talib.EMA(close, 12), talib.EMA(close, 26)
    macd, change, log_return = ema_12 - ema_26, talib.MOM(close, 1), np.log(talib.ROCR(close, 1))
    signal, mean_volume = talib.EMA(macd, 9), talib.SMA(volume, 20)
    features = {
        "close_over_sma_20": close / sma_20 - 1,
        "close_over_sma_50": close / talib.SMA(close, 50) - 1,
        "close_over_ema_12": close / ema_12 - 1,
        "close_over_ema_26": close / ema_26 - 1,
        "macd": macd / close,
        "macd_signal": signal / close,
        "macd_histogram": (macd - signal) / close,
        # TA-Lib's own RSI and ATR use Wilder's smoothing, and these features plain means.
        "rsi_14": 100 * talib.SMA(np.maximum(change, 0), 14) / talib.SMA(np.abs(change), 14),
        "bollinger_position": 0.5 + (close - sma_20) / (4 * sd_20),
        "bollinger_width": 4 * sd_20 / sma_20,
        "volatility_20": talib.STDDEV(log_return, 20, sample_sd),
        "log_return": log_return,
        **{f"return_{days}": talib.ROCP(close, days) for days in (1, 5, 10, 21)},
        "day_of_week": bars.index.day_of_week.to_numpy(float),
        "open_to_close": np.log(close / open_),
        "bar_range": (high - low) / close,
        "close_in_range": np.divide(close - low, high - low, out=np.full(len(close), 0.5), where=high > low),
        "atr_14": talib.SMA(talib.TRANGE(high, low, close), 14) / close,
        "obv_change": np.sign(change) * volume / mean_volume,
        "volume_ratio": volume / mean_volume,
        "log_volume_change": talib.MOM(np.log(volume), 1),
        **{f"sp500_return_{days}": talib.ROCP(sp500, days) for days in (1, 5)},
        "sp500_correlation_20": talib.CORREL(close, sp500, 20),
        "vix": vix,
        "vix_change": talib.MOM(vix, 1),
        "yield_10y": yield_10y,
        "yield_10y_change": talib.MOM(yield_10y, 1),
    }
    return pd.DataFrame(features, bars.index).iloc[protocol.WARM_UP :]


def from_file(prices: Path, ticker: str) -> pd.DataFrame:
    return features_of(protocol.read_bars(prices, ticker), market_series(prices))


if __name__ == "__main__":
    given = protocol.arguments()
    tickers = protocol.tickers_in(given.prices)
    frames = protocol.on_every_core(partial(from_file, given.prices), tickers)
    protocol.save_features(pd.concat(frames, keys=tickers), given.out)
