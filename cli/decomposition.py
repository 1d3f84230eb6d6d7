"""foldhouse run decomposition"""

from typing import Annotated

import typer

from foldhouse.cli import study_options as option
from foldhouse.cli.console import print_rows, workspace_of
from foldhouse.workspace import Workspace

Models = Annotated[
    str | None,
    typer.Option(
        "--models",
        metavar="A,B",
        help="Pairs such as ssa_vmd_bigru or vmd_lstm, or the groups comparators, default and all (with CEEMDAN).",
    ),
]
ERRORS = (
    "select ticker, model, errors.n, errors.mae, errors.rmse, 100 * mape as mape_percent, hit_rate, majority_rate "
    "from metrics.price_errors as errors join metrics.model_comparison using (run_id, ticker, model) "
    "where run_id = ? order by ticker, errors.mae, model"
)
LEAK = (
    "select ticker, model, whole_series_mae, causal_mae, naive_mae, whole_series_hit_rate, causal_hit_rate, "
    "leak_share from metrics.leak_worth join results.models using (run_id, model) "
    "where run_id = ? and not is_baseline order by ticker, whole_series_mae, model"
)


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
    from foldhouse.flows.studies import run_study
    from foldhouse.ml.decomposition.models import choose_pairs
    from foldhouse.warehouse.listings import resolve_tickers
    from foldhouse.warehouse.store import connect

    workspace = workspace_of(context)
    settings = option.given_settings(context, "decomposition").decomposition
    # The flow would refuse unknown names too, but only once Prefect has started.
    choose_pairs(settings.models)
    with connect(workspace) as connection:
        resolve_tickers(connection, settings.tickers)
    run_id = run_study(workspace, settings)
    print_decomposition_run(workspace, run_id)


def print_decomposition_run(workspace: Workspace, run_id: str) -> None:
    """A whole-series run is never shown without its causal twin."""
    from foldhouse.cli.summary import print_caveats, print_notes, print_verdicts
    from foldhouse.warehouse.store import connect

    with connect(workspace) as connection:
        twins = connection.execute(
            "select causal_run_id from results.twins where run_id = ?", [run_id]
        ).fetchall()
        result = connection.execute(LEAK if twins else ERRORS, [run_id])
        columns, rows = [column[0] for column in result.description], result.fetchall()
    for (twin,) in twins:
        print_decomposition_run(workspace, twin)
    print_caveats(workspace, run_id)
    print_rows(columns, rows)
    if twins:
        print('leak_share is how much of the lead over "tomorrow equals today" the causal run does not keep.')
    else:
        print('The model zero is "tomorrow equals today".')
    print_notes(workspace, run_id)
    if not twins:
        print_verdicts(workspace, run_id)
