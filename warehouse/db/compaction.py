"""When the warehouse's rows are packed more tightly. That rewrites them, so it waits until it is worth it."""

import shutil
from pathlib import Path

from foldhouse.warehouse.db.database import Connection, quote_name, quote_text

# Until a merge, a write takes a block of each table that it adds to: about 6 MB for a run.
BYTES_FOR_EACH_WRITE, FEWEST_WRITES = 32e6, 4
WORTH_COMPACTING = 50e6  # bytes


def put_off_merging(connection: Connection, path: Path) -> None:
    """A checkpoint merges part-filled row groups, which would rewrite much of each table that was just filled.

    Each run and each load leaves a row group in its ledger, so those count the writes since the last merge.
    """
    groups = " + ".join(
        f"(select count(distinct row_group_id) from pragma_storage_info('{ledger}'))"
        for ledger in ("results.runs", "meta.changes")
    )
    [(writes,)] = connection.sql(f"select {groups}").fetchall()
    if writes < max(FEWEST_WRITES, path.stat().st_size / BYTES_FOR_EACH_WRITE):
        connection.execute("set max_vacuum_tasks = 0")


def merge_now(connection: Connection) -> None:
    """For a write that deletes rows to free their space."""
    connection.execute("reset max_vacuum_tasks")


def compacted(connection: Connection, path: Path) -> Path:
    """DuckDB reuses the space of deleted rows but never returns it, and every write would copy it."""
    [(name, size, used, free)] = connection.sql(
        "select database_name, block_size, used_blocks, free_blocks from pragma_database_size() "
        "where database_name = current_database()"
    ).fetchall()
    if free < 2 * used or free * size < WORTH_COMPACTING:
        return path
    compact = path.with_name("compact.duckdb")
    connection.execute(
        f"attach {quote_text(compact)} as compact; copy from database {quote_name(name)} to compact; detach compact"
    )
    shutil.copymode(path, compact)
    return compact
