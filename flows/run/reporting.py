"""What a run leaves for people to read once it is stored: its pages, and its artifacts in Prefect."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from foldhouse.flows.run.artifacts import attach_artifacts
from foldhouse.flows.run.tracking import is_tracked
from foldhouse.reports.quality import write_quality_report
from foldhouse.reports.reader import reading
from foldhouse.reports.run_list import write_run_list
from foldhouse.settings.reports import ReportSettings
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


def report_run(workspace: Workspace, run_id: str, settings: ReportSettings, attach: bool = True) -> None:
    """The run is already stored, so no failure here is the run's, and none stops the steps after it."""
    with _or_warn("read the run", run_id), reading(workspace, run_id) as reader:
        if settings.draw:
            with _or_warn("draw the report", run_id):
                from foldhouse.reports.run_report import write_run_report

                log.info("Drawing the report")
                write_run_report(workspace, reader, settings.ticker_pages)
        with _or_warn("write the quality report", run_id):
            write_quality_report(workspace, run_id)
        with _or_warn("list the runs", run_id):
            write_run_list(workspace)
        if attach and is_tracked():
            with _or_warn("attach the verdict to the flow run", run_id):
                attach_artifacts(workspace, reader)


@contextmanager
def _or_warn(step: str, run_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Could not %s (%r). The run is stored: try `foldhouse report %s`.", step, error, run_id)


def show_again(workspace: Workspace, run_id: str) -> None:
    """A flow run that found its study done already has that run's verdict as its own."""
    with _or_warn("attach the verdict to the flow run", run_id), reading(workspace, run_id) as reader:
        attach_artifacts(workspace, reader)
