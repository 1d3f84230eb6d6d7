"""Bring the dbt models in a draft up to date, from their compiled SQL."""

import logging
from collections.abc import Iterable, Mapping
from contextlib import nullcontext
from graphlib import TopologicalSorter
from typing import Any

from foldhouse.warehouse.build.compiling import Compiled, Compiler, digest
from foldhouse.warehouse.db.batches import BY_BATCH, bounded_memory, each_batch
from foldhouse.warehouse.ingest.ledger import appending
from foldhouse.warehouse.store import Connection, Draft, quote_text

log = logging.getLogger(__name__)

# The hashes that make up meta.builds.fingerprint: the project and the recipe, what they compiled to, the rows read.
SOURCE, COMPILED, ROWS = slice(0, 96), slice(96, 128), slice(96, None)


def build(draft: Draft, tags: Iterable[str], **variables: Mapping[str, Any]) -> None:
    """Bring the models under `tags` up to date. A keyword names a tag, and gives its dbt variables.

    Name a tag after those that it reads. Metrics go last, wherever they are named.
    """
    connection, compiler = draft.connection, Compiler(draft.workspace, variables)
    built = dict(connection.execute("select tag, fingerprint from meta.builds").fetchall())
    tags = sorted(tags, key=lambda tag: tag.endswith("metrics"))
    sources = {tag: compiler.project + compiler.recipe(tag) for tag in tags}
    fresh = {tag: compiler.compiled(tag) for tag in tags if built.get(tag, "")[SOURCE] != sources[tag]}
    for tag in tags:
        _bring_up_to_date(connection, tag, built.get(tag, ""), sources[tag], fresh.get(tag))
    draft.after_build(connection, tags)


def _bring_up_to_date(
    connection: Connection, tag: str, before: str, source: str, fresh: Compiled | None
) -> None:
    compiled = digest(fresh) if fresh else before[COMPILED]
    if fresh and compiled != before[COMPILED]:
        fresh.install(connection, tag)
    now = source + compiled + _inputs_hash(connection, tag)
    if now[ROWS] != before[ROWS]:
        _refill(connection, tag)
        connection.execute(f"update meta.tests set rows_examined = null where tag = {quote_text(tag)}")
    if now != before:
        connection.execute(
            f"delete from meta.builds where tag = {quote_text(tag)};"
            f"insert into meta.builds values ({quote_text(tag)}, '{now}', now())"
        )


def _refill(connection: Connection, tag: str) -> None:
    """The tables stay, and so do their descriptions."""
    models = connection.execute(
        f"select relation, depends_on, if(is_view, null, compiled_sql) from meta.models where tag = {quote_text(tag)}"
    ).fetchall()
    tables = {relation: sql for relation, _, sql in models if sql}
    if not tables:
        return
    log.info("Filling the %s tables", tag)
    # The checkpoint frees the old rows' blocks for the new ones, so the file does not double.
    connection.execute(";".join([*(f"truncate {relation}" for relation in tables), "checkpoint"]))
    goes_by_batch = any(BY_BATCH in sql for sql in tables.values())
    with bounded_memory(connection) if goes_by_batch else nullcontext():
        for relation in TopologicalSorter({name: parents for name, parents, _ in models}).static_order():
            if relation in tables:
                # DuckDB plans as if rows that are not yet committed were not there, so each table commits.
                with appending(connection):
                    for _ in each_batch(connection, tables[relation]):
                        connection.execute(f"insert into {relation} by name {tables[relation]}")


def _inputs_hash(connection: Connection, tag: str) -> str:
    """Views read their inputs afresh, so only what a table reads counts."""
    own = f"meta.models where tag = {quote_text(tag)}"
    inputs = connection.execute(
        f"""
        select unnest(depends_on) from {own} and (not is_view or tag not like '%metrics')
        except select relation from {own}
        order by all
        """
    ).fetchall()
    # Another tag's fingerprint stands for its rows, which spares reading them.
    built = connection.sql("select relation, fingerprint from meta.models join meta.builds using (tag)")
    known = {relation: fingerprint[ROWS] for relation, fingerprint in built.fetchall()}
    contents = [
        known.get(name) or connection.execute(f"select sum(hash(t)) from {name} as t").fetchall()
        for (name,) in inputs
    ]
    return digest(inputs, contents)
