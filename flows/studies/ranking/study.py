"""The ranking study: which stocks will beat their peers?"""

import logging
from collections.abc import Iterable, Sequence
from functools import cached_property
from pathlib import Path
from typing import ClassVar

import numpy as np
from joblib import cpu_count
from numpy.typing import NDArray

from foldhouse.errors import InputError
from foldhouse.expectations.check import Check, count_failures
from foldhouse.expectations.ranking import check_rank_correlations
from foldhouse.features import RANKING_SETS, SIGNED_SETS
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.ranking import demo, tables
from foldhouse.flows.studies.ranking.evaluation import judge_ranking
from foldhouse.flows.studies.ranking.gate import build_and_gate
from foldhouse.flows.studies.ranking.rows import RankedRows
from foldhouse.flows.studies.study import Contender, Study
from foldhouse.ml.core.folds import Fold
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.ml.core.sample import FloatArray
from foldhouse.ml.ranking.entrants import Entrant, choose_entrants
from foldhouse.ml.ranking.models import Composite, Options, rank_correlations
from foldhouse.ml.ranking.panel import yearly_folds
from foldhouse.ml.ranking.probe import probe_of
from foldhouse.ml.ranking.walk import walk
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.results.repeats import ForecastTable
from foldhouse.warehouse.results.runs import mark_tries, write_part
from foldhouse.warehouse.results.survivors import ranking_survivor_bias
from foldhouse.warehouse.store import Draft
from foldhouse.wording import counted, some_of
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

SIGNED = tuple(name for group in SIGNED_SETS for name in RANKING_SETS[group])
FEWEST_TRAINING_DATES = 11


