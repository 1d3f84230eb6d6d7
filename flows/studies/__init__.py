"""Run any study from its settings. Its libraries are imported only if there is something to do."""

import logging
import pkgutil
from typing import TYPE_CHECKING, Any

from foldhouse.flows.run.tracking import is_tracked
from foldhouse.flows.studies.last_run import LastRun
from foldhouse.settings.loading import study_of
from foldhouse.settings.section import StudySettings
from foldhouse.studies import STUDIES
from foldhouse.warehouse.results.runs import find_run
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

if TYPE_CHECKING:
    from foldhouse.flows.studies.study import Study

log = logging.getLogger(__name__)


def run_study(workspace: Workspace, settings: StudySettings) -> str:
    """Returns the run's id, which is that of the newest run if nothing has changed since."""
    settings = settings.of_its_study()
    last = LastRun.of(workspace, study_of(settings), settings)
    # A user's model or function may import code, or read files, that no hash sees.
    has_own_code = any(":" in name for name in settings.models) or any(workspace.features.glob("*.py"))
    if not has_own_code and (run_id := last.run_id()) and _is_at_hand(workspace, run_id):
        log.info("Nothing has changed since run %s, so it stands.", run_id)
        if is_tracked():
            from foldhouse.flows.run.reporting import show_again

            show_again(workspace, run_id)
        return run_id
    run_id = run_afresh(workspace, settings)
    last.keep(run_id)
    return run_id


def run_afresh(workspace: Workspace, settings: StudySettings) -> str:
    from foldhouse.flows.studies.flow import study_flow

    settings = settings.of_its_study()
    name = study_of(settings)
    return study_flow(workspace, name, study_class(name)(settings))


def study_class(name: str) -> type[Study[Any]]:
    return pkgutil.resolve_name(STUDIES[name].code)


def _is_at_hand(workspace: Workspace, run_id: str) -> bool:
    """`report`, `export` and `rerun latest` must find the run that the user has just asked for."""
    with connect(workspace) as connection:
        newest = find_run(connection)
    kept = [workspace.reports / run_id / "quality.html", workspace.frozen_rows(str(newest.data_fingerprint))]
    return newest.run_id == run_id and all(path.exists() for path in kept)
