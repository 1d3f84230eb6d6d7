"""The Prefect server that flows report to: the user's own, or a temporary one on loopback."""

import importlib
import logging
import os
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version
from pathlib import Path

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
    home = workspace.cache / f"prefect-{version('prefect')}"
    home.mkdir(parents=True, exist_ok=True)
    # Prefect reads these as it is imported. Failures reach the user as exceptions, so its log would repeat them.
    os.environ.setdefault("PREFECT_HOME", str(home))
    os.environ.setdefault("PREFECT_LOGGING_LEVEL", "CRITICAL")
    os.environ.setdefault("PREFECT_LOGGING_TO_API_ENABLED", "false")
    from prefect.settings import PREFECT_API_URL, temporary_settings

    with temporary_settings({PREFECT_API_URL: _temporary_server(tuple(preload))}):
        yield


@cache
def _server_address() -> str:
    """Started once for each process, and stopped by Prefect as the process exits."""
    from prefect.server.api.server import SubprocessASGIServer
    from prefect.settings import temporary_settings

    log.info("Starting Prefect")
    migrated = Path(os.environ["PREFECT_HOME"]) / f"migrated-{version('prefect')}"
    settings = {
        "server.database.migrate_on_start": not migrated.exists(),
        "server.register_blocks_on_start": False,
        "server.analytics_enabled": False,
    }
    with temporary_settings(settings):
        server = SubprocessASGIServer()
        server.start(timeout=300)
    migrated.touch()
    return server.api_url


def _temporary_server(preload: tuple[str, ...]) -> str:
    with ThreadPoolExecutor(1) as background:
        importlib.import_module("prefect.server.api.server")
        address = background.submit(_server_address)
        for module in preload:
            importlib.import_module(module)
        return address.result()
