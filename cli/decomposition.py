"""foldhouse run decomposition"""

from typing import Annotated

import typer

from foldhouse.cli import study_options as option
from foldhouse.cli.console import workspace_of

Models = Annotated[
    str | None,
    typer.Option(
        "--models",
        metavar="A,B",
        help="Pairs such as ssa_vmd_bigru or vmd_lstm, or the groups comparators, default and all (with CEEMDAN).",
    ),
]


def run_decomposition(
    context: typer.Context,
    tickers: option.Tickers = None,
    models: Models = None,
    start: option.Start = None,
    end: option.End = None,
    seed: option.Seed = None,
    preset: option.Preset = None,
    assignments: option.Assignments = None,
    jobs: option.Jobs = None,
    device: option.Device = None,
) -> None:
    """Do SSA, VMD and a BiGRU forecast tomorrow's close?"""
    from foldhouse.cli.summary import print_decomposition_run
    from foldhouse.flows.studies import run_study

    workspace, settings = workspace_of(context), option.given_settings(context, "decomposition").decomposition
    print_decomposition_run(workspace, run_study(workspace, settings))
