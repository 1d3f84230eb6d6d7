"""The revenue study: who will outgrow their industry next year?"""

import logging
import tempfile
from pathlib import Path
from typing import ClassVar

import pyarrow as pa

from foldhouse.expectations.check import Check
from foldhouse.expectations.revenue import check_tables
from foldhouse.flows.run.record import Run
from foldhouse.flows.sec import load_sec
from foldhouse.flows.studies.revenue.rows import describe_filings, study_rows
from foldhouse.flows.studies.study import Contender, Study
from foldhouse.ml.core.jobs import FanOut
from foldhouse.ml.core.probe import Probe
from foldhouse.ml.revenue.peers import with_peer_values
from foldhouse.ml.revenue.study import entrants, probe_of, result_tables, walk
from foldhouse.settings.revenue import BASELINES, RevenueSettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.build.revenue import build_revenue, coverage, feature_names, freeze_revenue
from foldhouse.warehouse.ingest.sec.simulation import Filers, write_filers
from foldhouse.warehouse.results.notes import AddNote
from foldhouse.warehouse.results.reasons import word_reasons
from foldhouse.warehouse.results.repeats import ForecastTable
from foldhouse.warehouse.results.runs import mark_tries, write_part
from foldhouse.warehouse.store import Draft
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

# The checks that a cohort fails when it is a fiscal year, ranked before its 10-Ks are out.
FAILED_BY_FISCAL_YEARS = {"filed_by_then", "truncation", "label_truncation", "labels_known", "future_swap"}


class Revenue(Study[RevenueSettings]):
    tables = ("features.revenue", "targets.revenue", "results.revenue_folds", "results.revenue_scores")
    forecasts = ForecastTable("revenue_scores", ["cohort", "cik"], ["probability", "score"])
    not_a_trial: ClassVar[set[str]] = Study.not_a_trial | {"history_draws"}

    def contenders(self) -> list[Contender]:
        return [Contender(name, name in BASELINES, name) for name in self.settings.models]

    def build(self, run: Run, draft: Draft, for_training: bool) -> FrozenRows | None:
        settings, connection = self.settings, draft.connection
        build_revenue(draft, settings)
        describe_filings(run, coverage(connection))
        run.scope = {"columns": feature_names(connection)}
        if frozen := freeze_revenue(draft, settings) if for_training else None:
            study_rows(frozen, settings, run.note)  # refuses rows that are too few
        log.info("Checking for leaks")
        cuts = 1 if settings.preset == "quick" else 3
        run.gate(check_tables(connection, settings.seed, cuts), self.declares)
        if settings.timing == "fiscal_year":
            message = (
                "Cohorts are fiscal years and filing dates are ignored. Nobody could have acted on this."
            )
            run.note("fiscal_years", message)
            # The tables that stay in the warehouse are always the honest ones.
            build_revenue(draft, settings.model_copy(update={"timing": "filed"}))
        return frozen

    def probe(self, rows: FrozenRows) -> Probe:
        return probe_of(study_rows(rows, self.settings).cohorts, self.settings)

    def train(self, rows: FrozenRows, fan_out: FanOut, folder: Path, note: AddNote) -> None:
        studied = study_rows(rows, self.settings)
        field, cohorts, folds = entrants(self.settings), studied.cohorts, studied.folds
        log.info(
            "Ranking cohorts %d to %d on %d features",
            folds[0].fold_id,
            folds[-1].fold_id,
            len(cohorts.features),
        )
        tables = result_tables(cohorts, folds, field, walk(cohorts, folds, field, fan_out))
        if "revenue_reasons" in tables:
            tables["revenue_reasons"] = with_peer_values(tables["revenue_reasons"], cohorts, studied.firms)
        for name, table in (
            tables | {"revenue_firms": studied.firms, "revenue_macro": studied.macro}
        ).items():
            write_part(folder, name, pa.Table.from_pandas(table, preserve_index=False))

    def finish(self, run: Run, draft: Draft) -> None:
        mark_tries(draft.connection, run.run_id, self.forecasts.name)
        word_reasons(draft.connection, run.run_id)

    def declares(self, check: Check) -> bool:
        return self.settings.timing == "fiscal_year" and check.name in FAILED_BY_FISCAL_YEARS

    @classmethod
    def demo(cls, workspace: Workspace) -> RevenueSettings:
        log.info("Writing SIMULATED filers as the SEC's quarterly ZIPs, and loading those")
        with tempfile.TemporaryDirectory() as folder:
            load_sec(workspace, write_filers(Path(folder), Filers()))
        return RevenueSettings(preset="quick", models=["ensemble"])
