"""Load files. These are plain functions: a load is over before Prefect would have started."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path
from typing import TypeVar

from foldhouse.errors import InputError
from foldhouse.warehouse import store
from foldhouse.warehouse.bars import Delivery, Landing, deliveries_of
from foldhouse.warehouse.files.options import ReadOptions
from foldhouse.warehouse.files.prices import read_prices
from foldhouse.warehouse.files.table import NO_OPTIONS, find_files
from foldhouse.warehouse.loads import Entry, Load
from foldhouse.workspace import Workspace

Content = TypeVar("Content")


def load_prices(
    workspace: Workspace,
    paths: Iterable[Path],
    options: ReadOptions = NO_OPTIONS,
    *,
    ticker: str | None = None,
    exchange: str | None = None,
    replace: bool = False,
) -> Load:
    """A refused file is named in the result's `errors`, and the others are loaded."""

    def read(path: Path) -> list[Delivery]:
        return deliveries_of(read_prices(path, options, ticker), str(path))

    files = find_files(paths)
    with loading(workspace, "prices") as (draft, load):
        deliveries = (each for _, found in read_each(files, read, load, ahead=64) for each in found)
        Landing(draft.connection, load, exchange, replace=replace).land(deliveries)
    return load


@contextmanager
def loading(workspace: Workspace, kind: str) -> Iterator[tuple[store.Draft, Load]]:
    """A draft and the ledger of one load. If every entry is an error, nothing is published."""
    load = Load(kind)
    with store.writing(workspace) as draft:
        yield draft, load
        if load.errors and len(load.errors) == len(load.entries):
            raise InputError("\n".join(load.errors))
        load.record(draft.connection)


def read_each(
    files: list[Path], read: Callable[[Path], Content], load: Load, ahead: int = 0
) -> Iterator[tuple[Path, Content]]:
    """Each file's content in order, read up to `ahead` files early. A refusal becomes an entry of `load`."""
    waiting = deque(files)
    reading: deque[tuple[Path, Future[Content]]] = deque()
    with ThreadPoolExecutor(1) as pool:
        while waiting or reading:
            while waiting and len(reading) <= ahead:
                path = waiting.popleft()
                reading.append((path, pool.submit(read, path)))
            path, future = reading.popleft()
            try:
                content = future.result()
            except InputError as error:
                load.entries.append(Entry(str(path), error=str(error)))
            else:
                yield path, content
