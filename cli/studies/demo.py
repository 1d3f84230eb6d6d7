"""foldhouse demo"""

import shlex

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.errors import InputError
from foldhouse.studies import STUDIES
from foldhouse.workspace import Workspace

QUERY = "select ticker, model, hit_rate, majority_rate, r2_oos from metrics.model_comparison"


def demo(context: typer.Context) -> None:
    """Run every study at the quick preset, with no network and no key."""
    from foldhouse.cli.studies.summary import print_run
    from foldhouse.flows.studies import run_afresh, study_class

    workspace = workspace_of(context)
    _refuse_a_users_workspace(workspace)
    for name in STUDIES:
        if settings := study_class(name).demo(workspace):
            print_run(workspace, run_afresh(workspace, settings))
            study_class(name).after_demo(workspace)
    place = f"-w {shlex.quote(str(workspace.root))} " if context.find_root().params["workspace"] else ""
    print(f'\nTry: foldhouse {place}sql "{QUERY}"')


def _refuse_a_users_workspace(workspace: Workspace) -> None:
    """The demo's data must not land among, or on top of, a user's own."""
    from foldhouse.warehouse.ingest.demo_bars import holds_own_data

    if holds_own_data(workspace):
        raise InputError(
            f"{workspace.root} holds your own data. Give the demo a folder: foldhouse -w demo demo"
        )
