"""The flow of `score`: one step, which hands the file to whatever judges its kind."""

import pkgutil

from foldhouse.errors import InputError
from foldhouse.flows.run.record import Run, carry_out
from foldhouse.flows.run.tracking import flow
from foldhouse.flows.score.matching import MOST_STORED
from foldhouse.flows.score.search import FEWEST_VARIANTS
from foldhouse.ml.outside.rankings import frequency_of
from foldhouse.settings.loading import load_settings
from foldhouse.settings.score import Kind, RankedScoreSettings, ScoreSettings
from foldhouse.warehouse.build.ranking import FEWEST_STOCKS
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.store import writing
from foldhouse.workspace import Workspace

UNCHECKED = (
    "Foldhouse cannot check how these forecasts were made: that they used only what was known before their period "
    "began, or how many others were tried first."
)
JUDGES = {
    "daily": "returns:judge_returns",
    "search": "returns:judge_returns",
    "volatility": "volatility:judge_volatilities",
    "ranking": "ranking:judge_rankings",
}


@flow("score")
def score_flow(workspace: Workspace, given: Given, settings: ScoreSettings) -> str:
    return carry_out(Run.new(workspace, "score", settings), [match_and_store], given, settings).run_id


def match_and_store(run: Run, given: Given, settings: ScoreSettings) -> Run:
    run.note("not_checked", UNCHECKED)
    with writing(run.workspace) as draft:
        pkgutil.resolve_name(f"{__package__}.{JUDGES[settings.shown_as]}")(run, draft, given, settings)
    return run


def with_its_judge(
    workspace: Workspace, given: Given, settings: ScoreSettings, cost_bps: float | None
) -> ScoreSettings:
    """Settle which views judge the file. With no `cost_bps`, it is that of their study."""
    sections, keys = load_settings(workspace), given.keys
    is_ranking = (
        settings.kind is Kind.signal and keys.groupby("date").ticker.nunique().median() >= FEWEST_STOCKS
    )
    section = getattr(sections, "ranking" if is_ranking else "daily")
    chosen = dict(settings) | {"cost_bps": section.cost_bps if cost_bps is None else cost_bps}
    if is_ranking:
        if len(settings.horizons) > 1:
            raise InputError(
                f"{settings.file} has several horizons, and a ranking has one. Score each by itself."
            )
        trading = section.model_dump(include={"lag", "top_k", "buffer"})
        return RankedScoreSettings(
            **chosen | trading | {"shown_as": "ranking", "rebalance": frequency_of(keys)[0]}
        )
    if settings.kind is not Kind.volatility:
        return ScoreSettings(
            **chosen | {"shown_as": "search" if len(given.models) >= FEWEST_VARIANTS else "daily"}
        )
    if len(given.models) > MOST_STORED:
        raise InputError(
            f"{settings.file} names {len(given.models):,} models of volatility, and the limit is {MOST_STORED}. "
            "Split the file: the trials of all its parts are counted together."
        )
    return ScoreSettings(**chosen | {"shown_as": "volatility"})
