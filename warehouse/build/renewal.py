"""After an upgrade, have stored runs judged by this version's views."""

import logging
import os

from foldhouse.models_dbt import project_hash
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


def renew_views(workspace: Workspace) -> None:
    """Rebuild the metrics views that another version made. Otherwise they would wait for their study's next run."""
    with connect(workspace) as connection:
        built = connection.sql(
            "select tag, fingerprint from meta.builds where tag like '%metrics'"
        ).fetchall()
    project = project_hash()
    stale = [tag for tag, fingerprint in built if not fingerprint.startswith(project)]
    if not stale:
        return
    if not os.access(workspace.root, os.W_OK):
        log.warning(
            "The workspace is read-only, so its verdicts are still those of the version that wrote it."
        )
        return
    from foldhouse.warehouse.build import dbt

    log.info("Renewing the metrics views, which another version of Foldhouse made")
    with writing(workspace) as draft:
        # The live record alone takes its outcomes from the staged bars, whose columns may have changed too.
        dbt.build(draft, ["bars", *stale] if "live_metrics" in stale else stale)
