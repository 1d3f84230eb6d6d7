"""The whitelists of built-in features, and the choice among them. No other column reaches a model."""

from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches

from foldhouse.errors import InputError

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
# The baselines and the intervals read these. One that the models may not see is frozen under a name with this mark.
ALWAYS_FROZEN, UNSEEN = ("log_return", "volatility_20", "vix", "bar_range", "open_to_close"), "-"

CLASSIC = (
    *("momentum_12_1", "reversal_1m", "low_volatility", "near_52w_high", "thin_trading", "momentum_6_1"),
    *("reversal_1w", "reversal_long", "low_beta", "low_idiosyncratic_volatility", "low_max_return"),
    *("low_skewness", "seasonality", "illiquidity", "falling_volume", "sector_momentum"),
)
_OF_THE_DAY = "klen kmid kmid2 kup kup2 klow klow2 ksft ksft2 open0 high0 low0 vwap0"
_OVER_DAYS = (
    "roc ma std beta rsqr resi max min qtlu qtld rank rsv imax imin imxd corr cord cntp cntn cntd "
    "sump sumn sumd vma vstd wvma vsump vsumn vsumd"
)
ALPHA158 = (
    *_OF_THE_DAY.split(),
    *(f"{name}{days}" for name in _OVER_DAYS.split() for days in (5, 10, 20, 30, 60)),
)
OF_MARKET_VALUE = ("small_size", "book_to_price", "earnings_to_price", "sales_to_price", "cash_flow_to_price")
FUNDAMENTAL = (
    *OF_MARKET_VALUE,
    *("gross_profitability", "return_on_equity", "low_asset_growth", "low_accruals", "low_net_issuance"),
    *("earnings_surprise", "revenue_growth", "revenue_score"),
)
# Each but `daily` is the dbt model features.ranking_<set>, under the tag ranking_<set>.
RANKING_SETS = {"classic": CLASSIC, "fundamental": FUNDAMENTAL, "alpha158": ALPHA158, "daily": BUILT_IN}
# In these, a paper expects high values to earn more.
SIGNED_SETS = ("classic", "fundamental")


def choose_features(
    spec: Sequence[str], sets: Mapping[str, Sequence[str]], default: Sequence[str] = (), what: str = "feature"
) -> list[str]:
    """The columns that `a,b,-c` names, in any letter case. With nothing to add, it drops from the `default` sets."""
    known = {name.lower(): [name] for columns in sets.values() for name in columns}
    known |= {name.lower(): list(columns) for name, columns in sets.items()}

    def columns_of(names: Iterable[str]) -> list[str]:
        for name in (names := list(names)):
            if name.lower() not in known:
                near = get_close_matches(name.lower(), known, n=1)
                hint = (
                    f"Did you mean {near[0]}?"
                    if near
                    else f"Name one of {', '.join(sets)}, or a column of it."
                )
                raise InputError(f"Unknown {what} {name}. {hint}")
        return [column for name in names for column in known[name.lower()]]

    dropped = set(columns_of(name[1:] for name in spec if name.startswith("-")))
    added = columns_of([name for name in spec if not name.startswith("-")] or default)
    if not (chosen := [name for name in dict.fromkeys(added) if name not in dropped]):
        raise InputError(f"{','.join(spec)} leaves no {what}.")
    return chosen
