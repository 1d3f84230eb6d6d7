"""The first half of a daily run, under the writers' lock: build, check for leaks, freeze the rows."""

import logging
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import replace
from datetime import date
from functools import partial

from foldhouse.errors import InputError
from foldhouse.expectations import daily_features as leaks
from foldhouse.expectations.bar_quality import check_bars
from foldhouse.expectations.check import Check
from foldhouse.expectations.feature_files.checks import check_built_in, check_files
from foldhouse.expectations.foresight import check_foresight
from foldhouse.features import BUILT_IN, FEATURES_BY_INPUT, NOT_PRICES
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.choosing import Choice
from foldhouse.settings.daily import DailySettings
from foldhouse.warehouse.build.daily import build_daily, changes_the_bars, daily_rebuilder
from foldhouse.warehouse.build.frozen import FrozenRows, freeze
from foldhouse.warehouse.build.listings import Listing, listings, resolve_tickers
from foldhouse.warehouse.build.market import (
    USUAL_MARKET,
    closing_with,
    market_features,
    market_of,
    targets_query,
)
from foldhouse.warehouse.build.rebuild import Rebuilder
from foldhouse.warehouse.build.user_features import (
    ForbiddenReadError,
    UserFeatures,
    read_user_features,
    user_sets,
)
from foldhouse.warehouse.db.batches import bounded_memory
from foldhouse.warehouse.store import Connection, Draft

log = logging.getLogger(__name__)

WARM_UP = 49
RUN_MODELS = ("targets.daily", "staging.universe_days")


def build_and_gate(
    run: Run,
    draft: Draft,
    settings: DailySettings,
    declared: Callable[[Check], bool],
    for_training: bool = True,
) -> FrozenRows | None:
    warehouse = draft.connection
    named = resolve_tickers(warehouse, settings.tickers)
    market = market_of(warehouse, settings)
    files = [*read_user_features(run.workspace, warehouse), *market_features(market)]
    user_columns = _build(run, draft, settings, files)
    universe = listings(warehouse, settings.start, settings.end)
    bars_needed = WARM_UP + (settings.train_rows + 1 if for_training else 1)
    if market:
        named = _beside_market(run, warehouse, settings, named, market)
    tickers = choose_tickers(run, [listing for listing in universe if listing.ticker in named], bars_needed)
    columns = [*leaks.KEYS, *BUILT_IN, *user_columns]
    run.scope = {"ticker": tickers, "horizon": settings.horizons, "columns": columns}
    replaced = FEATURES_BY_INPUT[USUAL_MARKET] if market_features(market) else ()
    sets = {**user_sets(files, user_columns), "daily": [name for name in BUILT_IN if name not in replaced]}
    choice = Choice.of(settings, sets, ["daily", *user_columns])
    price = ["close"] if settings.target == "price" else []
    features = [*choice.seen, *price]

    def inputs_of(seen: list[str]) -> str:
        """The files that are used, and what is left out of them and of the built-in features."""
        used = {user_columns.get(name) for name in seen}
        offered = [*sets["daily"], *(name for name, file in user_columns.items() if file in used)]
        texts = [file.text for file in files if file.file in used]
        return "\n".join([*texts, *(name for name in offered if name not in seen)])

    log.info("Checking for leaks")
    is_own_build = changes_the_bars(settings)
    models = [*RUN_MODELS, *["targets.volatility"] * (settings.target == "volatility")]
    # A user's feature may look across tickers; the built-in ones need only those that are studied.
    scope = tickers if is_own_build and not files else None
    sample_of = partial(leaks.sample_of, universe, tickers, leaks.all_sql(warehouse, files), settings.seed)
    sample, few = sample_of(), sample_of(leaks.REBUILT_TICKERS)

    def built_in(among: Sequence[str] | None, end: date | None = None) -> Rebuilder:
        until = min(filter(None, [end, settings.end]), default=None)
        return daily_rebuilder(warehouse, settings.model_copy(update={"end": until}), [], among)

    with (
        bounded_memory(warehouse),
        daily_rebuilder(warehouse, settings, files, scope, models).database()
        if is_own_build
        else nullcontext(warehouse) as source,
    ):
        draft.after_build(source, ["bars", "daily"])
        checks = [
            *check_files(source, files, sample, settings.seed, run.note),
            *check_foresight(source, files, features, sample, run.note),
            *leaks.check_rebuilds(run.workspace, built_in(few), source, few, settings.seed),
            *check_built_in(source, warehouse, sample, settings.seed),
            *leaks.check_whole_universe(partial(built_in, scope), source, user_columns),
            *leaks.check_rows(source, tickers, settings.horizons),
            *leaks.check_correlations(
                source, tickers, features, settings.horizons, settings.target == "price"
            ),
            *(Check("reads_only_staging", file.file, 1) for file in files),
            *check_bars(warehouse),
            *leaks.check_timing(source, warehouse),  # last, as it waits for Great Expectations' import
        ]
        checks = [replace(check, file=user_columns.get(check.subject)) for check in checks]
        run.gate(checks, declared)
        if not for_training:
            return None
        targets = targets_query(settings.target, market)
        return choice.freeze(
            run,
            lambda seen: freeze(run.workspace, source, tickers, [*seen, *price], settings.horizons, targets),
            inputs_of,
        )


