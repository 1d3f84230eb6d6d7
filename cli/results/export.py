"""foldhouse export"""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from foldhouse.cli.console import workspace_of
from foldhouse.errors import InputError


class FileFormat(StrEnum):
    csv = "csv"
    parquet = "parquet"
    xlsx = "xlsx"


def export(
    context: typer.Context,
    run: Annotated[
        str | None, typer.Argument(help="A run's id, or its beginning. [default: the latest]")
    ] = None,
    style: Annotated[
        FileFormat | None,
        typer.Option("--format", case_sensitive=False, help="[default: xlsx if --out ends so, else csv]"),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            "--out", "-o", help="A folder, or an .xlsx file. [default: exports/RUN in the workspace]"
        ),
    ] = None,
    views: Annotated[
        list[str] | None,
        typer.Option("--view", help="Repeatable. [default: every view with rows for the run]"),
    ] = None,
) -> Path:
    """Write a run's views to CSV or Parquet files, or to one workbook."""
    from foldhouse.reports.reader import reading
    from foldhouse.warehouse.build.renewal import renew_views
    from foldhouse.warehouse.results.evaluation import export as files
    from foldhouse.warehouse.results.runs import find_run
    from foldhouse.warehouse.store import connect

    workspace = workspace_of(context)
    renew_views(workspace)
    with connect(workspace) as connection:
        found = find_run(connection, run)
    with reading(workspace, found.run_id) as reader:
        if not found.has_results:
            raise InputError(
                f"Run {found.run_id} ({found.study}, {found.status}) has no results. Name another."
            )
        tables = files.run_tables(reader.warehouse, reader.holding, found.run_id, views or [])
        place = (out or workspace.root / "exports" / found.run_id).expanduser()
        ending = place.suffix.lower()
        if ending == ".xlsx" and style in (None, FileFormat.xlsx):
            style = FileFormat.xlsx
        elif place.is_file() or ending.removeprefix(".") in FileFormat.__members__:
            raise InputError(f"--out {place}: give a folder, as each view gets a file; or an .xlsx for xlsx.")
        elif style is FileFormat.xlsx:
            place /= f"{found.run_id}.xlsx"
        if style is FileFormat.xlsx:
            place.parent.mkdir(parents=True, exist_ok=True)
            written = files.write_xlsx(tables, place, files.SHEET_ROWS if views else files.QUICK_SHEET_ROWS)
        else:
            place.mkdir(parents=True, exist_ok=True)
            written = (files.write_parquet if style is FileFormat.parquet else files.write_csv)(tables, place)
    print(f"Wrote {', '.join(written)} to {place}")
    return place
