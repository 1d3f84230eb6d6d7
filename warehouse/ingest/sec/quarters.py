"""The SEC's Financial Statement Data Sets: one ZIP a quarter, in the old layout or the re-issued one."""

import shutil
import tempfile
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import duckdb
from isal import isal_zlib
from isal.igzip_lib import IsalError

from foldhouse.errors import InputError
from foldhouse.progress import tracked
from foldhouse.warehouse.ingest.sec.landing import UNREADABLE, Landing
from foldhouse.warehouse.ingest.undo.families import QUARTERS

COLUMNS = {
    "sub.txt": ("adsh", "cik", "name", "sic", "countryba", "form", "period", "filed", "accepted"),
    "num.txt": ("adsh", "tag", "version", "ddate", "qtrs", "uom", "coreg", "value"),
}
# A real quarter unpacks to about 0.5 GB.
LARGEST_MEMBER = 8 * 2**30
SIMULATED = b"Simulated by Foldhouse. None of these filers exists."


@dataclass(frozen=True)
class Member:
    path: Path
    header: list[str]


@dataclass(frozen=True)
class Unpacked:
    submissions: Member
    numbers: Member
    simulated: bool


@contextmanager
def opened(path: Path) -> Iterator[zipfile.ZipFile]:
    """The archive. Damage that shows at any point while it is read is refused by name."""
    try:
        with zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, IsalError, EOFError, NotImplementedError) as error:  # type: ignore[misc]
        raise InputError(f"{path} is cut short or is not a ZIP file ({error}). Download it again.") from None


def open_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    if info.file_size > LARGEST_MEMBER or info.flag_bits & 1:
        raise InputError(
            f"{archive.filename}: {info.filename} is encrypted or over {LARGEST_MEMBER >> 30} GB, "
            "and no file of the SEC's is."
        )
    member = archive.open(info)
    if info.compress_type == zipfile.ZIP_DEFLATED:
        # Twice as fast as zlib. zipfile has no public way to choose, and still checks the CRC.
        member._decompressor = isal_zlib.decompressobj(-zlib.MAX_WBITS)  # type: ignore[attr-defined]
    return member


def _find_members(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """sub.txt and num.txt, also inside the folder that unpacking and zipping again puts around them."""
    found = [[i for i in archive.infolist() if Path(i.filename).name.lower() == name] for name in COLUMNS]
    if any(len(matches) != 1 for matches in found):
        raise InputError(
            f"{archive.filename} is not one of the SEC's quarterly data sets, which hold one sub.txt and one "
            "num.txt each. `foldhouse fetch sec` downloads them."
        )
    return [info for (info,) in found]


def load_quarters(landing: Landing, paths: Sequence[Path], scratch: Path) -> None:
    """While DuckDB reads one quarter the next is unpacked, so that at most two are ever on disk."""
    with tempfile.TemporaryDirectory(dir=scratch) as folder, ThreadPoolExecutor(1) as unpacker:
        folders = [Path(folder) / str(number) for number in range(len(paths))]
        unpacking = (unpacker.submit(_unpack, *pair) for pair in zip(paths, folders, strict=True))
        coming = next(unpacking, None)
        for path, unpacked_to in zip(tracked(paths, "Loading"), folders, strict=True):
            assert coming is not None
            current, coming = coming, next(unpacking, None)
            with landing.file(path):
                _load(landing, path, current.result())
            shutil.rmtree(unpacked_to)


def _unpack(path: Path, folder: Path) -> Unpacked:
    folder.mkdir()
    members = []
    with opened(path) as archive:
        for (name, needed), info in zip(COLUMNS.items(), _find_members(archive), strict=True):
            with open_member(archive, info) as source, (folder / name).open("wb") as target:
                first_line = source.readline(10_000)
                header = first_line.decode("utf-8-sig", errors="replace").lower().split()
                if missing := [column for column in needed if column not in header]:
                    raise InputError(
                        f"{path}: {name} has no column {missing[0]}, so this is not one of the SEC's "
                        "quarterly data sets as published."
                    )
                target.write(first_line)
                shutil.copyfileobj(source, target, 2**18)
            members.append(Member(folder / name, header))
        return Unpacked(members[0], members[1], simulated=archive.comment == SIMULATED)


def _load(landing: Landing, path: Path, quarter: Unpacked) -> None:
    connection = landing.connection
    connection.execute("drop table if exists reject_errors; drop table if exists reject_scans")
    connection.execute("set variable simulated = ?", [quarter.simulated])
    for script, member in (("read_submissions", quarter.submissions), ("read_numbers", quarter.numbers)):
        try:
            landing.run(script, path=str(member.path), columns=dict.fromkeys(member.header, "varchar"))
        except duckdb.InvalidInputException as error:
            reason = str(error).splitlines()[0]
            raise InputError(
                f"{path}: {member.path.name} cannot be read ({reason}). Download it again."
            ) from None
    [(rejected, filed_in)] = landing.run("from_quarter")
    landing.counts[UNREADABLE] += rejected
    landing.land()
    if filed_in and not quarter.simulated:
        landing.load.trail.watch(connection, QUARTERS, [filed_in])
        connection.execute("delete from raw.sec_quarters where quarter = ?", [filed_in])
        connection.execute(
            "insert into raw.sec_quarters values (?, ?, ?)", [filed_in, landing.counts["filings"], rejected]
        )
