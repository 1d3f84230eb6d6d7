"""foldhouse sql"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import Format, print_rows, workspace_of
from foldhouse.errors import InputError
from foldhouse.workspace import Workspace

if TYPE_CHECKING:
    from duckdb import DuckDBPyRelation


def sql(
    context: typer.Context,
    query: Annotated[str, typer.Argument(help='For example "from metrics.model_comparison".')],
    style: Annotated[Format, typer.Option("--format", case_sensitive=False)] = Format.table,
) -> None:
    """Query the warehouse, read-only."""
    with answering(workspace_of(context), query) as result:
        if result is not None:
            print_rows(result.columns, result.fetchall(), style)


@contextmanager
def answering(workspace: Workspace, query: str, params: object = None) -> Iterator[DuckDBPyRelation | None]:
    """None for a statement that gives no rows. An error may come only as the rows are read."""
    import duckdb

    from foldhouse.warehouse.build.renewal import renew_views
    from foldhouse.warehouse.store import connect

    if "metrics" in query.lower():
        renew_views(workspace)
    with connect(workspace) as connection:
        try:
            yield connection.sql(query, params=params)
        except duckdb.Error as error:
            raise InputError(str(error)) from None
