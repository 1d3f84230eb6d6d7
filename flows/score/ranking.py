"""Signals on many stocks a date, judged as the ranking study judges its own."""

from dataclasses import asdict, replace

import numpy as np
import pandas as pd

from foldhouse.errors import InputError
from foldhouse.expectations.suite import suites_of
from foldhouse.flows.run.record import ModelRow, Run
from foldhouse.flows.score import matching
from foldhouse.flows.score.search import FEWEST_VARIANTS, keep_search
from foldhouse.flows.studies.ranking.gate import describe_stocks
from foldhouse.flows.studies.ranking.rows import LABEL
from foldhouse.flows.studies.ranking.study import Ranking, finish_ranking
from foldhouse.ml.core.cache import digest
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.outside.rankings import frequency_of, periods_of, rank_ics, saw_returns, served_by
from foldhouse.settings.ranking import RankingSettings
from foldhouse.settings.score import Dated, RankedScoreSettings
from foldhouse.warehouse.build import ranking
from foldhouse.warehouse.ingest.forecasts.given import Given
from foldhouse.warehouse.results.evaluation import SQL
from foldhouse.warehouse.results.survivors import LEAST_SHARE
from foldhouse.warehouse.store import Connection, Draft


def judge_rankings(run: Run, draft: Draft, given: Given, settings: RankedScoreSettings) -> None:
    connection, study = draft.connection, RankingSettings(rebalance=settings.rebalance, lag=settings.lag)
    suites = suites_of(run.workspace, [name for name in Ranking.tables if name != "results.ranking_folds"])
    ranking.build_ranked_rows(draft, study)
    describe_stocks(run, connection, study)
    outcomes = ranking.SQL.run(connection, "frozen_outcomes", **ranking.span_of(study)).df()
    # The ranking views give this name to the baseline.
    given = matching.apart_from(given, ["composite"])
    given, ranked, scores = _on_decision_dates(run, given, outcomes[outcomes.is_ranked], settings)
    stored = checked = given.models
    if len(given.models) >= FEWEST_VARIANTS:
        tried = (ranked.outcome.notna() & ranked.obstacle.isna()).to_numpy()
        if not tried.any():
            raise InputError(
                f"{settings.file}: no date has an outcome yet, so its variants cannot be compared."
            )
        gains = rank_ics(scores[tried], ranked.outcome.to_numpy()[tried], ranked.period.to_numpy()[tried])
        stored, checked = keep_search(run, connection, given.models, gains, 1)
    of_model = dict(zip(given.models, scores.T, strict=True))
    timing = ranked.merge(SQL.run(connection, "entry_returns").df(), how="left")
    for model in checked:
        if sign := saw_returns(of_model[model], timing):
            matching.mark_leaky(run, model, None, sign, settings.dated)

    in_span = outcomes.decision_date.between(*ranked.decision_date.iloc[[0, -1]])
    matching.store_frame(run, connection, "ranking_outcomes", outcomes[in_span].drop(columns=LABEL))
    for model in stored:
        _store_model(run, connection, ranked, model, of_model[model])
    run.save_models(draft, [ModelRow(model, False, f"file {settings.rebalance}") for model in stored])
    run.record.data_fingerprint = digest(ranked.outcome.to_numpy())[:16]
    run.save(draft, "running")
    run.gate(run.check(draft, suites))
    finish_ranking(run, draft)
    # The other variants have no rows, and count as trials all the same.
    if others := [
        asdict(ModelRow(name, False, digest(of_model[name]))) for name in of_model if name not in stored
    ]:
        matching.store_frame(run, connection, "models", pd.DataFrame(others))
    if (share := np.isfinite(scores).any(axis=1).mean()) < LEAST_SHARE:
        run.record.survivor_biased = True
        run.note(
            "survivors",
            f"The file scores only {share:.0%} of the stocks that could be ranked, and they may have been chosen with "
            "hindsight. Score them all, or load the dated universe that they came from.",
        )
    run.save(draft, "finished")


def _on_decision_dates(
    run: Run, given: Given, ranked: pd.DataFrame, settings: RankedScoreSettings
) -> tuple[Given, pd.DataFrame, FloatArray]:
    """The file's usable rows, the stocks that are ranked within its span, and their scores as rows x models."""
    decisions, periods = np.unique(ranked.decision_date), frequency_of(given.keys)[1]
    ranked = ranked.assign(period=decisions.searchsorted(ranked.decision_date))
    keys = given.keys.assign(period=periods_of(given.keys, decisions, settings.dated is Dated.target))
    is_ranked = pd.MultiIndex.from_frame(keys[["ticker", "period"]]).isin(
        pd.MultiIndex.from_frame(ranked[["ticker", "period"]])
    )
    problems = {
        "the ticker has no prices, or is never in the universe": ~keys.ticker.isin(ranked.ticker),
        "the day is outside the loaded decision dates": keys.period < 0,
        "the stock has no bar on the decision date, or is not in the universe then": ~is_ranked,
    }
    keys["problem"] = pd.Series(None, keys.index, object).case_when(
        [(rows, why) for why, rows in problems.items()]
    )
    given = matching.without_problems(run, replace(given, keys=keys), settings)
    if (
        settings.dated is Dated.made
        and (wait := (decisions[given.keys.period] - given.keys.date).dt.days.median()) > 0
    ):
        run.note(
            "waits",
            f"Each score is used on the next {settings.rebalance} decision date, about {wait:.0f} days on.",
        )

    rows = served_by(given.keys, ranked, periods)
    scores = np.where(rows[:, None] >= 0, given.y_pred[rows], np.nan)
    has_enough = (
        pd.DataFrame(scores).groupby(ranked.period.to_numpy()).transform("count") >= ranking.FEWEST_STOCKS
    )
    scores[~has_enough.to_numpy()] = np.nan
    dates = ranked.decision_date[np.isfinite(scores).any(axis=1)]
    if (dates := dates[dates >= pd.Timestamp(settings.test_start or pd.Timestamp.min)]).empty:
        raise InputError(
            f"{settings.file}: no decision date{' from --test-start on' if settings.test_start else ''} has scores "
            f"for {ranking.FEWEST_STOCKS} stocks that are loaded and in the universe. Check its tickers and dates."
        )
    in_span = ranked.decision_date.between(dates.min(), dates.max()).to_numpy()
    return given, ranked[in_span].reset_index(drop=True), scores[in_span]


def _store_model(
    run: Run, connection: Connection, ranked: pd.DataFrame, model: str, scores: FloatArray
) -> None:
    matching.store_frame(
        run,
        connection,
        "ranking_scores",
        ranked[["decision_date", "ticker"]].assign(model=model, score=scores),
    )
    stays = ranked.ticker.isin(ranked.ticker[ranked.period == ranked.period.iloc[-1]])
    cohorts = pd.Series(scores).groupby(
        [ranked.decision_date.dt.year.rename("year"), ~stays.rename("leaves")]
    )
    coverage = cohorts.agg(n_rows="size", n_present="count").reset_index()
    matching.store_frame(run, connection, "ranking_feature_coverage", coverage.assign(feature=model))