class Ranking(Study[RankingSettings]):
    tables = ("targets.ranking", "results.ranking_folds", "results.ranking_scores")
    forecasts = ForecastTable("ranking_scores", ["decision_date", "ticker"], ["score"])
    # Each model's identity holds its own features and seed.
    not_a_trial: ClassVar[set[str]] = Study.not_a_trial | {"signals", "seed", "cost_bps"}

    _rows: RankedRows | None = None

    @cached_property
    def entrants(self) -> list[Entrant]:
        settings = self.settings
        if settings.signals and not (settings.models or settings.features or settings.try_features):
            return []
        return choose_entrants(
            settings.models, Options(settings.seed, settings.preset, settings.device), SIGNED
        )

    def contenders(self) -> list[Contender]:
        """Which signals a set holds, and which features the models see, is known once the rows are built."""
        signals = self._rows.signals if self._rows else []
        seen = self._rows.seen if self._rows else []
        models = [
            Contender(each.name, each.name == "composite", f"{each.identity} {seen}")
            for each in self.entrants
        ]
        return [*models, *(Contender(name, False, name) for name in signals)]

    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows:
        frozen = build_and_gate(run, draft, self.settings, has_models=bool(self.entrants))
        rows = self._read(frozen)
        for name in {each.name for each in self.entrants}.intersection(rows.signals):
            raise InputError(f"A model and a signal are both called {name}. Rename the column.")
        if rows.signals and not any(np.isfinite(rows.values([name])).any() for name in rows.signals):
            raise InputError(
                f"No ranked stock has a value of {some_of(rows.signals, 4)}. "
                "Its bars may lack volumes, highs or lows, or be too few for its window."
            )
        self._folds(rows)  # refuses dates that are too few
        return frozen

    def check_rows(self, run: Run, rows: FrozenRows) -> Iterable[Check]:
        ranked = self._read(rows)
        panels = ranked.panel, ranked.panel_of(ranked.signals)
        if empty := [name for name, counts in ranked.present.items() if not counts.any()]:
            run.note("no_values", f"No ranked stock has a value of {some_of(empty, 8)}, for want of data.")
        correlations = {name: value for panel in panels for name, value in rank_correlations(panel).items()}
        outcomes = int(np.isfinite(ranked.panel.y).sum())
        return check_rank_correlations(correlations, outcomes, ranked.decided[0].item(), ranked.files)

    def probe(self, rows: FrozenRows) -> Probe | None:
        ranked = self._read(rows)
        return probe_of(ranked.panel, self.entrants) if self._folds(ranked) else None

    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        ranked, settings = self._read(rows), self.settings
        panel, folds = ranked.panel, self._folds(ranked)
        since = (
            panel.decided[folds[0].test[0]]
            if folds
            else np.datetime64(settings.test_start or panel.decided[0])
        )
        # Each model's scores, its features, and what each of those adds on the newest date.
        found: dict[str, tuple[NDArray[np.floating], Sequence[str], FloatArray | None]] = {
            name: (ranked.values([name])[0], [name], None) for name in ranked.signals
        }
        if folds:
            log.info("Fitting %s on %s", counted(len(folds), "fold"), counted(len(panel.features), "feature"))
            walked = walk(panel, folds, self.entrants, fan_out, settings.jobs or cpu_count())
            found |= {name: (own.values, panel.features, own.contributions) for name, own in walked.items()}
            write_part(folder, "ranking_folds", tables.folds(panel, folds))
        elif self.entrants:
            composite = Composite(dict.fromkeys(panel.features, True))
            found["composite"] = composite.predict(panel.x), panel.features, None
        for part, (name, (values, features, contributions)) in enumerate(found.items()):
            scores = tables.scores(ranked, name, values, since, settings.neutral == "sector")
            write_part(folder, "ranking_scores", scores, part)
            write_part(folder, "ranking_reasons", tables.reasons(ranked, name, features, contributions), part)
        write_part(folder, "ranking_outcomes", ranked.outcomes(since))
        write_part(folder, "ranking_feature_coverage", tables.coverage(ranked))

    def finish(self, run: Run, draft: Draft) -> None:
        asked = {"run_id": run.run_id, "signals": ["", *self._read(run.rows).signals]}
        run.gate(count_failures(draft.connection, "valid_rankings", [asked]))
        finish_ranking(run, draft)

    @classmethod
    def demo(cls, workspace: Workspace) -> RankingSettings:
        demo.load_market(workspace)
        return RankingSettings(
            preset="quick", signals=["momentum_12_1"], models=["ridge"], train_years=3, top_k=10
        )

    @classmethod
    def after_demo(cls, workspace: Workspace) -> None:
        demo.remove_market(workspace)

    def _read(self, frozen: FrozenRows) -> RankedRows:
        """The steps of a run share one reading."""
        if self._rows is None or self._rows.frozen != frozen:
            self._rows = RankedRows(frozen)
        return self._rows

    def _folds(self, rows: RankedRows) -> Sequence[Fold]:
        """Empty if nothing is fitted: signals, and a composite of features whose signs are given."""
        settings, first, last = self.settings, rows.decided[0], rows.decided[-1]
        if settings.test_start and np.datetime64(settings.test_start) > last:
            raise InputError(f"--test-start {settings.test_start} is after the last decision date, {last}.")
        if len(self.entrants) <= 1 and set(rows.seen) <= set(SIGNED):
            return []
        folds = yearly_folds(
            rows.decided, rows.known, settings.train_years, settings.test_start, settings.refit == "yearly"
        )
        if not folds:
            raise InputError(
                f"The decision dates run from {first} to {last}, and models first train on "
                f"{counted(settings.train_years, 'year')}. Pass --set train_years=N with fewer, or rank by a --signal."
            )
        if (dates := len(np.unique(rows.decided[folds[0].train]))) < FEWEST_TRAINING_DATES:
            raise InputError(
                f"Only {counted(dates, 'decision date')} before {rows.decided[folds[0].test[0]]} can be trained on, "
                f"and models need {FEWEST_TRAINING_DATES}. Test from a later day, or rank by a --signal."
            )
        return folds


def finish_ranking(run: Run, draft: Draft) -> None:
    """The scores and outcomes are in the draft, whoever made them."""
    run.record.survivor_biased, reason = ranking_survivor_bias(draft.connection, run.run_id)
    run.note("survivors", reason)
    mark_tries(draft.connection, run.run_id, Ranking.forecasts.name)
    judge_ranking(draft, run.run_id, run.note)
