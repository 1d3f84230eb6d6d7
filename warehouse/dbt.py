"""Run dbt on a draft, unless nothing that it would read has changed."""

import hashlib
import json
import logging
import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from foldhouse import models_dbt
from foldhouse.errors import FoldhouseError
from foldhouse.warehouse.store import CONFIG, Connection, Draft

log = logging.getLogger(__name__)

PROJECT = Path(models_dbt.__file__).parent


def build(
    draft: Draft, tags: Iterable[str], variables: Mapping[str, Any] | None = None, salt: str = ""
) -> bool:
    """Bring the models under `tags` up to date, and say whether any was built. A new `salt` forces it."""
    connection = draft.connection
    recipe = _project_hash() + json.dumps(variables or {}, sort_keys=True, default=str) + salt
    built = dict(connection.execute("select tag, fingerprint from meta.builds").fetchall())
    stale = [tag for tag in tags if built.get(tag) != _fingerprint(connection, tag, recipe)]
    if not stale:
        return False
    log.info("Building with dbt: %s", ", ".join(stale))
    selection = ["--select", *(f"tag:{tag}" for tag in stale)]
    results = invoke(draft, ["build", *selection, "--resource-types", "model", "seed"], variables)
    _remember_models(connection, stale, results)
    for tag in stale:
        connection.execute("delete from meta.builds where tag = ?", [tag])
        connection.execute(
            "insert into meta.builds values (?, ?, now())", [tag, _fingerprint(connection, tag, recipe)]
        )
    return True


def invoke(draft: Draft, command: list[str], variables: Mapping[str, Any] | None = None) -> list[Any]:
    """Run one dbt command in this process and return its results. Its files go to the workspace's cache."""
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    folder = draft.workspace.cache / "dbt"
    folder.mkdir(parents=True, exist_ok=True)
    # The path changes with every draft; as a secret it stays out of what dbt's parse cache is keyed on.
    os.environ["DBT_ENV_SECRET_DRAFT"] = str(draft.path)
    output = {"type": "duckdb", "path": "{{ env_var('DBT_ENV_SECRET_DRAFT') }}", "config_options": CONFIG}
    profile = {"foldhouse": {"target": "draft", "outputs": {"draft": output | {"threads": 1}}}}
    (folder / "profiles.yml").write_text(json.dumps(profile), encoding="utf-8")
    options = {
        "--project-dir": PROJECT,
        "--profiles-dir": folder,
        "--target-path": folder / "target",
        "--log-path": folder,
        "--log-level": "none",
        "--log-level-file": "info",
        "--vars": json.dumps(variables or {}, default=str),
    }
    arguments = [str(part) for option in options.items() for part in option]
    # Writing the manifest takes time, and it is all that `parse` is for.
    arguments.append("--write-json" if command[0] == "parse" else "--no-write-json")
    try:
        outcome = dbtRunner().invoke([*command, *arguments])
    finally:
        DuckDBConnectionManager.close_all_connections()
    results = list(getattr(outcome.result, "results", []))
    if not outcome.success:
        failures = [f"{r.node.name}: {r.message}" for r in results if r.status in ("error", "fail")]
        raise FoldhouseError(f"dbt failed: {outcome.exception or '; '.join(failures)}")
    return results


def _project_hash() -> str:
    digest = hashlib.sha256()
    folders = (PROJECT / name for name in ("macros", "models", "seeds"))
    for path in [PROJECT / "dbt_project.yml", *sorted(p for f in folders for p in f.rglob("*.*"))]:
        digest.update(path.name.encode() + path.read_bytes())
    return digest.hexdigest()


def _fingerprint(connection: Connection, tag: str, recipe: str) -> str:
    """Views read their inputs afresh, so only what a table reads counts."""
    inputs = connection.execute(
        """
        select unnest(depends_on) from meta.models where tag = $tag and (not is_view or tag not like '%metrics')
        except select relation from meta.models where tag = $tag
        order by all
        """,
        {"tag": tag},
    ).fetchall()
    contents = [connection.execute(f"select sum(hash(t)) from {name} as t").fetchall() for (name,) in inputs]
    return hashlib.sha256(f"{recipe}{inputs}{contents}".encode()).hexdigest()


def _remember_models(connection: Connection, tags: list[str], results: list[Any]) -> None:
    nodes = [result.node for result in results if result.node.resource_type in ("model", "seed")]
    connection.execute("delete from meta.models where tag in ?", [tags])
    known = [name for (name,) in connection.execute("select relation from meta.models").fetchall()]
    # A model's file is named <anything>, and its relation schema.alias; dbt lists parents by file.
    relations = {node.unique_id: f"{node.schema}.{node.alias}" for node in nodes}
    for node in nodes:
        sql = getattr(node, "compiled_code", None)
        sources = [".".join(source) for source in node.sources] if sql else []
        parents = [name for name in {*known, *relations.values()} if _quoted(name) in (sql or "")]
        connection.execute(
            "insert into meta.models values (?, ?, ?, ?, ?)",
            [
                relations[node.unique_id],
                next(tag for tag in tags if tag in node.tags),
                node.config.materialized == "view",
                sql,
                sorted({*sources, *parents}),
            ],
        )


def _quoted(relation: str) -> str:
    return '"' + relation.replace(".", '"."') + '"'
