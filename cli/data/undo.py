"""foldhouse undo, and foldhouse remove"""

from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli.console import print_lines, print_rows, workspace_of
from foldhouse.errors import InputError
from foldhouse.wording import some_of

if TYPE_CHECKING:
    from foldhouse.warehouse.ingest.ledger import Load

remove = typer.Typer(
    no_args_is_help=True, rich_markup_mode=None, help="Drop loaded data. `undo` brings it back."
)


def undo(
    context: typer.Context,
    loads: Annotated[
        list[str] | None,
        typer.Argument(metavar="[LOAD]...", help="[default: the newest]", show_default=False),
    ] = None,
    show: Annotated[bool, typer.Option("--list", help="List what can be undone, newest first.")] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Try it, and change nothing.")] = False,
) -> None:
    """Take back a load, fetch, removal or declaration, as if it had never been made."""
    from foldhouse.flows import undo as flow

    workspace = workspace_of(context)
    if show:
        if loads:
            raise InputError("--list takes no LOAD. Leave one of them out.")
        print_rows(["load", "kind", "of"], [(c.load_id, c.kind, c.summary) for c in flow.changes(workspace)])
        return
    for undone in flow.undo(workspace, loads or (), dry_run):
        print_lines([f"{'Would undo' if dry_run else 'Undid'} {undone.change}."])
        if undone.made_again:
            later = some_of([change.load_id for change in undone.made_again], 3)
            print(f"Later changes to the same data still stand, with all that they delivered: {later}.")


@remove.command()
def ticker(context: typer.Context, names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Drop each ticker's daily and minute bars."""
    from foldhouse.flows.undo import remove_tickers

    _print_removal(remove_tickers(workspace_of(context), names), "bars")


@remove.command()
def series(context: typer.Context, names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Drop each macro series."""
    from foldhouse.flows.undo import remove_series

    _print_removal(remove_series(workspace_of(context), names), "values")


@remove.command()
def table(context: typer.Context, names: Annotated[list[str], typer.Argument(metavar="NAME...")]) -> None:
    """Drop each table of your own, and with it its features."""
    from foldhouse.flows.undo import remove_tables

    _print_removal(remove_tables(workspace_of(context), names), "rows")


@remove.command()
def universe(
    context: typer.Context,
    name: Annotated[
        str | None,
        typer.Argument(help="The file that it was loaded from. [default: all]", show_default=False),
    ] = None,
) -> None:
    """Drop the universe, or the members that one of its files listed. Their bars stay."""
    from foldhouse.flows.undo import remove_universe

    _print_removal(remove_universe(workspace_of(context), name), "spells")


def _print_removal(load: Load, rows: str) -> None:
    print_rows(["removed", rows], [(entry.subject, entry.replaced) for entry in load.entries])
    if load.is_recorded:
        print(f"To bring it back: foldhouse undo {load.load_id}")
