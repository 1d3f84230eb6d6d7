"""Bring the dbt models in a draft up to date. dbt is started only if the compiled SQL will not do."""

import hashlib
import json
import logging
import os
from collections.abc import Iterable, Mapping
from functools import cache
from graphlib import TopologicalSorter
from typing import Any

from foldhouse.errors import FoldhouseError
from foldhouse.models_dbt import PROJECT, project_hash
from foldhouse.warehouse.db.batches import bounded_memory, each_batch
from foldhouse.warehouse.ingest.ledger import appending
from foldhouse.warehouse.store import CONFIG, Connection, Draft

log = logging.getLogger(__name__)

# dbt makes the tables of these tags when their SQL changes. New rows only fill them again, from the compiled SQL.
# A tag with a seed, or with SQL that is written from rows of the database, cannot be among them.
REFILLED = ("bars", "daily", "macro")
BUILD = ["build", "--indirect-selection", "buildable", "--resource-types", "model", "seed", "test"]


def build(draft: Draft, tags: Iterable[str], **variables: Mapping[str, Any]) -> None:
    """Bring the models under `tags` up to date. A keyword names a tag, and gives its dbt variables.

    Refilled tags go first and metrics last. Within those groups, name a tag after those that it reads.
    """
    connection, project = draft.connection, project_hash(PROJECT)
    built = dict(connection.execute("select tag, fingerprint from meta.builds").fetchall())
    # Parsed without the variables: with them, each change of a setting would parse the whole project again.
    manifest = cache(lambda: invoke(draft, ["parse"]))
    tags = sorted(tags, key=lambda tag: (tag not in REFILLED, tag.endswith("metrics")))
    for tag in tags:
        options = ["--select", f"tag:{tag}", "--vars", json.dumps(variables.get(tag, {}), sort_keys=True)]
        recipe = project + _digest(options)
        is_compiled = built.get(tag, "").startswith(recipe)
        inputs = _inputs_hash(connection, tag) if is_compiled else ""
        if is_compiled and built[tag] == recipe + inputs:
            continue
        if not is_compiled or tag not in REFILLED:
            log.info("Building with dbt: %s", tag)
            _remember(connection, tag, invoke(draft, [*BUILD, *options], manifest()), manifest())
        if tag in REFILLED:
            _refill(connection, tag)
        connection.execute("update meta.tests set rows_examined = null where tag = ?", [tag])
        connection.execute("delete from meta.builds where tag = ?", [tag])
        fingerprint = recipe + (inputs or _inputs_hash(connection, tag))
        connection.execute("insert into meta.builds values (?, ?, now())", [tag, fingerprint])
    draft.after_build(connection, tags)


def _refill(connection: Connection, tag: str) -> None:
    """The tables stay, and so do their descriptions."""
    log.info("Filling the %s tables", tag)
    models = connection.execute(
        "select relation, depends_on, if(is_view, null, compiled_sql) from meta.models where tag = ?", [tag]
    ).fetchall()
    tables = {relation: sql for relation, _, sql in models if sql}
    # The checkpoint frees the old rows' blocks for the new ones, so the file does not double.
    connection.execute(";".join([*(f"truncate {relation}" for relation in tables), "checkpoint"]))
    with bounded_memory(connection), appending(connection):
        for relation in TopologicalSorter({name: parents for name, parents, _ in models}).static_order():
            if relation in tables:
                for _ in each_batch(connection, tables[relation]):
                    connection.execute(f"insert into {relation} by name {tables[relation]}")


