"""The Prefect server that flows report to: the user's own, or a temporary one on loopback."""

import importlib
import logging
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

from foldhouse.errors import FoldhouseError
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

STUDY_LIBRARIES = ("great_expectations", "sklearn.linear_model")


@contextmanager
def prefect_server(workspace: Workspace, preload: Sequence[str] = STUDY_LIBRARIES) -> Iterator[None]:
    """Call flows inside this. `preload` names modules to import while the temporary server starts."""
    if os.environ.get("PREFECT_API_URL"):
        yield
        return
    workspace.create()
    # Prefect reads these as it is imported. Failures reach the user as exceptions, so its log would repeat them.
    os.environ.setdefault("PREFECT_HOME", str(workspace.cache / "prefect"))
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_TO_API_ENABLED", "false")
    _, address = _temporary_server()
    for module in preload:
        importlib.import_module(module)
    from prefect.settings import PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: address}):
        yield


@cache
def _temporary_server() -> tuple[subprocess.Popen[bytes], str]:
    """Started once for each process. Its port is open at once, and requests wait there until it is up."""
    log.info("Starting Prefect")
    Path(os.environ["PREFECT_HOME"]).mkdir(parents=True, exist_ok=True)
    server = subprocess.Popen(
        [sys.executable, "-m", "foldhouse.flows.temporary_server", os.environ["PREFECT_HOME"]],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        # Ctrl-C is for this process, which still has its interrupted flow to report.
        start_new_session=True,
    )
    assert server.stdout is not None
    if not (port := server.stdout.readline().strip()):
        raise FoldhouseError("Prefect's temporary server did not start. Set PREFECT_API_URL to use another.")
    return server, f"http://127.0.0.1:{int(port)}/api"
