"""Prefect's API on a loopback port, for the life of the process that started this one.

Prefect's own temporary server keeps a fifth of a core busy with background services, and outlives a parent
that is killed. This one prints its port, and ends when its stdin closes.
"""

import asyncio
import os
import shutil
import socket
import sqlite3
import sys
import tempfile
import threading
from contextlib import closing
from importlib.metadata import version
from pathlib import Path


def main(cache: Path) -> None:
    listener = socket.create_server(("127.0.0.1", 0))
    print(listener.getsockname()[1], flush=True)
    folder = Path(tempfile.mkdtemp(prefix="foldhouse-prefect-"))
    threading.Thread(target=_end_with_parent, args=[folder], daemon=True).start()
    os.environ.update(
        PREFECT_SERVER_DATABASE_CONNECTION_URL=f"sqlite+aiosqlite:///{folder / 'prefect.db'}",
        PREFECT_SERVER_DATABASE_MIGRATE_ON_START="false",
        PREFECT_SERVER_REGISTER_BLOCKS_ON_START="false",
        PREFECT_SERVER_UI_ENABLED="false",
    )
    import uvicorn
    from prefect.server.api.server import create_app

    _make_database(folder / "prefect.db", cache / f"empty-{version('prefect')}.db")
    app = create_app(ephemeral=True, webserver_only=True, final=True)
    uvicorn.Server(uvicorn.Config(app, log_level="error")).run([listener])


def _make_database(database: Path, template: Path) -> None:
    """Migrating takes seconds, so an empty, migrated copy is kept."""
    from prefect.server.database import provide_database_interface

    if template.exists():
        shutil.copy(template, database)
        return
    asyncio.run(provide_database_interface().create_db())
    partial = template.with_suffix(f".{os.getpid()}")
    with closing(sqlite3.connect(database)) as migrated, closing(sqlite3.connect(partial)) as copy:
        migrated.backup(copy)
    partial.replace(template)


def _end_with_parent(folder: Path) -> None:
    os.read(sys.stdin.fileno(), 1)
    shutil.rmtree(folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