def invoke(draft: Draft, command: list[str], manifest: Any = None) -> Any:
    """Run one dbt command in this process and return its result. Its files go to the workspace's cache."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    folder = draft.workspace.cache / "dbt"
    folder.mkdir(parents=True, exist_ok=True)
    # The path changes with every draft; as a secret it stays out of what dbt's parse cache is keyed on.
    os.environ["DBT_ENV_SECRET_DRAFT"] = str(draft.path)
    path = "{{ env_var('DBT_ENV_SECRET_DRAFT') }}"
    # With an empty batch dbt leaves the large tables for _refill to fill, and the data tests for the gate to run.
    settings = {"variable batch": "[]"} if command[0] == "build" else {}
    output = {"type": "duckdb", "path": path, "config_options": CONFIG, "threads": 1, "settings": settings}
    profile = {"foldhouse": {"target": "draft", "outputs": {"draft": output}}}
    (folder / "profiles.yml").write_text(json.dumps(profile), encoding="utf-8")
    paths = {
        "project-dir": PROJECT,
        "profiles-dir": folder,
        "target-path": folder / "target",
        "log-path": folder,
    }
    options = [
        "--log-level=none",
        "--log-level-file=info",
        *(f"--{key}={path}" for key, path in paths.items()),
    ]
    try:
        outcome = dbtRunner(manifest).invoke([*command, *options, "--no-write-json", "--cache-selected-only"])
    finally:
        DuckDBConnectionManager.close_all_connections()
    if not outcome.success:
        results = getattr(outcome.result, "results", [])
        failures = [f"{r.node.name}: {r.message}" for r in results if r.status in ("error", "fail")]
        raise FoldhouseError(f"dbt failed: {outcome.exception or '; '.join(failures)}")
    return outcome.result


def _inputs_hash(connection: Connection, tag: str) -> str:
    """Views read their inputs afresh, so only what a table reads counts."""
    inputs = connection.execute(
        """
        select unnest(depends_on) from meta.models where tag = $tag and (not is_view or tag not like '%metrics')
        except select relation from meta.models where tag = $tag
        order by all
        """,
        {"tag": tag},
    ).fetchall()
    # Another tag's fingerprint stands for its rows, which spares reading them.
    built = dict(
        connection.sql(
            "select relation, fingerprint from meta.models join meta.builds using (tag)"
        ).fetchall()
    )
    contents = [
        built.get(name) or connection.execute(f"select sum(hash(t)) from {name} as t").fetchall()
        for (name,) in inputs
    ]
    return _digest(inputs, contents)


def _digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


def _remember(connection: Connection, tag: str, results: Iterable[Any], manifest: Any) -> None:
    """Keep each model's and test's compiled SQL, with its parents in dbt's graph."""

    def parents(node: Any) -> list[str]:
        """An ephemeral model is compiled into its readers, so they read what it reads."""
        found = [manifest.expect(name) for name in node.depends_on_nodes]
        return sorted({name for p in found for name in (parents(p) if p.is_ephemeral else [_relation(p)])})

    for table in ("models", "tests"):
        connection.execute(f"delete from meta.{table} where tag = ?", [tag])
    for node in (result.node for result in results):
        sql = getattr(node, "compiled_code", None)
        if node.resource_type == "test":
            attached = getattr(node, "attached_node", None)
            tested = _relation(manifest.expect(attached)) if attached else parents(node)[0]
            row = [tested, tag, _rule(node), node.config.severity.lower() == "warn", sql, parents(node)]
            connection.execute("insert into meta.tests values (?, ?, ?, ?, ?, ?, null, null, null)", row)
        elif node.resource_type in ("model", "seed"):
            row = [_relation(node), tag, node.config.materialized == "view", sql, parents(node)]
            connection.execute("insert into meta.models values (?, ?, ?, ?, ?)", row)


def _relation(node: Any) -> str:
    return f"{node.schema}.{node.identifier}"


def _rule(test: Any) -> str:
    """Its description, or else its name in words: `close not null`, `one row per ticker, date`."""
    if test.description or not (generic := getattr(test, "test_metadata", None)):
        return str(test.description or test.name.replace("_", " "))
    keys = ", ".join(generic.kwargs.get("keys", []))
    return f"{test.column_name or ''} {generic.name.replace('_', ' ')} {keys}".strip()
