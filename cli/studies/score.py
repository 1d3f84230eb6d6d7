"""foldhouse score"""

from pathlib import Path
from typing import Annotated

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.cli.data.file_options import Columns, DateFormat, Decimal, Encoding, Ticker, Timezone
from foldhouse.cli.studies.options import TestStart
from foldhouse.warehouse.ingest.tables.options import ReadOptions


def score(
    context: typer.Context,
    file: Annotated[
        Path,
        typer.Argument(
            help="A table of ticker, target_date, y_pred and optionally model; or with a column for each model "
            "or ticker; or as Qlib or Nixtla save it."
        ),
    ],
    units: Annotated[
        str | None,
        typer.Option(
            metavar="NAME",
            help="Of returns: log, simple, percent or price. Of volatilities: daily, percent, annual, "
            "annual_percent or variance. [default: log or daily, if they look it]",
        ),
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
        str | None,
        typer.Option(
            metavar="return|signal|position|volatility",
            help="A signal is any score that is higher before a rise. On 20 or more stocks a date it is judged as a "
            "ranking. [default: return; signal for Qlib's files]",
        ),
    ] = None,
    cost_bps: Annotated[
        float | None,
        typer.Option(min=0, max=1000, help="The cost of a round trip. [default: as for run daily, 7.5]"),
    ] = None,
    horizon: Annotated[
        int | None,
        typer.Option(min=1, max=252, metavar="DAYS", help="The bars that each return spans. [default: 1]"),
    ] = None,
    test_start: TestStart = None,
    ticker: Ticker = None,
    encoding: Encoding = "utf-8",
    date_format: DateFormat = None,
    decimal: Decimal = None,
    column: Columns = None,
    timezone: Timezone = None,
) -> None:
    """Judge forecasts made elsewhere against the loaded prices."""
    from foldhouse.flows.score import score as score_file

    workspace = workspace_of(context)
    options = ReadOptions.from_flags(encoding, date_format, decimal, column, timezone)
    choices = {"kind": kind, "units": units, "dated": dated, "horizon": horizon, "ticker": ticker}
    run_id = score_file(workspace, file, options, cost_bps=cost_bps, test_start=test_start, **choices)

    from foldhouse.cli.studies.summary import print_run

    print_run(workspace, run_id)
