"""Live with a notebook or a SQL client that has the warehouse file open for writing.

Its file is never replaced: its next write would go to a file that has no name, and its log onto the new one.
"""

import shutil
from contextlib import suppress
from pathlib import Path

import duckdb

from foldhouse.warehouse.db.copies import clone, log_of
from foldhouse.warehouse.db.database import CONFIG, Connection, quote_name, quote_text
from foldhouse.warehouse.db.queries import Queries

SQL = Queries.beside(__file__)


def try_to_attach(connection: Connection, file: Path, name: str) -> bool:
    """False if another program, or another connection of this one, has the file open for writing."""
    try:
        connection.execute(f"attach {quote_text(file)} as {name} (read_only)")
    except duckdb.Error as error:
        if not any(words in str(error) for words in ("Could not set lock", "file handle conflict")):
            raise
        return False
    return True


def copy_with_log(file: Path, target: Path) -> Path:
    if not clone(file, target):
        shutil.copy(file, target)
    with suppress(FileNotFoundError):
        shutil.copy(log_of(file), log_of(target))
    return target


def save_abandoned_log(file: Path) -> None:
    """Write into the file what a program that was killed had left in its log."""
    if log_of(file).exists():
        with suppress(duckdb.Error), duckdb.connect(file, config=CONFIG) as connection:
            connection.execute("checkpoint")


def is_open_for_writing(file: Path) -> bool:
    with duckdb.connect(config=CONFIG) as probe, suppress(duckdb.Error):
        return file.exists() and not try_to_attach(probe, file, "probed")
    return False


def carry_users_objects(connection: Connection, copy: Path, is_final: bool) -> None:
    """Give a draft the tables, views and the like that another program has made. `copy` of its file is used up.

    In Foldhouse's own schemas only a name that the draft lacks is taken, and only once that program is done.
    """
    [(draft,)] = connection.sql("select current_database()").fetchall()
    connection.execute(f"attach {quote_text(copy)} as theirs")
    try:
        for kind, *name in SQL.run(connection, "not_to_carry", is_final=is_final).fetchall():
            connection.execute(f"drop {kind} if exists {'.'.join(map(quote_name, name))} cascade")
        connection.execute(f"copy from database theirs to {quote_name(draft)}")
    finally:
        connection.execute("detach theirs")
