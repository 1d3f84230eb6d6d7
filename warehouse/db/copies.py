"""The warehouse file, and the copies that are kept beside it."""

import os
import shutil
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import duckdb

from foldhouse.errors import InputError
from foldhouse.workspace import Workspace, bytes_in

RESTORE = "`foldhouse restore` puts a whole copy in its place."
# Bytes. Past this, a spare that is no clone would cost more disk and time than a backup does.
LARGEST_COPIED_SPARE = 400_000_000

Stamp = tuple[int, int, int] | None


@dataclass(frozen=True)
class Copies:
    main: Path  # a link's target, since a rename cannot cross disks

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        """Refuses a warehouse that has gone missing, so that no empty one is started in its place."""
        copies = cls(workspace.database.resolve())
        if copies.newest.exists():
            return copies
        if copies.spare.exists():
            raise InputError(f"{copies.main} is missing. {RESTORE} To start afresh, delete {copies.spare}.")
        if workspace.database.is_symlink():
            raise InputError(
                f"{workspace.database} is a link to {copies.main}, which is not there. Mount its disk, "
                "or delete the link to start afresh."
            )
        return copies

    @property
    def folder(self) -> Path:
        return self.main.parent

    @property
    def spare(self) -> Path:
        """The warehouse as Foldhouse last wrote it. The next writer takes it for its draft.

        That of a large warehouse is empty, and only tells that there was one.
        """
        return self.main.with_name(f"{self.main.name}.spare")

    @property
    def has_spare(self) -> bool:
        return bytes_in(self.spare) > 0

    @property
    def waiting(self) -> Path:
        """A newer version that cannot take the main file's place while another program has that open for writing."""
        return self.main.with_name(f"{self.main.name}.next")

    @property
    def newest(self) -> Path:
        return self.waiting if self.waiting.exists() else self.main

    @property
    def spare_is_current(self) -> bool:
        return self.has_spare and stamp(self.spare) == stamp(self.newest)

    def renew_spare(self, scratch: Path) -> None:
        before, partial = self.newest.stat(), scratch / self.spare.name
        if not clone(self.newest, partial):
            if before.st_size > LARGEST_COPIED_SPARE:
                self.spare.touch()
                return
            shutil.copy(self.newest, partial)
        os.utime(partial, ns=(before.st_atime_ns, before.st_mtime_ns))
        sync(partial)
        partial.replace(self.spare)


def clone(file: Path, target: Path) -> bool:
    """A copy that shares its blocks, and so takes no time or space. False unless on APFS, Btrfs, XFS or the like."""
    flag = "-c" if sys.platform == "darwin" else "--reflink=always"
    try:
        subprocess.run(["cp", flag, file, target], capture_output=True, check=True)
    except OSError, subprocess.CalledProcessError:
        return False
    shutil.copymode(file, target)
    return True


def stamp(file: Path) -> Stamp:
    """Changes when anything writes to the file, or changes who may read it."""
    try:
        status = file.stat()
    except FileNotFoundError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_mode


def log_of(file: Path) -> Path:
    """DuckDB's write-ahead log. It is replayed onto whatever file has that name."""
    return file.with_name(f"{file.name}.wal")


@contextmanager
def readable(file: Path, way_out: str = RESTORE) -> Iterator[None]:
    try:
        yield
    except duckdb.Error as error:
        raise InputError(f"{file} cannot be opened: {str(error).splitlines()[0]}\n{way_out}") from None


def sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY if path.is_dir() else os.O_RDWR)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
