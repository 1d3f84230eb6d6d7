"""After a close: bring in new bars, build, gate, record the next forecasts and report."""

import logging
from dataclasses import dataclass

from foldhouse.flows.intake import bring_in_bars
from foldhouse.flows.tracking import flow
from foldhouse.flows.unchanged import Precedent
from foldhouse.settings.loading import Settings
from foldhouse.warehouse.freshness import newest_bars
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Refreshed:
    run_id: str | None  # None if nothing was new, as on a holiday
    failures: list[str]  # of files and services; the refresh went on without them
    stale: list[str]  # tickers that lack a day that has closed


@flow("refresh")
def refresh(workspace: Workspace, settings: Settings) -> Refreshed:
    """However many days were missed, one refresh takes in all their bars and forecasts from the newest."""
    failures = bring_in_bars(workspace, settings)
    for failure in failures:
        log.warning("%s", failure)
    with connect(workspace) as connection:
        stale = [bar.ticker for bar in newest_bars(connection) if bar.days_behind]
    precedent = Precedent.of(workspace, "refresh", settings.daily)
    if precedent.run_id():
        return Refreshed(None, failures, stale)
    from foldhouse.flows.live import record_live

    run_id = record_live(workspace, settings.daily)
    precedent.keep(run_id)
    return Refreshed(run_id, failures, stale)
