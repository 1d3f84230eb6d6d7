"""The ranking study's rows: built in the warehouse, frozen, and rebuilt from cut or altered bars."""

from collections.abc import Mapping, Sequence
from datetime import date

from foldhouse.errors import InputError
from foldhouse.features import MARKET_SERIES, RANKING_SETS
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build import dbt, fundamentals
from foldhouse.warehouse.build.daily import AS_TRADED, BARS, JUDGEMENTS
from foldhouse.warehouse.build.frozen import FrozenRows, freeze_queries
from foldhouse.warehouse.build.listings import has_universe, loaded_tickers
from foldhouse.warehouse.build.rebuild import Change, Rebuilder
from foldhouse.warehouse.build.user_features import UserFeatures, user_columns
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, Draft, quote_name, quote_text
from foldhouse.wording import counted, some_of

SQL = Queries.beside(__file__)
FEWEST_STOCKS = 20  # staging.ranked_stocks holds the same
WIDEST_SPACING = 4  # calendar days from bar to bar, on average
KEYS = "select ticker, feature_date from staging.ranked_stocks"
OWN = "own_features"
# Features hardly repeat, so trying a dictionary on them would take most of the time.
PARQUET = (
    "parquet_version v2, compression zstd, compression_level 1, dictionary_size_limit 0, row_group_size 32768"
)
# A calendar, and what takes the list of later dividends to undo a vendor's adjustment.
GIVEN = [*JUDGEMENTS, AS_TRADED, "staging.money_traded", "staging.decision_dates"]
# A stored run's scores, which passed that run's own gate.
GIVEN += ["staging.revenue_outlook"]
ROWS = (
    "select features.*, known_at from {} as features join staging.ranked_stocks using (ticker, feature_date)"
)
LABELS = """
    from targets.ranking
    join (select date as known_on, max(known_at) as known_at from staging.stock_bars group by date) using (known_on)
"""


def build_ranked_rows(draft: Draft, settings: RankingSettings) -> None:
    """Who is ranked on each date, and what holding them returned."""
    loaded_tickers(draft.connection)
    dbt.build(draft, ["bars", "ranking"], ranking=settings.model_dump(include={"rebalance", "lag"}))
    _require_daily_bars(draft.connection)
    _require_one_market(draft.connection)
    _require_enough_stocks(draft.connection, settings)


def build_sets(draft: Draft, features: Sequence[str]) -> dict[str, list[str]]:
    """Build the sets that these features belong to. Returns the features of each relation."""
    used = {name: [each for each in features if each in columns] for name, columns in RANKING_SETS.items()}
    tags = {
        name if name == "daily" else f"ranking_{name}": columns for name, columns in used.items() if columns
    }
    dbt.build(draft, [tag for tag in tags if tag != fundamentals.TAG])  # which has a build of its own
    return {f"features.{tag}": columns for tag, columns in tags.items()}


def span_of(settings: RankingSettings) -> dict[str, date]:
    return {"start": settings.start or date.min, "end": settings.end or date(9000, 1, 1)}


def freeze_ranking(
    draft: Draft,
    settings: RankingSettings,
    columns: Mapping[str, Sequence[str]],
    roles: Mapping[str, Sequence[str]],
) -> FrozenRows:
    """`columns` gives the features of each relation, and `roles` the lists of names that training needs."""
    span, names = span_of(settings), [name for own in columns.values() for name in own]
    values = ", ".join(f"try_cast({quote_name(name)} as float) as {quote_name(name)}" for name in names)
    joins = " ".join(
        f"left join (select ticker, feature_date, {', '.join(map(quote_name, own))} from {relation}) "
        "using (ticker, feature_date)"
        for relation, own in columns.items()
    )
    # In no order: it is quicker to put each column in order as it is read than to sort such wide rows.
    features = f"select ticker, feature_date, {values} from ({KEYS} where feature_date between $start and $end) {joins}"
    lists = ", ".join(f"${role}::varchar[] as {role}" for role in roles)
    queries: dict[str, tuple[str, Mapping[str, object]]] = {
        "outcomes": (SQL.text("frozen_outcomes"), span),
        "features": (features, span),
        "roles": (f"select {lists}", roles),
    }
    return FrozenRows(freeze_queries(draft.workspace, draft.connection, queries, names, PARQUET))


def ranking_rebuilder(
    connection: Connection,
    relations: Sequence[str],
    files: Sequence[UserFeatures],
    tickers: Sequence[str],
) -> Rebuilder:
    """Its tables are the labels, each of the `relations`, and the columns of the `files`."""

    def add_own_features(rebuilt: Connection) -> None:
        rebuilt.register(OWN, user_columns(rebuilt, files, KEYS)[0])

    staging = [relation for file in files for relation in file.relations]
    return Rebuilder(
        connection,
        ["targets.ranking", *relations, *staging],
        [LABELS, *(ROWS.format(relation) for relation in [*relations, OWN])],
        only={"ticker": [*tickers, *MARKET_SERIES]},
        where=fundamentals.filings_of(tickers),
        given=GIVEN,
        finish=add_own_features,
    )


def without(tickers: Sequence[str]) -> Change:
    """None of these stocks' bars is known at any instant."""
    listed = ", ".join(map(quote_text, tickers))
    return Change(BARS, known_at=f"if(ticker in [{listed}], 'infinity', known_at)")


def _require_daily_bars(connection: Connection) -> None:
    """Windows and the lag count bars, so on monthly bars a month's return would be that of 21."""
    spacings = "select (max(date) - min(date)) / count(*) as days from staging.stock_bars group by ticker"
    [(days,)] = connection.sql(f"select median(days) from ({spacings})").fetchall()
    if days and days > WIDEST_SPACING:
        raise InputError(
            f"The stocks have a bar about every {days:.0f} days, and ranking needs daily bars, "
            "however rarely it trades."
        )


def _require_one_market(connection: Connection) -> None:
    """A stock that closes later would be ranked on news that the others had not had."""
    if others := SQL.run(connection, "other_closing_times").fetchall():
        [(usual, exchange, tickers), *_] = others
        raise InputError(
            f"Ranked stocks must share a closing time, but {some_of(tickers, 4)} ({exchange}) close at another time "
            f"than most ({usual}). Load a universe that lists one market: foldhouse load universe FILE."
        )


def _require_enough_stocks(connection: Connection, settings: RankingSettings) -> None:
    query = "select coalesce(max(stocks), 0) from staging.decision_dates where feature_date between $start and $end"
    [(most,)] = connection.execute(query, span_of(settings)).fetchall()
    if most < FEWEST_STOCKS:
        among = " among the universe's members" if has_universe(connection) else ""
        remedy = "widen --start and --end" if settings.start or settings.end else "run the daily study"
        raise InputError(
            f"Ranking needs {FEWEST_STOCKS} stocks with a bar on one decision date, and no date has more than "
            f"{counted(most, 'stock')}{among}. Load more prices, or {remedy}."
        )
