"""The folder that holds one user's settings, warehouse, features and reports."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from foldhouse.errors import InputError

# How the names of hidden files, Excel's lock files and macOS's resource forks begin. They are no data.
CLUTTER = (".", "~$", "__MACOSX")

STARTER_SETTINGS = """\
# Settings for this workspace. Flags and FOLDHOUSE_* variables override them.

[daily]
# tickers = ["AAPL", "MSFT"]
# models = ["ridge", "trees"]

[schedule]
# What `foldhouse serve` runs, as cron lines.
# timezone = "America/New_York"
# refresh = "30 18 * * 1-5"
"""


@dataclass(frozen=True)
class Workspace:
    root: Path

    @classmethod
    def at(cls, folder: Path | str | None = None) -> Self:
        """The workspace in `folder`, else in FOLDHOUSE_WORKSPACE, else in ./workspace. Nothing is written."""
        root = Path(folder or os.environ.get("FOLDHOUSE_WORKSPACE") or "workspace").expanduser().resolve()
        if root.exists() and not root.is_dir():
            raise InputError(f"{root} is a file, and a workspace is a folder. Pass another with -w.")
        return cls(root)

    def create(self) -> None:
        for folder in (self.features, self.expectations, self.inbox):
            folder.mkdir(parents=True, exist_ok=True)
        if not self.settings_file.exists():
            self.settings_file.write_text(STARTER_SETTINGS, encoding="utf-8")

    @property
    def settings_file(self) -> Path:
        return self.root / "foldhouse.toml"

    @property
    def database(self) -> Path:
        return self.root / "warehouse.duckdb"

    @property
    def features(self) -> Path:
        return self.root / "features"

    @property
    def expectations(self) -> Path:
        return self.root / "expectations"

    @property
    def models(self) -> Path:
        """The estimator objects that runs were given."""
        return self.root / "models"

    @property
    def reports(self) -> Path:
        return self.root / "reports"

    @property
    def sec(self) -> Path:
        """The SEC's quarterly ZIPs as downloaded. Only the facts that the metrics need go into the warehouse."""
        return self.root / "sec"

    @property
    def cache(self) -> Path:
        """Whatever can be deleted at the price of time alone."""
        return self.root / "cache"

    @property
    def fold_cache(self) -> Path:
        return self.cache / "folds"

    @property
    def inbox(self) -> Path:
        return self.root / "inbox"

    @property
    def loaded(self) -> Path:
        """Where the inbox's files go once they are loaded."""
        return self.root / "loaded"

    @property
    def live(self) -> Path:
        """A second copy of the live record, in files that are never rewritten."""
        return self.root / "live"

    @property
    def journal(self) -> Path:
        return self.root / ".running"

    def inbox_files(self) -> list[Path]:
        """An unfinished download is no delivery yet."""
        return [
            file
            for file in sorted(self.inbox.rglob("*"))
            if file.is_file()
            and not any(part.startswith(CLUTTER) for part in file.relative_to(self.inbox).parts)
            and file.suffix not in (".part", ".tmp", ".crdownload")
        ]

    def frozen_rows(self, fingerprint: str) -> Path:
        return self.root / "frozen" / fingerprint


def new_id() -> str:
    """A name for a run or a load that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"


def bytes_in(path: Path) -> int:
    """The size of a file, or of all the files under a folder. A run may remove some meanwhile."""
    try:
        if not path.is_dir() or path.is_symlink():
            return path.lstat().st_size
        return sum(map(bytes_in, path.iterdir()))
    except FileNotFoundError:
        return 0
