"""A Prefect server with its UI, on loopback, for the life of the process that started it.

`prefect server start` would outlive a parent that is killed, and would answer any web page that the user visits.
A run can name a Python file, so the server asks for a password that only the owner of its folder can read.
"""

import os
import secrets
import socket
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import httpx

from foldhouse.errors import FoldhouseError, InputError
from foldhouse.workspace import Workspace

USUAL_PORT = 4200
START_SECONDS = 300
PASSWORD = "password"


@dataclass(frozen=True)
class Server:
    address: str  # of the UI
    password_file: Path

    @property
    def password(self) -> str:
        return self.password_file.read_text(encoding="utf-8").strip()

    @property
    def client_settings(self) -> dict[str, str]:
        return {"PREFECT_API_URL": f"{self.address}/api", "PREFECT_API_AUTH_STRING": self.password}


@contextmanager
def own_server(home: Path, port: int | None = None) -> Iterator[Server]:
    """With no port: the usual one, or any that is free."""
    home.mkdir(parents=True, exist_ok=True)
    home.chmod(0o700)
    _keep_password(home / PASSWORD)
    log = home / "server.log"
    with (
        log.open("w") as errors,
        subprocess.Popen(
            [sys.executable, "-m", __name__, home, *([] if port is None else [str(port)])],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            # Ctrl-C is for this process, which still has its interrupted flows to report.
            start_new_session=True,
        ) as server,
    ):
        assert server.stdout is not None
        if not (address := server.stdout.readline().decode().strip()):
            raise InputError(f"Port {port} cannot be used. Pass another with --port.")
        try:
            # The port is open already, and the request waits there until the server is up.
            httpx.get(f"{address}/api/health", timeout=START_SECONDS, trust_env=False).raise_for_status()
        except httpx.HTTPError:
            raise FoldhouseError(f"Prefect's server did not start. See {log}.") from None
        yield Server(address, home / PASSWORD)


def _keep_password(file: Path) -> None:
    """It lasts, so that a browser stays signed in, unless it is empty or others could have read it."""
    if not file.exists() or file.stat().st_mode & 0o077 or not file.read_bytes().strip():
        file.unlink(missing_ok=True)
        file.touch(0o600)
        file.write_text(f"foldhouse:{secrets.token_urlsafe(24)}\n", encoding="utf-8")


def _serve(home: Path, port: int | None) -> None:
    listener = _listen(port)
    address = f"http://127.0.0.1:{listener.getsockname()[1]}"
    print(address, flush=True)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    os.environ.update(
        PREFECT_HOME=str(home),
        PREFECT_SERVER_API_AUTH_STRING=Server(address, home / PASSWORD).password,
        PREFECT_SERVER_UI_API_URL="/api",
        PREFECT_SERVER_UI_STATIC_DIRECTORY=str(home / "ui"),
        PREFECT_SERVER_UI_SHOW_PROMOTIONAL_CONTENT="false",
        PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS=address,
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
    )
    import uvicorn
    from prefect.server.api.server import create_app
    from starlette.middleware.trustedhost import TrustedHostMiddleware

    from foldhouse.flows.serve.report_links import reports_route

    prefect = create_app(final=True)
    reports = Workspace.at(home.parent).reports
    prefect.router.routes.insert(0, reports_route(reports, Server(address, home / PASSWORD).password))
    app = TrustedHostMiddleware(prefect, ["127.0.0.1", "localhost"])
    uvicorn.Server(uvicorn.Config(app, log_level="warning")).run([listener])


def _listen(port: int | None) -> socket.socket:
    try:
        return socket.create_server(("127.0.0.1", USUAL_PORT if port is None else port))
    except OSError:
        if port is not None:
            raise
        return socket.create_server(("127.0.0.1", 0))


def _end_with_parent() -> None:
    """The parent's end of stdin closes however it ends. SQLite keeps every committed write."""
    os.read(sys.stdin.fileno(), 1)
    os._exit(0)


if __name__ == "__main__":
    _serve(Path(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else None)
