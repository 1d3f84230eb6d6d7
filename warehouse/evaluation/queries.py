"""Run the SQL files of this folder."""

from pathlib import Path

from foldhouse.warehouse.store import Connection


def query(connection: Connection, name: str, **parameters: object) -> Connection:
    return connection.execute((Path(__file__).parent / f"{name}.sql").read_text(encoding="utf-8"), parameters)
