"""foldhouse score"""

from pathlib import Path
from typing import Annotated

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.cli.file_options import Columns, DateFormat, Decimal, Encoding, Ticker, Timezone
from foldhouse.warehouse.files.options import ReadOptions

UNITS = "log|simple|percent|price"


def score(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(help="A table of ticker, target_date, y_pred, and optionally model."),
    ],
    units: Annotated[
        str | None,
        typer.Option(metavar=UNITS, help="What y_pred holds. [default: log returns, if they look it]"),
    ] = None,
    horizon: Annotated[
        int | None,
        typer.Option(min=1, max=252, metavar="DAYS", help="The bars that each return spans. [default: 1]"),
    ] = None,
    ticker: Ticker = None,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
    timezone: Timezone = None,
) -> None:
    """Judge forecasts made elsewhere against the loaded prices."""
    from foldhouse.errors import InputError
    from foldhouse.settings.score import ScoreSettings, Units
    from foldhouse.warehouse.files.forecasts import read_forecasts
    from foldhouse.warehouse.store import connect

    if units and units.lower() not in Units.__members__:
        raise InputError(f"--units {units}: choose from {', '.join(Units)}.")
    workspace = workspace_of(context)
    options = ReadOptions.from_flags(encoding, date_format, decimal, column, timezone)
    given = read_forecasts(file.expanduser(), options, ticker, horizon)
    connect(workspace).close()

    from foldhouse.cli.summary import print_daily_run
    from foldhouse.flows import score as flow

    horizons = sorted(given.horizon.unique().tolist())
    settings = ScoreSettings(file=str(file), units=Units(units.lower()) if units else None, horizons=horizons)
    print_daily_run(workspace, flow.score(workspace, given, settings))
