"""What a run leaves for people to read once it is stored: its pages, and its artifacts in Prefect."""

import logging
import re
from collections.abc import Iterator
from contextlib import contextmanager

from foldhouse.flows.run.tracking import is_tracked
from foldhouse.reports.quality import check_totals, write_quality_report
from foldhouse.reports.reader import Reader, reading
from foldhouse.reports.run_list import write_run_list
from foldhouse.reports.verdict import verdict_of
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
                _attach_artifacts(reader)


@contextmanager
def _or_warn(step: str, run_id: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        log.warning("Could not %s (%r). The run is stored: try `foldhouse report %s`.", step, error, run_id)


def show_again(workspace: Workspace, run_id: str) -> None:
    """A flow run that found its study done already has that run's verdict as its own."""
    with _or_warn("attach the verdict to the flow run", run_id), reading(workspace, run_id) as reader:
        _attach_artifacts(reader)


def _attach_artifacts(reader: Reader) -> None:
    from prefect.artifacts import create_markdown_artifact, create_table_artifact
    from prefect.context import FlowRunContext

    if FlowRunContext.get() is None:
        return
    verdict = verdict_of(reader)
    lines = [verdict.tested, *verdict.caveats, *verdict.findings, *verdict.sentences[:8]]
    markdown = "\n\n".join([f"# {_as_text(verdict.headline)}", *map(_as_text, filter(None, lines))])
    create_markdown_artifact(markdown, key="foldhouse-verdict", description=f"Run {reader.run_id}")
    if checks := check_totals(reader.warehouse, reader.run_id):
        create_table_artifact(checks, key="foldhouse-quality", description=f"Run {reader.run_id}")


def _as_text(line: str) -> str:
    """Prefect renders Markdown, and a ticker or a model may be called anything."""
    return re.sub(r"([\\`*_\[\]<>&#|~!+-])", r"\\\1", " ".join(line.split()))
