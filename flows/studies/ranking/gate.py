"""The first half of a ranking run, under the writers' lock: build, check for leaks, freeze the rows."""

import logging
from collections.abc import Sequence
from dataclasses import replace

from foldhouse.errors import InputError
from foldhouse.expectations import daily_features
from foldhouse.expectations.bar_quality import check_bars
from foldhouse.expectations.check import Check
from foldhouse.expectations.feature_files.checks import check_files
from foldhouse.expectations.foresight import check_foresight
from foldhouse.expectations.ranking import Cuts, check_rebuilds
from foldhouse.features import RANKING_SETS, choose_features
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.choosing import Choice
from foldhouse.flows.studies.ranking.fundamentals import with_fundamentals
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build import dbt, fundamentals, ranking
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.build.listings import Listing, listings
from foldhouse.warehouse.build.user_features import (
    ForbiddenReadError,
    UserFeatures,
    read_user_features,
    user_columns,
    user_sets,
)
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.db.batches import bounded_memory
from foldhouse.warehouse.store import Connection, Draft, quote_text
from foldhouse.wording import counted, some_of

log = logging.getLogger(__name__)

BUILT_IN = [name for columns in RANKING_SETS.values() for name in columns]
# What staging.market_as_of and the macro relations are built under.
TAGS_OF_INPUTS = {"staging.market_as_of": "daily", "staging.macro": "macro"}


def build_and_gate(run: Run, draft: Draft, settings: RankingSettings, has_models: bool) -> FrozenRows:
    connection = draft.connection
    ranking.build_ranked_rows(draft, settings)
    stocks = describe_stocks(run, connection, settings)
    files = read_user_features(run.workspace, connection)
    inputs = [relation for file in files for relation in file.relations]
    dbt.build(draft, [tag for name, tag in TAGS_OF_INPUTS.items() if any(r.startswith(name) for r in inputs)])
    try:
        own_rows, origins = user_columns(connection, files, ranking.KEYS, BUILT_IN)
    except ForbiddenReadError as error:
        run.gate([Check("reads_only_staging", error.file, 1, 1, cause=str(error))])
        raise
    own_sets = user_sets(files, origins)
    sets = {**own_sets, **RANKING_SETS}
    signals = choose_features(settings.signals, sets, what="signal") if settings.signals else []
    choice = Choice.of(settings, sets, ["classic", *origins]) if has_models else Choice([], [])
    choice, signals = with_fundamentals(run, draft, choice, signals)
    features = list(dict.fromkeys([*choice.seen, *signals]))
    columns = ranking.build_sets(draft, features)
    own = [name for name in features if name in origins]
    files = [file for file in files if file.file in {origins[name] for name in own}]

    def rows_of(seen: list[str]) -> FrozenRows:
        kept = {
            relation: some
            for relation, names in (columns | {ranking.OWN: own}).items()
            if (some := [name for name in names if name in (*seen, *signals)])
        }
        mine = kept.get(ranking.OWN, [])
        roles = {"signals": signals, "seen": seen, "own": mine, "files": [origins[name] for name in mine]}
        return ranking.freeze_ranking(draft, settings, kept, roles)

    def inputs_of(seen: list[str]) -> str:
        return "\n".join(file.text for file in files if file.file in map(origins.get, (*seen, *signals)))

    log.info("Checking for leaks")
    with bounded_memory(connection), registered(connection, ranking.OWN, own_rows):
        checks = _check_features(run, connection, stocks, list(columns), files, list(origins), own)
        # A column that the run does not use cannot leak into it.
        kept = [
            check
            for check in checks
            if check.subject in features or check.subject not in {*BUILT_IN, *origins}
        ]
        run.gate([replace(check, file=origins.get(check.subject)) for check in kept] + check_bars(connection))
        return choice.freeze(run, rows_of, inputs_of)


def _check_features(
    run: Run,
    connection: Connection,
    stocks: Sequence[Listing],
    relations: Sequence[str],
    files: Sequence[UserFeatures],
    own_columns: Sequence[str],
    used: Sequence[str],
) -> list[Check]:
    seed, text = run.record.settings.seed, "\n".join(file.text for file in files)
    ranked = {
        ticker for (ticker,) in connection.sql("select distinct ticker from staging.ranked_stocks").fetchall()
    }
    sample = daily_features.sample_of(stocks, ranked, text, seed)
    cuts = Cuts.of(connection, seed)
    if fundamentals.FEATURES in relations:
        cuts = cuts.before_filings(connection, seed)
    named = [listing.ticker for listing in stocks if quote_text(listing.ticker) in text]
    rebuilder = ranking.ranking_rebuilder(connection, relations, files, sorted({*cuts.tickers, *named}))
    return [
        *check_files(connection, files, sample, seed, run.note),
        *check_foresight(connection, files, used, sample, run.note),
        *check_rebuilds(rebuilder, cuts, own_columns),
        *(Check("reads_only_staging", file.file, 1) for file in files),
    ]


def describe_stocks(run: Run, connection: Connection, settings: RankingSettings) -> list[Listing]:
    """Note what a reader should know of the ranked stocks, and return every loaded ticker."""
    loaded = listings(connection, None, settings.end)
    query = "select distinct ticker from staging.ranked_stocks where feature_date between $start and $end"
    names = {ticker for (ticker,) in connection.execute(query, ranking.span_of(settings)).fetchall()}
    ranked = [listing for listing in loaded if listing.ticker in names]
    run.record.simulated |= any(listing.simulated for listing in ranked)
    has_sectors = connection.sql("from staging.ranked_stocks where sector is not null limit 1").fetchall()
    if settings.neutral == "sector" and not has_sectors:
        raise InputError("neutral = sector needs sectors. Load a universe file that has a `sector` column.")
    if doubted := [listing for listing in ranked if listing.doubtful_moves]:
        moves = counted(sum(len(listing.doubtful_moves) for listing in doubted), "large move")
        run.note(
            "doubtful_move",
            f"Counted as no return, since a split or an error could be the cause: {moves} of "
            f"{some_of([listing.ticker for listing in doubted], 5)}. quality.doubtful_moves says how to settle each.",
        )
    for listing in loaded:
        if listing.in_universe and listing.held_back:
            run.note("held_back", f"{listing.ticker} is held back: {listing.held_back}.", listing.ticker)
        elif listing.in_universe and listing.on_calendar != ranked[0].on_calendar:
            fits = (
                "fit a calendar, unlike most"
                if listing.on_calendar
                else f"do not fit the {listing.exchange} calendar"
            )
            run.note("off_calendar", f"{listing.ticker} is not ranked: its dates {fits}.", listing.ticker)
    if not settings.lag:
        run.record.leaky = True
        run.note(
            "no_lag",
            "With lag = 0, stocks are bought at the close that ranked them. Nobody could have done so.",
        )
    return loaded
