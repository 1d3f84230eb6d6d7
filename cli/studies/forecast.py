"""foldhouse forecast"""

import sys
from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import print_rows, workspace_of
from foldhouse.cli.studies import options
from foldhouse.errors import InputError
from foldhouse.wording import counted
from foldhouse.workspace import Workspace

if TYPE_CHECKING:
    from foldhouse.settings.daily import DailySettings

LONGEST_PATH = 250
COLUMNS = "model, y_pred, price, price_lower, price_upper, p_up, n, hit_rate, majority_rate, r2_oos"
MOST_TABLES = 2
BLOCKS = "▁▂▃▄▅▆▇█"


def forecast(
    context: typer.Context,
    tickers: options.Tickers = None,
    models: options.Models = None,
    start: options.Start = None,
    end: options.End = None,
    horizons: options.Horizons = None,
    path: Annotated[
        int | None, typer.Option(min=1, max=LONGEST_PATH, metavar="DAYS", help="Also draw a recursive path.")
    ] = None,
    seed: options.Seed = None,
    preset: options.Preset = None,
    assignments: options.Assignments = None,
    jobs: options.Jobs = None,
    device: options.Device = None,
) -> None:
    """Forecast the next trading day, beside each model's walk-forward record."""
    from foldhouse.cli.studies.summary import print_caveats, print_notes

    workspace, settings = workspace_of(context), options.given_settings(context, "daily").daily
    run_id = run_with_paths(workspace, settings, path)
    print_caveats(workspace, run_id)
    _print_forecasts(workspace, run_id, settings.seed)
    if path:
        _print_paths(workspace, run_id)
    print_notes(workspace, run_id)


def run_with_paths(workspace: Workspace, settings: DailySettings, path: int | None) -> str:
    from foldhouse.flows.studies import run_study

    if settings.target == "volatility":
        raise InputError("`forecast` gives prices. `foldhouse run volatility` ends with the next volatility.")
    if path and (settings.market or settings.target == "excess"):
        raise InputError(
            "--path makes up the stock's bars and no index's, so it takes no market or excess target."
        )
    if path and 1 not in settings.horizons:
        raise InputError("--path steps a day at a time, so it needs --horizon 1.")
    run_id = run_study(workspace, settings)
    if path:
        from foldhouse.flows.studies.daily.illustration import draw_paths

        draw_paths(workspace, run_id, path)
    return run_id


def _print_forecasts(workspace: Workspace, run_id: str, seed: int) -> None:
    from foldhouse.warehouse.store import connect

    with connect(workspace) as connection:
        groups = connection.execute(
            f"select ticker, horizon, feature_date, target_date, close_t, current_date, "
            f"list(({COLUMNS}) order by model) "
            "from metrics.forecasts where run_id = ? and seed = ? group by all order by ticker, horizon",
            [run_id, seed],
        ).fetchall()
    shown = groups[:MOST_TABLES] if sys.stdout.isatty() else groups
    for ticker, horizon, newest, target, close, today, rows in shown:
        print(
            f"\n{ticker}: from the close of {close:,.2f} on {newest} to {target or f'{horizon} bars later'}"
        )
        if target and target < today:
            print(f"That day has passed: the newest bar is {counted((today - newest).days, 'day')} old.")
        print_rows(COLUMNS.split(", "), rows)
    if len(shown) < len(groups):
        print(
            f"\n... and {len(groups) - len(shown):,} more in metrics.forecasts. A pipe or a file gets them all."
        )
    if groups:
        print("\nThe interval is 95%. Trust a forecast no further than its record: n, hit_rate and r2_oos.")
    else:
        print("No ticker was still in the universe on its newest day, so there is nothing to forecast.")


def _print_paths(workspace: Workspace, run_id: str) -> None:
    from foldhouse.warehouse.store import connect

    with connect(workspace) as connection:
        paths = connection.execute(
            "select ticker, model, max(date), list(price order by step) from results.illustrative_paths "
            "where run_id = ? group by all order by all",
            [run_id],
        ).fetchall()
    print(
        "\nILLUSTRATION, not a forecast: each step is fed a bar that the model made up. It enters no metric."
    )
    rows = [
        (ticker, model, prices[0], _sketch(prices), prices[-1], end) for ticker, model, end, prices in paths
    ]
    print_rows(["ticker", "model", "first", "path", "last", "on"], rows)
    if not rows:
        print("Baselines and stacks have no path. Add a model such as ridge.")


def _sketch(prices: list[float]) -> str:
    low, span = min(prices), (max(prices) - min(prices)) or 1
    return "".join(BLOCKS[round((price - low) / span * (len(BLOCKS) - 1))] for price in prices)
