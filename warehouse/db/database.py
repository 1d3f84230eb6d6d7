"""Open DuckDB as every part of Foldhouse does, and write names and text into SQL."""

import tempfile
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import duckdb

Connection = duckdb.DuckDBPyConnection

# dbt opens a draft in this process, and DuckDB shares a file only between equal configurations:
# keep this the same as `config_options` in the dbt profile.
CONFIG: dict[str, str | bool | int | float | list[str]] = {
    "autoinstall_known_extensions": False,
    "storage_compatibility_version": "v1.2.0",
}


def open_database(path: Path | str = ":memory:", spill_in: Path | None = None) -> Connection:
    """A connection whose instants read as UTC, whatever the machine's zone.

    What does not fit in memory goes to a folder of its own in `spill_in`, else beside the file, else among the
    system's temporary files. DuckDB makes that folder when it needs it, and removes it on closing.
    """
    parent = spill_in or (Path(tempfile.gettempdir()) if path == ":memory:" else Path(path).parent)
    connection = duckdb.connect(path, config=CONFIG)
    # An as-of join that is wrongly thought small would become a nested loop, and take minutes for seconds.
    connection.execute(
        "set global TimeZone = 'UTC'; set asof_loop_join_threshold = 0; "
        f"set temp_directory = {quote_text(parent / f'.spill-{uuid4().hex}')}"
    )
    return without_progress_bar(connection)


def without_progress_bar(connection: Connection) -> Connection:
    """In a notebook that lacks ipywidgets DuckDB draws none, and refuses the setting."""
    with suppress(duckdb.InvalidInputException):
        connection.execute("set enable_progress_bar = false")
    return connection


def spill_folder(connection: Connection) -> Path:
    """The `spill_in` for a scratch database that works on this one's rows."""
    [(own,)] = connection.sql("select current_setting('temp_directory')").fetchall()
    return Path(own).parent


def quote_name(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def quote_text(text: object) -> str:
    """For the statements that take no parameter, such as ATTACH and COMMENT."""
    return "'" + str(text).replace("'", "''") + "'"


def read_every_row(connection: Connection) -> None:
    """Raises unless the file is whole. DuckDB checks a block's checksum only as it reads it."""
    tables = "select schema_name, table_name from duckdb_tables() where database_name = current_database()"
    for schema, table in connection.sql(tables).fetchall():
        connection.sql(
            f"select max(hash(columns(*))) from {quote_name(schema)}.{quote_name(table)}"
        ).fetchall()
