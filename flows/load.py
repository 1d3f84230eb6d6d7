"""Load files into `raw`."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from foldhouse.errors import FoldhouseError, InputError
from foldhouse.flows.run.tracking import flow
from foldhouse.progress import tracked
from foldhouse.reports.load_quality import write_load_report
from foldhouse.reports.run_list import write_run_list
from foldhouse.warehouse import store
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.ingest.bars.deliveries import Delivery, deliveries_of
from foldhouse.warehouse.ingest.bars.landing import Landing
from foldhouse.warehouse.ingest.factors import land_files
from foldhouse.warehouse.ingest.files.factors import read_factors
from foldhouse.warehouse.ingest.files.macro import read_macro
from foldhouse.warehouse.ingest.files.minutes import MINUTE_SUFFIXES, read_minutes
from foldhouse.warehouse.ingest.files.prices import read_prices
from foldhouse.warehouse.ingest.files.universe import read_universe
from foldhouse.warehouse.ingest.files.user_table import read_user_table
from foldhouse.warehouse.ingest.ledger import Entry, Load
from foldhouse.warehouse.ingest.macro import land_macro
from foldhouse.warehouse.ingest.minutes.landing import MinuteLanding
from foldhouse.warehouse.ingest.tables.folders import find_files
from foldhouse.warehouse.ingest.tables.options import ReadOptions
from foldhouse.warehouse.ingest.tables.table import NO_OPTIONS
from foldhouse.warehouse.ingest.universe import land_universe
from foldhouse.warehouse.ingest.user_rows import land_table, table_name
from foldhouse.workspace import Workspace

MOST_DAYS = 36_500


@flow("load-prices")
def load_prices(
    workspace: Workspace,
    paths: Iterable[Path],
    options: ReadOptions = NO_OPTIONS,
    *,
    ticker: str | None = None,
    exchange: str | None = None,
    replace: bool = False,
    simulated: bool = False,
) -> Load:
    """A refused file is named in the result's `errors`, and the others are loaded."""

    def read(path: Path) -> list[Delivery]:
        return deliveries_of(read_prices(path, options, ticker), str(path))

    files = find_files(paths)
    with loading(workspace, "prices") as (writer, load):
        deliveries = (
            each for _, found in read_each(files, read, load, ahead=64) for each in tracked(found, "Loading")
        )
        Landing(writer, load, exchange, simulated, replace=replace).land(deliveries)
    return load


@flow("load-minutes")
def load_minutes(
    workspace: Workspace,
    paths: Iterable[Path],
    options: ReadOptions = NO_OPTIONS,
    *,
    ticker: str | None = None,
    exchange: str | None = None,
    replace: bool = False,
) -> Load:
    files = find_files(paths, MINUTE_SUFFIXES)
    with loading(workspace, "minutes") as (writer, load):
        landing = MinuteLanding(writer, load, exchange, replace=replace)
        for path, bars in read_each(files, lambda path: read_minutes(path, options, ticker), load):
            landing.land(bars, str(path))
    return load


@flow("load-macro")
def load_macro(
    workspace: Workspace,
    paths: Iterable[Path],
    options: ReadOptions = NO_OPTIONS,
    *,
    series: str | None = None,
    replace: bool = False,
) -> Load:
    files = find_files(paths)
    with loading(workspace, "macro") as (writer, load):
        for path, found in read_each(files, lambda path: read_macro(path, options, series), load):
            for name, observations in found.items():
                land_macro(writer, load, str(path), name, observations, replace)
        if load.changed:
            dbt.build(writer.draft, ["macro"])
    return load


@flow("load-universe")
def load_universe(
    workspace: Workspace, paths: Iterable[Path], options: ReadOptions = NO_OPTIONS, *, replace: bool = False
) -> Load:
    """Half a universe would be a biased one, so one refused file stops all."""
    files = find_files(paths)
    spells = [spell for path in files for spell in read_universe(path, options)]
    with loading(workspace, "universe") as (writer, load):
        land_universe(writer, load, ", ".join(map(str, files)), spells, replace)
    return load


@flow("load-factors")
def load_factors(
    workspace: Workspace, paths: Iterable[Path], encoding: str = "utf-8", *, replace: bool = False
) -> Load:
    # The library has some files only as ZIPs, so those beside loose tables are opened too.
    files = find_files(find_files(paths, (".csv", ".zip")))
    with loading(workspace, "factors") as (writer, load):
        found = read_each(files, lambda path: read_factors(path, encoding), load)
        land_files(writer, load, [(str(path), factors) for path, factors in found], replace)
    return load


@flow("load-table")
def load_table(
    workspace: Workspace,
    name: str,
    paths: Iterable[Path],
    options: ReadOptions = NO_OPTIONS,
    *,
    lag: int | None = None,
    max_age: int | None = None,
    ticker: str | None = None,
    replace: bool = False,
) -> Load:
    """`lag` and `max_age` are in calendar days. One refused file stops all."""
    name = table_name(name)
    for flag, days, least in (("--lag", lag, 0), ("--max-age", max_age, 1)):
        if days is not None and days not in range(least, MOST_DAYS + 1):
            raise InputError(f"{flag} {days}: give a whole number of days, from {least} to {MOST_DAYS:,}.")
    files = [read_user_table(path, options, lag, ticker) for path in find_files(paths)]
    with loading(workspace, "table") as (writer, load):
        for number, file in enumerate(files):
            land_table(writer.connection, load, name, file, max_age, replace and not number)
    return load


@contextmanager
def loading(
    workspace: Workspace, kind: str, failure: type[FoldhouseError] = InputError
) -> Iterator[tuple[store.Writer, Load]]:
    """A writer and the ledger of one load, reported at the end. Nothing is published unless something changed."""
    with store.writing_if_needed(workspace) as writer:
        yield writer, (load := Load(kind, must_be_recorded=not workspace.database.exists()))
        if load.errors and len(load.errors) == len(load.entries):
            raise failure("\n".join(load.errors))
        if writer.has_draft or load.must_be_recorded:
            load.record(writer.connection)
        if not load.is_recorded:
            writer.discard()
    if load.is_recorded:
        load.report = write_load_report(workspace, load.load_id, kind, load.doubtful)
        write_run_list(workspace)


def read_each[Content](
    files: list[Path], read: Callable[[Path], Content], load: Load, ahead: int = 0
) -> Iterator[tuple[Path, Content]]:
    """Each file's content in order, read up to `ahead` files early. A refusal becomes an entry of `load`."""
    waiting = deque(files)
    reading: deque[tuple[Path, Future[Content]]] = deque()
    with ThreadPoolExecutor(1) as pool:
        for _ in tracked(files, "Loading"):
            while waiting and len(reading) <= ahead:
                path = waiting.popleft()
                reading.append((path, pool.submit(read, path)))
            path, future = reading.popleft()
            try:
                content = future.result()
            except InputError as error:
                placed = str(error) if str(path) in str(error) else f"{path}: {error}"
                load.entries.append(Entry(str(path), error=placed))
            else:
                yield path, content
