"""The leakage checks on a daily run's features and targets."""

import random
from collections.abc import Callable, Collection, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime, timedelta
from functools import partial

from foldhouse.expectations.check import SAMPLES, SQL, Check, count_failures, nothing_examined
from foldhouse.expectations.invariance import Comparison, check_truncation
from foldhouse.expectations.remembered import remembered
from foldhouse.expectations.suite import check_with
from foldhouse.features import MARKET_SERIES, NOT_PRICES
from foldhouse.warehouse.build.daily import LATER_ADJUSTMENT, earliest_close
from foldhouse.warehouse.build.listings import Listing
from foldhouse.warehouse.build.rebuild import Rebuilder
from foldhouse.warehouse.build.user_features import UserFeatures
from foldhouse.warehouse.db.batches import batches
from foldhouse.warehouse.store import Connection, quote_name, quote_text
from foldhouse.workspace import Workspace

KEYS = ("ticker", "feature_date")
SAMPLE_SIZE = 12
# The dbt models keep tickers apart, so a few stand for all.
REBUILT_TICKERS = 4
REBUILDS_AT_ONCE = 2
CORRELATION_BOUND, SIGN_BOUND = 0.5, 0.3
# With fewer independent outcomes, chance alone can reach the bound.
FEWEST_OUTCOMES = 100


def all_sql(warehouse: Connection, files: Sequence[UserFeatures]) -> str:
    models = warehouse.sql("select compiled_sql from meta.models where tag in ('bars', 'daily')").fetchall()
    return "\n".join([*(sql for (sql,) in models), *(file.text for file in files)])


def sample_of(
    universe: Sequence[Listing], studied: Collection[str], sql: str, seed: int, size: int = SAMPLE_SIZE
) -> list[str]:
    """The tickers that stand for the universe: any that the SQL names, one of each calendar, and a seeded draw."""
    usable = [listing for listing in universe if listing.bars and listing.ticker not in MARKET_SERIES]
    random.Random(seed).shuffle(usable)
    usable.sort(key=lambda listing: listing.ticker not in studied)
    calendars = {(listing.exchange, listing.on_calendar): listing.ticker for listing in reversed(usable)}
    named = [listing.ticker for listing in usable if quote_text(listing.ticker) in sql]
    drawn = [listing.ticker for listing in usable[:size]]
    return sorted({*drawn, *named, *calendars.values(), *set(MARKET_SERIES).intersection(studied)})


def check_rebuilds(
    workspace: Workspace, rebuilder: Rebuilder, source: Connection, sample: Sequence[str], seed: int
) -> list[Check]:
    """Truncation and a later split, of the dbt models. The instants are chosen from the bars in `source`."""
    instants = [_instants(source, sample, seed, fits) for fits in (True, False)]
    return remembered(workspace, (rebuilder.fingerprint(), instants), partial(_compare, rebuilder, *instants))


