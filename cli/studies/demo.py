"""foldhouse demo"""

import logging
import shlex
from collections.abc import Iterator
from contextlib import contextmanager

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.errors import InputError
from foldhouse.studies import STUDIES
from foldhouse.workspace import Workspace

QUERY = "select ticker, model, hit_rate, majority_rate, r2_oos from metrics.model_comparison"


def demo(context: typer.Context) -> None:
    """Run every study at the quick preset, with no network and no key."""
    from foldhouse.reports.run_list import write_run_list

    workspace = workspace_of(context)
    _refuse_a_users_workspace(workspace)
    print("Each study runs at the quick preset, which is a first look and not a result.\n", flush=True)
    with _only_warnings():
        for name in STUDIES:
            _show(workspace, name)
    place = f"-w {shlex.quote(str(workspace.root))} " if context.find_root().params["workspace"] else ""
    print(f'\nTry: foldhouse {place}sql "{QUERY}"')
    print(f"This page leads to every study's report: {write_run_list(workspace)}")


def _show(workspace: Workspace, name: str) -> None:
    from foldhouse.flows.studies import run_afresh, study_class
    from foldhouse.reports.reader import reading
    from foldhouse.reports.verdict import verdict_of

    study = study_class(name)
    if settings := study.demo(workspace):
        print(f"{name}: {STUDIES[name].question}", flush=True)
        with reading(workspace, run_afresh(workspace, settings)) as reader:
            print(f"  {verdict_of(reader).headline}.", flush=True)
        study.after_demo(workspace)


@contextmanager
def _only_warnings() -> Iterator[None]:
    """The steps of so many runs would fill several screens."""
    log = logging.getLogger("foldhouse")
    level = log.level
    log.setLevel(logging.WARNING)
    try:
        yield
    finally:
        log.setLevel(level)


def _refuse_a_users_workspace(workspace: Workspace) -> None:
    """The demo's data must not land among, or on top of, a user's own."""
    from foldhouse.warehouse.ingest.demo_bars import holds_own_data

    if holds_own_data(workspace):
        raise InputError(
            f"{workspace.root} holds your own data. Give the demo a folder: foldhouse -w demo demo"
        )
