"""foldhouse run minute"""

from typing import Annotated

import typer

from foldhouse.cli import study_options as option
from foldhouse.cli.console import print_rows, workspace_of
from foldhouse.workspace import Workspace

MinuteModels = Annotated[
    str | None,
    typer.Option(
        "--models",
        metavar="A,B",
        help="transformer, transformer_standardised or both. The baselines always run; name one to run only them.",
    ),
]
TABLE = """
    select ticker, model, accuracy.n, accuracy, accuracy_se, auc, log_loss, gain_bps, break_even_bps, delayed_gain_bps
    from metrics.minute_accuracy as accuracy join metrics.minute_economics using (run_id, ticker, model)
    where run_id = $1 order by ticker, accuracy.accuracy desc, model
"""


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
    from foldhouse.flows.studies import run_study
    from foldhouse.warehouse.minute.build import scope_of
    from foldhouse.warehouse.store import connect

    workspace = workspace_of(context)
    settings = option.given_settings(context, "minute").minute
    with connect(workspace) as connection:  # refuses an unknown ticker before Prefect starts
        scope_of(connection, settings.tickers, settings.start, settings.end)
    run_id = run_study(workspace, settings)
    print_minute_run(workspace, run_id)


def print_minute_run(workspace: Workspace, run_id: str) -> None:
    from foldhouse.cli.summary import MOST_NOTES, MOST_ROWS, print_notes
    from foldhouse.warehouse.store import connect

    with connect(workspace) as connection:
        [(preset, simulated)] = connection.execute(
            "select preset, simulated from results.runs where run_id = ?", [run_id]
        ).fetchall()
        result = connection.execute(TABLE, [run_id])
        columns, rows = [column[0] for column in result.description], result.fetchall()
        query = "select sentence from metrics.minute_verdicts where run_id = ? order by money != 'skill', ticker, model"
        sentences = connection.execute(query, [run_id]).fetchall()
    print(f"\nMinute run {run_id}, {preset} preset{', on SIMULATED data' if simulated else ''}")
    if preset == "quick":
        print("The quick preset uses a small network. It is a first look, not a result.")
    print_rows(columns, rows[:MOST_ROWS])
    print()
    for (sentence,) in sentences[:MOST_NOTES]:
        print(sentence)
    if len(sentences) > MOST_NOTES:
        print("metrics.minute_accuracy, minute_economics and minute_verdicts have every row.")
    print_notes(workspace, run_id)
