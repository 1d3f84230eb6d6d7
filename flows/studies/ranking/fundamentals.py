"""Build the features from filings if a run wants any, and tell its reader what they lack."""

from foldhouse.errors import InputError
from foldhouse.features import FUNDAMENTAL, OF_MARKET_VALUE
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.choosing import Choice
from foldhouse.warehouse.build import fundamentals
from foldhouse.warehouse.store import Draft
from foldhouse.wording import some_of

NO_PRICE = (
    "the price as traded cannot be known from the loaded prices, and an adjusted one would make later winners look "
    "small and cheap. Load prices with a split column"
)
NO_SCORE = "no revenue run has scored these firms. `foldhouse run revenue` does"
NO_FIGURES = "the loaded filings lack the figures"


def with_fundamentals(run: Run, draft: Draft, choice: Choice, signals: list[str]) -> tuple[Choice, list[str]]:
    """The models' features and the signals, less the fundamental ones that no stock has."""
    if not (wanted := [name for name in FUNDAMENTAL if name in (*choice.seen, *signals)]):
        return choice, signals
    revenue_run = fundamentals.build_fundamentals(draft)
    coverage = fundamentals.coverage(draft.connection)
    run.record.simulated |= coverage.simulated
    if len(coverage.without_cik) + len(coverage.without_filings) == len(coverage.tickers):
        raise InputError(
            "No loaded filing has the CIK of a ranked stock. Load theirs, or check the universe's `cik` column."
        )
    empty = [name for name in fundamentals.empty_features(draft.connection) if name in wanted]
    causes: dict[str, list[str]] = {}
    for name in empty:
        lacks_price = name in OF_MARKET_VALUE and coverage.without_price
        cause = NO_PRICE if lacks_price else NO_SCORE if name == "revenue_score" else NO_FIGURES
        causes.setdefault(cause, []).append(name)
    left_out = [f"Left out {', '.join(names)}: {cause}." for cause, names in causes.items()]
    untried = [name for name in choice.seen if name not in choice.tried]
    if any(chosen and set(chosen) <= set(empty) for chosen in (untried, choice.tried, signals)):
        raise InputError(f"Nothing is left to rank by. {' '.join(left_out)}")
    for message in left_out:
        run.note("feature_left_out", message)
    kept = [name for name in wanted if name not in empty]
    _note_gaps(run, coverage, has_market_values=bool(set(kept) & set(OF_MARKET_VALUE)))
    if "revenue_score" in kept:
        run.note("fundamentals", f"revenue_score is the walk-forward score of run {revenue_run}.")
    seen, tried, signals = (
        [name for name in names if name not in empty] for names in (choice.seen, choice.tried, signals)
    )
    return Choice(seen, tried), signals


def _note_gaps(run: Run, coverage: fundamentals.Coverage, has_market_values: bool) -> None:
    gaps = [
        (
            coverage.without_cik,
            "no CIK, and so no fundamental features",
            "Give them one in the universe's file",
        ),
        (coverage.without_filings, "a CIK and no filings", "`foldhouse fetch sec` gets those of every filer"),
        (coverage.without_price if has_market_values else [], "no market value", f"For them {NO_PRICE}"),
    ]
    for tickers, lack, remedy in gaps:
        if tickers:
            share = f"{len(tickers):,} of {len(coverage.tickers):,}"
            run.note(
                "missing_values", f"{share} ranked stocks have {lack} ({some_of(tickers, 4)}). {remedy}."
            )
    if not coverage.has_10qs:
        run.note(
            "missing_values",
            "No figures for a year to date are loaded, so most features change once a year. "
            "Load the 10-Qs, again if an earlier version loaded them.",
        )
