"""The whitelist of built-in daily features, by the input that each needs. No other column reaches a model."""

MARKET_SERIES = ("^GSPC", "^VIX", "^TNX")
# A volatility and a yield: they feed features, and cannot be traded or studied.
NOT_PRICES = MARKET_SERIES[1:]

FEATURES_BY_INPUT = {
    "closes": (
        "close_over_sma_20",
        "close_over_sma_50",
        "close_over_ema_12",
        "close_over_ema_26",
        "macd",
        "macd_signal",
        "macd_histogram",
        "rsi_14",
        "bollinger_position",
        "bollinger_width",
        "volatility_20",
        "log_return",
        "return_1",
        "return_5",
        "return_10",
        "return_21",
        "day_of_week",
    ),
    "opens": ("open_to_close",),
    "highs and lows": ("bar_range", "close_in_range", "atr_14"),
    "volumes": ("obv_change", "volume_ratio", "log_volume_change"),
    "^GSPC": ("sp500_return_1", "sp500_return_5", "sp500_correlation_20"),
    "^VIX": ("vix", "vix_change"),
    "^TNX": ("yield_10y", "yield_10y_change"),
}
INPUT_OF = {feature: source for source, features in FEATURES_BY_INPUT.items() for feature in features}
BUILT_IN = tuple(INPUT_OF)
