"""Format versions. The SQL files of `formats/N/` take a warehouse to version N from the one before."""

import re
from pathlib import Path

import duckdb

from foldhouse.errors import InputError

FORMATS = Path(__file__).parent / "formats"
FIRST_VERSION = 2

# A comment above `create table`, or at the end of a column's line, is stored as its description.
TABLE = re.compile(r"((?:^-- .*\n)+)create table (\S+) \(\n(.*(?:\n.+)*?)\n\);", re.MULTILINE)
# A view's columns are described like those of the same name in the tables of its file.
VIEW = re.compile(r"^-- (.*)\ncreate view (\S+) as", re.MULTILINE)
COLUMN = re.compile(r"^    (\S+) .*-- (.+)$", re.MULTILINE)


def current_version() -> int:
    return max(int(folder.name) for folder in FORMATS.iterdir() if folder.name.isdigit())


def own_tables() -> set[str]:
    """The tables that the formats make, as schema.name."""
    scripts = (script.read_text(encoding="utf-8") for script in FORMATS.glob("*/*.sql"))
    return {name for sql in scripts for name in re.findall(r"^create table (\S+)", sql, re.MULTILINE)}


def stored_version(connection: duckdb.DuckDBPyConnection) -> int:
    """0 for an empty file. A format that this release does not know is refused."""
    try:
        [(version,)] = connection.execute("select max(version) from meta.format").fetchall()
    except duckdb.CatalogException:
        return 0
    if not FIRST_VERSION <= version <= current_version():
        raise InputError(
            f"This warehouse has format {version}, and this Foldhouse reads {FIRST_VERSION} to {current_version()}. "
            "Upgrade Foldhouse if it is the older one; the file was not changed."
        )
    return int(version)


def migrate(connection: duckdb.DuckDBPyConnection) -> None:
    for version in range(max(stored_version(connection) + 1, FIRST_VERSION), current_version() + 1):
        connection.begin()
        for script in sorted((FORMATS / str(version)).glob("*.sql")):
            sql = script.read_text(encoding="utf-8")
            connection.execute(sql)
            _store_descriptions(connection, sql)
        connection.execute(f"insert into meta.format values ({version}, now())")
        connection.commit()


def _store_descriptions(connection: duckdb.DuckDBPyConnection, sql: str) -> None:
    for heading, table, body in TABLE.findall(sql):
        description = " ".join(line.removeprefix("-- ") for line in heading.splitlines())
        columns = [f"comment on column {table}.{name} is $${text}$$" for name, text in COLUMN.findall(body)]
        connection.execute(";".join([f"comment on table {table} is $${description}$$", *columns]))
    texts = dict(COLUMN.findall(sql))
    for heading, view in VIEW.findall(sql):
        names = connection.sql(f"from {view}").columns
        columns = [f"comment on column {view}.{name} is $${texts[name]}$$" for name in names]
        connection.execute(";".join([f"comment on view {view} is $${heading}$$", *columns]))
