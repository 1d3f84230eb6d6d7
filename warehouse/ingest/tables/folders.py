"""Which files a user's paths stand for."""

import logging
import os
import re
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.files.archives import archive_of, is_archive, members_of
from foldhouse.warehouse.ingest.tables.frames import UNNAMED_FRAME, Frame
from foldhouse.wording import some_of
from foldhouse.workspace import CLUTTER

log = logging.getLogger(__name__)

SUFFIXES = (".csv", ".tsv", ".txt", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls")
# AAPL (1).csv.gz, as a browser names a second download.
FILE_ENDING = re.compile(
    r"( ?\(\d+\))?(\.(csv|tsv|txt|parquet|pq|xlsx|xlsm|json|dat))?(\.gz|\.zip)?$", re.IGNORECASE
)


def find_files(paths: Iterable[Path], suffixes: Sequence[str] = SUFFIXES) -> list[Path]:
    """The files named, and the tables in the folders and ZIPs named, in order of name."""
    files: list[Path] = []
    for given in paths:
        if isinstance(given, Frame):
            files.append(given)
            continue
        path = Path(given).expanduser()
        if not path.exists() and not archive_of(path):
            raise InputError(f"{path} does not exist.")
        found = _tables_in(path, tuple(suffixes)) if path.is_dir() else [path]
        if not found:
            raise InputError(f"{path} holds no file that ends in {', '.join(suffixes)}.")
        files += (
            found if ".zip" in suffixes else (each for file in found for each in _unzipped(file, suffixes))
        )
    return list(dict.fromkeys(files))


def name_of(path: Path) -> str:
    return str(path) if isinstance(path, Frame) else FILE_ENDING.sub("", path.name, count=1)


def subject_of(path: Path, what: str) -> str:
    """The ticker or series of a table that has no column for it."""
    if isinstance(path, Frame) and str(path).startswith(UNNAMED_FRAME):
        raise InputError(
            f"{path} does not say which {what} it holds. Add a {what} column, or pass --{what} NAME."
        )
    return name_of(path)


def tables_in_archive(archive: Path, suffixes: Sequence[str] = SUFFIXES) -> list[Path]:
    members = [
        member
        for member in members_of(archive)
        if not any(part.startswith(CLUTTER) for part in member.relative_to(archive).parts)
    ]
    if nested := [member.name for member in members if is_archive(member)]:
        log.warning("%s: a ZIP in a ZIP is not read: %s. Unpack the outer one.", archive, some_of(nested, 3))
    return [member for member in members if _is_table(member.name, tuple(suffixes))]


def _unzipped(path: Path, suffixes: Sequence[str]) -> list[Path]:
    """A ZIP that gives no table stays as it is, for the reader to refuse while the other files load."""
    if is_archive(path):
        with suppress(InputError):
            return tables_in_archive(path, suffixes) or [path]
    return [path]


def _tables_in(folder: Path, suffixes: tuple[str, ...]) -> list[Path]:
    """ZIPs count only where there is no loose table, since beside those they are mostly copies."""
    files = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(CLUTTER)]
        files += [Path(parent, name) for name in names if not name.startswith(CLUTTER)]
    tables = sorted(file for file in files if _is_table(file.name, suffixes))
    archives = [] if ".zip" in suffixes else sorted(filter(is_archive, files))
    if tables and archives:
        passed_over = some_of([str(archive) for archive in archives], 3)
        log.warning("Not opened: %s. To load a ZIP that lies beside other tables, name it.", passed_over)
    return tables or archives


def _is_table(name: str, suffixes: tuple[str, ...]) -> bool:
    name = name.lower()
    return name.removesuffix(".gz").endswith(suffixes) and not name.startswith(("readme", "license"))
