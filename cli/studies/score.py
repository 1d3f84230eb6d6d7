"""foldhouse score"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, TypeVar

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.cli.data.file_options import Columns, DateFormat, Decimal, Encoding, Ticker, Timezone
from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.tables.options import ReadOptions

UNITS = "log|simple|percent|price"
Choice = TypeVar("Choice", bound=StrEnum)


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
    dated: Annotated[
        str | None,
        typer.Option(
            metavar="target|made",
            help="Whether a date is the day on which the return ends, or the day at whose close it was forecast. "
            "[default: as the header says]",
        ),
    ] = None,
    kind: Annotated[
        str,
        typer.Option(
            metavar="return|signal|position", help="A signal is any score that is higher before a rise."
        ),
    ] = "return",
    cost_bps: Annotated[
        float | None,
        typer.Option(min=0, max=1000, help="The cost of a round trip. [default: as for run daily, 7.5]"),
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
    from foldhouse.settings.loading import load_settings
    from foldhouse.settings.score import Dated, Kind, ScoreSettings, Units
    from foldhouse.warehouse.ingest.files.forecasts import read_forecasts
    from foldhouse.warehouse.store import connect

    holds, unit = _chosen("kind", kind, Kind) or Kind.returns, _chosen("units", units, Units)
    if unit and holds is not Kind.returns:
        raise InputError(f"--units {unit} is for returns, and a {holds} has none. Leave it out.")
    workspace = workspace_of(context)
    options = ReadOptions.from_flags(encoding, date_format, decimal, column, timezone)
    given, day = read_forecasts(file.expanduser(), options, ticker, horizon, _chosen("dated", dated, Dated))
    connect(workspace).close()

    from foldhouse.cli.studies.summary import print_run
    from foldhouse.flows import score as flow

    horizons = sorted(given.horizon.unique().tolist())
    cost = load_settings(workspace).daily.cost_bps if cost_bps is None else cost_bps
    settings = ScoreSettings(
        file=str(file), units=unit, kind=holds, dated=day, cost_bps=cost, horizons=horizons
    )
    print_run(workspace, flow.score(workspace, given, settings))


def _chosen(option: str, value: str | None, choices: type[Choice]) -> Choice | None:
    try:
        return choices(value.lower()) if value else None
    except ValueError:
        raise InputError(f"--{option} {value}: choose from {', '.join(choices)}.") from None
