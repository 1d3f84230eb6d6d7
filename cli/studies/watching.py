"""foldhouse run --watch: one process for many runs, so that only the first waits for the libraries' imports."""

import sys
import time
from collections.abc import Callable

from foldhouse.errors import FoldhouseError
from foldhouse.warehouse.db.copies import Stamp, stamp
from foldhouse.workspace import CLUTTER, Workspace

POLL_SECONDS = 0.05


def run_on_each_save(workspace: Workspace, run: Callable[[], None]) -> None:
    """Until Ctrl-C. A mistake in a file, or a stop at the gate, ends only that turn."""
    while True:
        before = _stamps(workspace)
        try:
            run()
        except FoldhouseError as error:
            print(f"error: {error}", file=sys.stderr)
        sys.stdout.flush()
        print("\nWaiting for a change to a feature, a suite or the settings. Ctrl-C ends.", file=sys.stderr)
        # An editor may save in several steps, so the files must also have come to rest.
        last = before
        while (now := _stamps(workspace)) == before or now != last:
            last = now
            time.sleep(POLL_SECONDS)


def _stamps(workspace: Workspace) -> dict[str, Stamp]:
    files = [workspace.settings_file, *workspace.features.glob("*"), *workspace.expectations.rglob("*")]
    return {
        str(file): stamp(file)
        for file in files
        if file.suffix.lower() in (".sql", ".py", ".json", ".toml") and not file.name.startswith(CLUTTER)
    }
