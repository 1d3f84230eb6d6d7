"""The flow of `score`: one step, which hands the file to whatever judges its kind."""

import pkgutil

from foldhouse.errors import InputError
from foldhouse.flows.run.record import Run, carry_out
from foldhouse.flows.run.tracking import flow
from foldhouse.flows.score.matching import MOST_STORED
from foldhouse.settings.score import Kind, ScoreSettings
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

UNCHECKED = (
    "Foldhouse cannot check how these forecasts were made: that they used only what was known before their period "
    "began, or how many others were tried first. Nothing says how their tickers were chosen, so they may be survivors."
)
FEWEST_OF_A_SEARCH = 10
JUDGES = {
    "daily": "returns:judge_returns",
    "search": "returns:judge_returns",
    "volatility": "volatility:judge_volatilities",
}


@flow("score")
def score_flow(workspace: Workspace, given: Given, settings: ScoreSettings) -> str:
    settings = settings.model_copy(update={"shown_as": _shown_as(given, settings)})
    return carry_out(Run.new(workspace, "score", settings), [match_and_store], given, settings).run_id


def match_and_store(run: Run, given: Given, settings: ScoreSettings) -> Run:
    run.note("not_checked", UNCHECKED)
    with writing(run.workspace) as draft:
        pkgutil.resolve_name(f"{__package__}.{JUDGES[settings.shown_as]}")(run, draft, given, settings)
    return run


def _shown_as(given: Given, settings: ScoreSettings) -> str:
    if settings.kind is not Kind.volatility:
        return "search" if len(given.models) >= FEWEST_OF_A_SEARCH else "daily"
    if len(given.models) > MOST_STORED:
        raise InputError(
            f"{settings.file} names {len(given.models):,} models of volatility, and the limit is {MOST_STORED}. "
            "Split the file: the trials of all its parts are counted together."
        )
    return "volatility"
