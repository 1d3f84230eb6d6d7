"""Write results out, and keep a workspace running. These print what their commands do."""

import subprocess
import sys
from pathlib import Path

import pandas as pd

from foldhouse.errors import FoldhouseError
from foldhouse.lab.arguments import Names, checked, listed
from foldhouse.lab.base import Commands, frame_of
from foldhouse.lab.run import Run
from foldhouse.warehouse.results.status import Outcome

MAIN = "from foldhouse.cli.main import main; main()"


class UpkeepCommands(Commands):
    @checked
    def report(
        self,
        run: Run | str | None = None,
        *,
        tickers: Names | None = None,
        compare: tuple[Run | str, Run | str] | None = None,
        open: bool = False,
        data_docs: bool = False,
    ) -> Path:
        """Write a run's pages again, or a page that compares two runs."""
        pair = compare and tuple(map(_id, compare))
        return Path(
            self._command("report", _id(run), ticker=tickers, compare=pair, open=open, data_docs=data_docs)
        )

    @checked
    def export(
        self,
        run: Run | str | None = None,
        *,
        format: str | None = None,
        out: Path | None = None,
        views: Names | None = None,
    ) -> Path:
        """Write a run's views as csv, parquet or xlsx."""
        return Path(self._command("export", _id(run), format=format, out=out, view=views))

    def status(self) -> pd.DataFrame:
        """Print how fresh the data is and the disk in use. Returns every run, newest first."""
        return frame_of(self._command("status"), Outcome)

    @checked
    def prune(
        self,
        *,
        older_than: int | None = None,
        runs: Run | str | list[Run | str] | None = None,
        dry_run: bool = False,
    ) -> None:
        """Remove old caches and reports, and for good the results of `runs`."""
        self._command("prune", older_than=older_than, run=list(map(_id, listed(runs))), dry_run=dry_run)

    @checked
    def backup(self, path: Path) -> None:
        """Copy what cannot be made again to a new folder, which opens as a workspace."""
        self._command("backup", path)

    @checked
    def restore(self, path: Path | None = None) -> None:
        """Go back to a backup, or to the workspace's own spare."""
        self._command("restore", path)

    @checked
    def docs(self, *, port: int | None = None, open: bool = False) -> None:
        """Serve dbt's lineage and column descriptions until interrupted."""
        self._command("docs", port=port, open=open)

    @checked
    def serve(self, *, port: int | None = None) -> None:
        """Run the schedules until interrupted. Prefect's runner needs a process and an event loop of its own."""
        words = ["-w", str(self.workspace.root), "serve", *([] if port is None else [f"--port={port}"])]
        with subprocess.Popen([sys.executable, "-c", MAIN, *words]) as server:
            try:
                if server.wait():
                    raise FoldhouseError("`foldhouse serve` stopped, for the reason that it printed.")
            except KeyboardInterrupt:
                server.terminate()


def _id(run: Run | str | None) -> str | None:
    return run.id if isinstance(run, Run) else run
