"""The daily features: built in the warehouse, and rebuilt from cut or altered bars."""

from collections.abc import Sequence
from functools import partial

from foldhouse.features import MARKET_SERIES
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.listings import loaded_tickers
from foldhouse.warehouse.build.rebuild import Change, Rebuilder
from foldhouse.warehouse.build.user_features import UserFeatures, add_user_features
from foldhouse.warehouse.store import Connection, Draft, quote_text

BARS = "raw.daily_bars"
# Judgements on the data that use later days. The run reports them, and no feature file can read them.
JUDGEMENTS = ["quality.held_back", "quality.large_moves", "quality.subtracted_dividends"]
# Undoing a vendor's adjustments takes the list of later splits and dividends, which a cut would remove.
AS_TRADED = "staging.traded_bars"

# The published run joined by date. VIX settles 15 minutes after the stocks, and the yield 2 hours on half days.
SAME_DAY_MARKET = Change(
    BARS, "known_at - to_minutes(case ticker when '^VIX' then 15 when '^TNX' then 120 else 0 end) as known_at"
)
# A vendor's rewrite of each stock's history after a split and a dividend that are still to come.
# Powers of two change no digit, so ties stay ties.
SPLIT = f"if(ticker in {MARKET_SERIES}, 1, [1 / 64, 1 / 4, 8, 128][(1 + hash(ticker) % 4)::int])"
DIVIDEND = f"if(ticker in {MARKET_SERIES}, 1, 0.5)"
LATER_ADJUSTMENT = Change(
    BARS,
    f"volume * {SPLIT} as volume, "
    + ", ".join(
        f"{name} * {DIVIDEND} / {SPLIT} as {name}"
        for name in ("open", "high", "low", "close", "adj_close", "dividend")
    ),
)


def build_daily(
    draft: Draft, horizons: Sequence[int], files: Sequence[UserFeatures], also: Sequence[str] = ()
) -> dict[str, str]:
    """Build with dbt, add the user's features, and return the file behind each of their columns."""
    loaded_tickers(draft.connection)
    reads_macro = any(name.startswith("staging.macro") for file in files for name in file.relations)
    tags = ["bars", "daily", "daily_metrics", *(["macro"] if reads_macro else []), *also]
    usual = {1, 5, 21}
    dbt.build(draft, tags, daily={} if usual >= {*horizons} else {"horizons": sorted(usual | {*horizons})})
    return add_user_features(draft.connection, files)


def changes_the_bars(settings: DailySettings) -> bool:
    """Whether a run needs features of its own. features.daily always keeps the whole, honest history."""
    return bool(settings.start or settings.end or settings.same_day_market)


def daily_rebuilder(
    connection: Connection,
    settings: DailySettings,
    files: Sequence[UserFeatures],
    tickers: Sequence[str] | None = None,
    also: Sequence[str] = (),
    features: str = "features.daily",
) -> Rebuilder:
    """`tickers` stand for the universe, with the market series; `also` names more models to build.

    Its tables are what a model would be given, and those rows of tickers with no calendar, timed by `as_of`.
    """
    staging = [relation for file in files for relation in file.relations]
    span = f"date between '{settings.start or '-infinity'}' and '{settings.end or 'infinity'}'"
    price = ", bars.close" if settings.target == "price" else ""
    off_calendar = "semi join (from raw.tickers where not on_calendar) as own on own.ticker = bars.ticker"
    return Rebuilder(
        connection,
        ["features.daily", features, *staging, *also],
        [
            with_bars(features, f"known_at {price}"),
            with_bars(features, f"as_of as known_at {price}") + off_calendar,
        ],
        only=None if tickers is None else {"ticker": [*tickers, *MARKET_SERIES]},
        where={BARS: span, AS_TRADED: span},
        given=[*JUDGEMENTS, AS_TRADED],
        changes=[SAME_DAY_MARKET] if settings.same_day_market else [],
        finish=partial(add_user_features, files=files),
    )


def with_bars(features: str, columns: str) -> str:
    return (
        f"select days.*, bars.{columns} from {features} as days "
        "join staging.daily_bars as bars on days.ticker = bars.ticker and days.feature_date = bars.date "
    )


def earliest_close(rebuilder: Rebuilder) -> Change:
    """The earliest that a ticker with no calendar can have closed. Its features may use nothing later."""
    listings = rebuilder.inputs["raw.tickers"].to_pylist()
    tickers = ", ".join(quote_text(row["ticker"]) for row in listings if not row["on_calendar"])
    return Change(BARS, known_at=f"if(ticker in [{tickers}], timezone('UTC', date::timestamp), known_at)")
