"""foldhouse run minute"""

from typing import Annotated

import typer

from foldhouse.cli import study_options as option
from foldhouse.cli.console import workspace_of

MinuteModels = Annotated[
    str | None,
    typer.Option(
        "--models",
        metavar="A,B",
        help="transformer, transformer_standardised or both. The baselines always run; name one to run only them.",
    ),
]


def run_minute(
    context: typer.Context,
    tickers: option.Tickers = None,
    models: MinuteModels = None,
    start: option.Start = None,
    end: option.End = None,
    seed: option.Seed = None,
    preset: option.Preset = None,
    assignments: option.Assignments = None,
    jobs: option.Jobs = None,
    device: option.Device = None,
) -> None:
    """Which way is the next one-minute bar?"""
    from foldhouse.cli.summary import print_minute_run
    from foldhouse.flows.studies import run_study

    workspace, settings = workspace_of(context), option.given_settings(context, "minute").minute
    print_minute_run(workspace, run_study(workspace, settings))
