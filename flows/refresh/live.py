"""Forecast from the newest bars as the daily study would, and add the forecasts to the live record."""

import logging
from dataclasses import replace

from foldhouse.errors import InputError
from foldhouse.flows.run.record import Run, carry_out
from foldhouse.flows.run.reporting import report_run
from foldhouse.flows.studies import run_afresh
from foldhouse.flows.studies.daily.study import Daily
from foldhouse.flows.studies.flow import STEPS
from foldhouse.flows.studies.returns import INPUTS
from foldhouse.settings.daily import DailySettings
from foldhouse.settings.loading import load_settings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.results.live import lacks_back_test, record_forecasts
from foldhouse.warehouse.results.pruning import drop_unused_rows
from foldhouse.warehouse.store import Draft, connect
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


class Live(Daily):
    """The daily study, of which only the newest forecasts are kept."""

    tables = ("features.daily", *INPUTS, "results.forecasts")
    only_tables = ("forecasts",)

    def finish(self, run: Run, draft: Draft) -> None:
        dbt.build(draft, ["live_metrics"])
        run.record.notes += record_forecasts(draft.connection, run.run_id)


def record_live(workspace: Workspace, settings: DailySettings) -> str:
    """Returns the run's id. Models that have no back-test yet get one afterwards, when the forecasts are safe."""
    if settings.target in ("excess", "volatility"):
        raise InputError(
            f"The live record holds plain returns, and [daily] has target = {settings.target}. Take that out of the "
            "settings, and pass --target to `run daily`."
        )
    models = [*(settings.models or ["default"]), "historical_mean"]
    live = settings.model_copy(update={"seeds": 1, "offsets": 1, "models": models})
    # Nobody is watching, so bad settings too must show in `status`.
    run_id = carry_out(replace(Run.new(workspace, "refresh", live), is_kept=True), STEPS, Live(live)).run_id
    drop_unused_rows(workspace)
    with connect(workspace) as connection:
        is_untested = lacks_back_test(connection, run_id)
    if is_untested:
        log.info("Running the daily study, since these models have no back-test yet")
        run_afresh(workspace, settings)
        report_run(workspace, run_id, load_settings(workspace).reports)
    return run_id
