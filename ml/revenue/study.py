"""Every model and history weighting of a revenue run, walked forward, as the tables that get stored."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np
import pandas as pd

from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe, Swap
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.revenue.classifiers import GROWTH_FEATURE, Ranker
from foldhouse.ml.revenue.cohorts import Cohorts
from foldhouse.ml.revenue.drift import drift
from foldhouse.ml.revenue.ranking import CohortJob, Ranked
from foldhouse.settings.revenue import RevenueSettings

EXPLAINED = 100
HISTORY_YEARS = 5


@dataclass(frozen=True)
class Entrant:
    name: str
    ranker: Ranker
    weights: tuple[float, ...] | None = None  # of this year and the four before it
    explained: int = 0


def entrants(settings: RevenueSettings) -> list[Entrant]:
    """The models, and then the history weightings. Those get one seed each, the first being this year alone."""
    seeds = tuple(range(settings.seed, settings.seed + settings.seeds))
    chosen = [Entrant(name, Ranker(name, seeds, settings.rounds)) for name in settings.models]
    chosen[0] = replace(chosen[0], explained=EXPLAINED)
    if not settings.history_draws:
        return chosen
    drawn = np.random.default_rng(settings.seed).dirichlet(np.ones(HISTORY_YEARS), settings.history_draws)
    ranker = replace(chosen[0].ranker, seeds=seeds[:1])
    weightings = np.vstack([np.eye(HISTORY_YEARS)[0], drawn]).tolist()
    return chosen + [Entrant(f"history_{n}", ranker, tuple(weights)) for n, weights in enumerate(weightings)]


def walk(
    cohorts: Cohorts, folds: Sequence[Fold], field: Sequence[Entrant], fan_out: FanOut
) -> dict[tuple[str, int], Ranked]:
    """Each entrant's ranking of each fold's cohort."""
    weighted = lru_cache(maxsize=1)(cohorts.with_history)

    def job(entrant: Entrant, fold: Fold) -> CohortJob:
        rows = weighted(entrant.weights) if entrant.weights else cohorts
        # The newest cohort is the list that people read, so each of its firms gets reasons.
        explained = len(fold.test) if entrant.explained and fold is folds[-1] else entrant.explained
        return CohortJob.of(rows, fold, entrant.ranker, explained)

    return fan_out.results(
        {(each.name, fold.fold_id): partial(job, each, fold) for each in field for fold in folds}
    )


def result_tables(
    cohorts: Cohorts, folds: Sequence[Fold], field: Sequence[Entrant], rankings: dict[tuple[str, int], Ranked]
) -> dict[str, pd.DataFrame]:
    """By the name of the table in `results`."""
    scores, reasons = [], []
    for fold in folds:
        firms = pd.DataFrame({"cik": cohorts.cik[fold.test], "cohort": fold.fold_id})
        for entrant in field:
            ranked = rankings[entrant.name, fold.fold_id]
            scores.append(
                firms.assign(model=entrant.name, score=ranked.score, probability=ranked.probability)
            )
            if why := ranked.reasons:
                features, values = (
                    np.array(cohorts.features)[why.columns],
                    cohorts.x[fold.test[why.rows], why.columns],
                )
                reasons.append(
                    firms.iloc[why.rows].assign(feature=features, value=values, effect=why.effects)
                )
    tables = {
        "revenue_scores": pd.concat(scores),
        "revenue_folds": fold_table(cohorts, folds),
        "revenue_drift": drift(cohorts),
        "revenue_weightings": pd.DataFrame(
            [{"model": e.name, "weights": list(e.weights)} for e in field if e.weights]
        ),
        "revenue_reasons": pd.concat(reasons or [pd.DataFrame()]),
    }
    return {name: table for name, table in tables.items() if len(table)}


def fold_table(cohorts: Cohorts, folds: Sequence[Fold]) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "cohort": fold.fold_id,
            "decision_date": cohorts.decided_on[fold.test[0]].item(),
            "last_label_known_on": cohorts.known_on[fold.train].max().item(),
            "n_train": len(fold.train),
            "n_purged": fold.purged,
            "n_test": len(fold.test),
        }
        for fold in folds
    )


def probe_of(whole: Cohorts, settings: RevenueSettings) -> Probe:
    """The first cohort that is tested, on a few features."""
    [fold, *_] = whole.folds(settings.train_cohorts, settings.timing == "filed")
    filled = np.argsort(np.isnan(whole.x[fold.train]).sum(axis=0), kind="stable")[:8]
    columns = [*filled, whole.features.index(GROWTH_FEATURE)]
    cohorts = replace(whole, x=whole.x[:, columns], features=tuple(whole.features[c] for c in columns))
    field = entrants(settings.model_copy(update={"seeds": 1, "rounds": 2, "history_draws": 1}))

    def probabilities(swap: Swap) -> dict[str, FloatArray]:
        x, y = swap.inputs(cohorts.x, cohorts.decided_on), swap.outcomes(cohorts.y, cohorts.known_on)
        found = {}
        for (name, _), ranked in walk(replace(cohorts, x=x, y=y), [fold], field, FanOut()).items():
            found[name] = np.full(len(y), np.nan)
            found[name][fold.test] = ranked.probability
        return found

    return Probe(probabilities, cohorts.decided_on, cohorts.decided_on.tolist(), [int(fold.test[-1])])