def _compare(rebuilder: Rebuilder, on_calendar: list[datetime], off_calendar: list[datetime]) -> list[Check]:
    # A level shows on any row, so part of the history will do.
    middle = on_calendar[len(on_calendar) * 2 // 3] if on_calendar else None
    # Each rebuild has a database of its own, and is too small to keep more than one core busy.
    with ThreadPoolExecutor(REBUILDS_AT_ONCE) as pool:
        adjusted = pool.submit(rebuilder.rows, middle, LATER_ADJUSTMENT)
        instants = [None, *on_calendar]
        cut = dict(zip(instants, pool.map(rebuilder.rows, instants), strict=True))
    # With no instant of either kind, the check examines no row, and fails.
    checks = check_truncation(cut.__getitem__, on_calendar, KEYS) if on_calendar or not off_calendar else []
    if off_calendar:
        early = earliest_close(rebuilder)
        checks += check_truncation(
            lambda instant: rebuilder.tables(instant, early)[1], off_calendar, KEYS, "truncation_off_calendar"
        )
    later = Comparison("later_split", KEYS)
    later.add(cut[middle], adjusted.result(), "a later split and dividend")
    return checks + later.checks()


def check_whole_universe(
    rebuilder_until: Callable[[date], Rebuilder], source: Connection, left_out: Collection[str]
) -> list[Check]:
    """One cut of every ticker, against the very rows that will be trained on. An early cut is cheap at any size."""
    [(instant,)] = source.sql(
        f"select min(known_at) from staging.daily_bars where bar_number = 50 and ticker not in {NOT_PRICES}"
    ).fetchall()
    rebuilder = rebuilder_until(instant.date() + timedelta(days=1))
    whole = source.sql(rebuilder.queries[0]).filter(f"known_at <= {quote_text(instant)}").to_arrow_table()
    whole = whole.drop_columns(list(left_out))
    return check_truncation(rebuilder.rows, [instant], KEYS, "truncation_whole_universe", whole)


def _instants(source: Connection, sample: Sequence[str], seed: int, on_calendar: bool) -> list[datetime]:
    found = SQL.run(
        source,
        "cut_instants",
        tickers=sample,
        market_series=MARKET_SERIES,
        seed=seed,
        on_calendar=on_calendar,
    )
    return sorted(instant for (instant,) in found.fetchall() if instant is not None)


def check_timing(source: Connection, warehouse: Connection) -> list[Check]:
    """Each market value against the instant that the warehouse itself has on record for it."""
    closes = "select ticker, date, known_at from raw.daily_bars where ticker in ?"
    source.register("published_closes", warehouse.sql(closes, params=[MARKET_SERIES]).to_arrow_table())
    checks = check_with("daily/market_values", source)
    source.unregister("published_closes")
    return checks + count_failures(source, "no_backward_fill")


def check_rows(source: Connection, tickers: Sequence[str], horizons: Sequence[int]) -> list[Check]:
    """The row contract: one row a bar, the right target, and no infinity or NaN."""
    columns = [quote_name(name) for name in source.sql("from features.daily").columns if name not in KEYS]
    failed = " or ".join(f"isfinite({name}) is false" for name in columns)
    finite = f"select 'finite values' as subject, ticker, feature_date as date, {failed} as failed from features.daily"
    each = [
        {"tickers": some, "horizons": horizons} for some in batches(source, "staging.daily_bars", tickers)
    ]
    return count_failures(source, "row_contract", each) + count_failures(source, "row_contract", query=finite)


def check_correlations(
    source: Connection,
    tickers: Sequence[str],
    features: Sequence[str],
    horizons: Sequence[int],
    price_target: bool,
) -> list[Check]:
    """No feature of any ticker tracks its target. Tomorrow's return is always tried, whatever the horizons."""
    target = "close_t * exp(y)" if price_target else "y"
    columns = ["close_t" if name == "close" else quote_name(name) for name in features]
    correlations = [f"corr({column}, {target})" for column in columns]
    if max(horizons) > 1:
        # Overlapping outcomes repeat one crash for many rows, so the feature must track their signs too.
        correlations = [
            f"if(abs(corr({column}, sign(y)) filter (horizon > 1)) < {SIGN_BOUND}, 0, {correlation})"
            for column, correlation in zip(columns, correlations, strict=True)
        ]
    query = f"""
        select ticker, horizon, count(*), min(feature_date), [{", ".join(correlations)}]
        from (from features.daily where ticker in $tickers)
        join (from targets.daily where ticker in $tickers and horizon in $horizons) using (ticker, feature_date)
        where isfinite(y)
        group by ticker, horizon having count(*) >= {FEWEST_OUTCOMES} * horizon order by ticker, horizon
    """
    rows = [
        row
        for batch in batches(source, "features.daily", tickers)
        for row in source.execute(query, {"tickers": batch, "horizons": [1, *horizons]}).fetchall()
    ]
    checks = []
    for position, name in enumerate(features):
        measured = [(*row[:4], row[4][position]) for row in rows if row[4][position] is not None]
        failed = [row for row in measured if abs(row[4]) > CORRELATION_BOUND]
        samples = [{"ticker": t, "horizon": h, "correlation": r} for t, h, _, _, r in failed[:SAMPLES]]
        first = min((row[3] for row in failed), default=None)
        if measured:
            examined = sum(row[2] for row in measured)
            checks.append(
                Check("correlation", name, examined, sum(row[2] for row in failed), first, tuple(samples))
            )
    return checks or nothing_examined("correlation")
