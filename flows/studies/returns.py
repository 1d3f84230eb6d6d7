"""What the studies of a ticker's returns share: their table, their checks, and the statistics behind their views."""

from typing import ClassVar

from foldhouse.expectations.training import check_every_day_forecast
from foldhouse.flows.run.record import Run
from foldhouse.flows.studies.analysis import analyse
from foldhouse.flows.studies.study import Study
from foldhouse.settings.section import StudySettings
from foldhouse.warehouse.results.repeats import ForecastTable
from foldhouse.warehouse.results.survivors import survivor_bias
from foldhouse.warehouse.store import Draft

INPUTS = ("staging.daily_bars", "targets.daily")
RESULTS = ("results.folds", "results.predictions", "results.stack_weights")


class ReturnsStudy[Settings: StudySettings](Study[Settings]):
    """Its forecasts go to results.predictions, and so it gets every daily view, verdict and page."""

    tables: ClassVar[tuple[str, ...]] = (*INPUTS, *RESULTS)
    forecasts = ForecastTable(
        "predictions", ["ticker", "horizon", "seed", "fold_offset", "target_date"], ["y_pred"]
    )
    not_a_trial: ClassVar[set[str]] = Study.not_a_trial | {
        *("tickers", "cost_bps", "seed", "seeds", "offsets", "horizons", "tune")
    }

    def stacks(self) -> list[str]:
        """The models that start at a later fold, as they learn from other models' forecasts."""
        return []

    def finish(self, run: Run, draft: Draft) -> None:
        note_survivors(run, draft)
        run.gate(check_every_day_forecast(draft.connection, run.run_id, self.stacks()))
        if run.record.leaky:  # the kept views copy that label
            run.save(draft, "running")
        analyse(draft, run.run_id)


def note_survivors(run: Run, draft: Draft) -> None:
    run.record.survivor_biased, reason = survivor_bias(draft.connection, run.run_id)
    if reason:
        run.note("survivors", reason)