def _beside_market(
    run: Run, warehouse: Connection, settings: DailySettings, named: Sequence[str], market: str
) -> list[str]:
    """The market is studied only if it is named, and never against itself."""
    is_excess = settings.target == "excess"
    if not (others := [name for name in named if name != market or (settings.tickers and not is_excess)]):
        raise InputError(f"{market} is the market. Name another ticker to study.")
    if not is_excess:
        return others
    together = closing_with(warehouse, others, market)
    # The gap between two closes would be known in part to the later one, and look like skill.
    problems = {
        name: f"{name} does not close when {market} does, so it has no return over it. Name an index of its own "
        "exchange with --market. If it is one, load both with the same --exchange."
        for name in others
        if name not in together
    }
    if not together:
        raise InputError(problems[others[0]])
    for name, problem in problems.items():
        run.note("not_studied", problem, name)
    run.note(
        "excess",
        f"Returns are over those of {market}. A position is the stock against as much of the index, and the cost is "
        "that of the pair. Prices are the stock's over the index's, scaled to its newest close.",
    )
    return sorted(together)


def _build(run: Run, draft: Draft, settings: DailySettings, files: Sequence[UserFeatures]) -> dict[str, str]:
    try:
        origins = build_daily(draft, settings.horizons, files)
    except ForbiddenReadError as error:
        run.gate([Check("reads_only_staging", error.file, 1, 1, cause=str(error))])
        raise
    for file in files:
        run.note(
            "user_features", f"{file.file} adds {', '.join(c for c, f in origins.items() if f == file.file)}."
        )
    return origins


def choose_tickers(run: Run, named: Sequence[Listing], bars_needed: int) -> list[str]:
    chosen = []
    for listing in named:
        ticker = listing.ticker
        for message in listing.doubtful_moves:
            run.note("doubtful_move", message, ticker)
        if listing.held_back:
            run.note("held_back", f"{ticker} is held back: {listing.held_back}.", ticker)
        elif ticker in NOT_PRICES:
            run.note(
                "not_studied", f"{ticker} is no price that could be traded, so it is not studied.", ticker
            )
        elif not listing.in_universe:
            run.note("not_studied", f"{ticker} is not in the loaded universe, so it is not studied.", ticker)
        elif listing.bars < bars_needed:
            run.note(
                "too_short",
                f"{ticker} is too short: it has {listing.bars:,} bars and needs over {bars_needed:,}.",
                ticker,
            )
        else:
            chosen.append(ticker)
            run.record.simulated |= listing.simulated
            if not listing.on_calendar:
                message = (
                    f"{ticker}'s dates do not fit the {listing.exchange} calendar, so they are its calendar and its "
                    "market features lag a day. Load it with --exchange if it has one."
                )
                run.note("off_calendar", message, ticker)
    if not chosen:
        raise InputError(
            run.record.notes[-1].message + (" No other ticker can be studied." if len(named) > 1 else "")
        )
    return chosen
