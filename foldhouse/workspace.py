"""The folder that holds one user's settings, warehouse, features and reports."""

import os
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from typing import Self

from foldhouse.errors import InputError

STARTER_SETTINGS = """\
# Settings for this workspace. Flags and FOLDHOUSE_* variables override them.

[daily]
# tickers = ["AAPL", "MSFT"]
# models = ["ridge", "trees"]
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
        self.features.mkdir(parents=True, exist_ok=True)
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

    def frozen_rows(self, run_id: str) -> Path:
        return self.root / "frozen" / run_id


def new_id() -> str:
    """A name for a run or a load that sorts by time."""
    return f"{datetime.now(UTC):%Y%m%d-%H%M%S-%f}"
