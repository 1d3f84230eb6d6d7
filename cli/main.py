"""The foldhouse command. Heavy libraries are imported inside commands, so that reading starts fast."""

import atexit
import errno
import gc
import logging
import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from foldhouse import __version__, interrupts
from foldhouse.cli.data import declare, fetch, load, sec, undo
from foldhouse.cli.results import docs, export, report, sql
from foldhouse.cli.studies import build, calibrate, demo, forecast, rerun, run, score
from foldhouse.cli.upkeep import backup, prune, refresh, status
from foldhouse.errors import FoldhouseError
from foldhouse.progress import LogHandler

app = typer.Typer(
    no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
)
app.command()(demo.demo)
load.app.command("sec")(sec.load_sec)
load.app.command("fundamentals")(sec.load_fundamentals)
app.add_typer(load.app, name="load")
fetch.app.command("sec")(sec.fetch_sec)
app.add_typer(fetch.app, name="fetch")
app.command()(declare.declare)
app.command()(undo.undo)
app.add_typer(undo.remove, name="remove")
app.command()(build.build)
app.add_typer(run.app, name="run")
app.command()(forecast.forecast)
app.command()(refresh.refresh)
app.command()(refresh.serve)
app.command()(status.status)
app.command()(prune.prune)
app.command()(backup.backup)
app.command()(backup.restore)
app.command()(rerun.rerun)
app.command()(score.score)
app.command()(calibrate.calibrate)
app.command()(sql.sql)
app.command()(export.export)
app.command()(report.report)
app.command()(docs.docs)


def print_version(asked: bool) -> None:
    if asked:
        print(__version__)
        raise typer.Exit


@app.callback()
def options(
    workspace: Annotated[
        Path | None,
        typer.Option(
            "--workspace", "-w", help="The workspace folder. [default: FOLDHOUSE_WORKSPACE or ./workspace]"
        ),
    ] = None,
    version: Annotated[
        bool, typer.Option("--version", callback=print_version, help="Print the version.")
    ] = False,
) -> None:
    """Find out whether a stock or company forecast is real."""


def main() -> None:
    # Importing dbt and Great Expectations makes a million objects and no garbage. Looking for some takes a second.
    gc.set_threshold(50_000)
    atexit.register(_skip_the_last_collection)
    progress = logging.getLogger("foldhouse")
    progress.handlers = [LogHandler(sys.stderr)]
    progress.setLevel(logging.INFO)
    progress.propagate = False
    interrupts.watch_for_ctrl_c()
    try:
        app()
    except Exception as error:
        if interrupts.PRESSED.is_set():
            sys.exit(interrupts.EXIT_STATUS)
        if not (isinstance(error, _outside_causes()) or _is_damage(error)):
            raise
        print(f"error: {error}", file=sys.stderr)
        if any(os.strerror(number) in str(error) for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)):
            print(
                "Nothing stored was lost. Free some space (`foldhouse prune`) and run again.", file=sys.stderr
            )
        elif _is_damage(error):
            print(
                "If the warehouse file is damaged, `foldhouse restore` puts a whole copy in its place.",
                file=sys.stderr,
            )
        sys.exit(getattr(error, "exit_status", 1))


def _skip_the_last_collection() -> None:
    # Triton, which PyTorch's optimisers load, would print each of its uncollected objects as a leak.
    if "triton" not in sys.modules:
        gc.freeze()


def _is_damage(error: Exception) -> bool:
    """A damaged block shows only when a query reads it."""
    signs = ("Corrupt database file", "Could not read enough bytes")
    return any(sign in str(error) for sign in signs) and "foldhouse restore" not in str(error)


def _outside_causes() -> tuple[type[Exception], ...]:
    """Errors that are no fault of the program: its traceback would tell the user nothing."""
    import duckdb

    return FoldhouseError, OSError, MemoryError, duckdb.OperationalError, duckdb.FatalException
