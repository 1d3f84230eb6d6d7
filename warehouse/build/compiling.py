"""dbt builds each tag once for an installation, on an empty warehouse. What it made is kept in the user's cache."""

import hashlib
import json
import logging
import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import duckdb

from foldhouse import models_dbt
from foldhouse.errors import FoldhouseError
from foldhouse.threads import finish_imports
from foldhouse.warehouse.db.copies import log_of
from foldhouse.warehouse.db.migrations import FORMATS, migrate
from foldhouse.warehouse.results import kept
from foldhouse.warehouse.store import CONFIG, Connection, open_database, quote_name, quote_text
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

BUILD = ["build", "--indirect-selection", "buildable", "--resource-types", "model", "seed", "test"]
KEPT_UNUSED = 30 * 24 * 3600  # seconds
NO_DOTENV = "PYTHON_DOTENV_DISABLED"
RELATIONS = """
    select schema_name || '.' || table_name, 'table', comment from duckdb_tables()
    where database_name = current_database()
    union all
    select schema_name || '.' || view_name, 'view', comment from duckdb_views()
    where database_name = current_database()
"""
COLUMNS = """
    select schema_name || '.' || table_name, list((column_name, data_type, comment) order by column_index)
    from duckdb_columns() where database_name = current_database() group by all
"""

_manifests: dict[tuple[Path, str], Any] = {}


@dataclass(frozen=True)
class Compiled:
    """One tag. `models` and `tests` are its rows of meta.models and meta.tests."""

    script: str  # makes and describes the views, the seeds and the tables, which are left empty
    models: list[dict[str, Any]]
    tests: list[dict[str, Any]]

    def install(self, connection: Connection, tag: str) -> None:
        kinds = {name: kind for name, kind, _ in connection.sql(RELATIONS).fetchall()}
        names = [model["relation"] for model in self.models]
        connection.execute(
            "begin;"
            + "".join(
                f"drop {kinds[name]} {name};"
                for name in (*names, *map(kept.table_of, names))
                if name in kinds
            )
            + f"{self.script}; commit"
        )
        listed = ", ".join(map(quote_text, ["", *names]))
        for table, rows in (("meta.models", self.models), ("meta.tests", self.tests)):
            # An earlier version may have built a relation under another tag.
            moved = f"or relation in ({listed})" if rows is self.models else ""
            connection.execute(f"delete from {table} where tag = {quote_text(tag)} {moved}")
            if rows:
                connection.execute(_insert(table, list(rows[0]), (row.values() for row in rows)))


class Compiler:
    def __init__(self, workspace: Workspace, variables: Mapping[str, Mapping[str, Any]]) -> None:
        """`variables` holds those of each tag that has any."""
        self.workspace, self.project = workspace, models_dbt.project_hash()
        self._variables = {tag: json.dumps(own, sort_keys=True) for tag, own in variables.items()}

    def recipe(self, tag: str) -> str:
        """A hash of all but the dbt project that decides what the tag compiles to."""
        return digest(tag, self._variables.get(tag, "{}"), _installation())

    def compiled(self, tag: str) -> Compiled:
        file = self._home.cache / f"{tag}-{digest(self.project, self.recipe(tag))}.json"
        if found := _read(file):
            return found
        with self._lock:
            if found := _read(file):
                return found
            made = self._compile(tag)
            # A model that was edited meanwhile must not be kept under the hash from before.
            if models_dbt.project_hash() == self.project:
                partial = file.with_suffix(f".{os.getpid()}")
                partial.write_text(json.dumps(asdict(made)), encoding="utf-8")
                partial.replace(file)
            _forget_unused(self._home.cache)
        return made

    @cached_property
    def _home(self) -> Workspace:
        """The user's cache, or the workspace's where that cannot be written."""
        with suppress(OSError, RuntimeError):
            home = Workspace(
                Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache").absolute() / "foldhouse"
            )
            home.cache.mkdir(parents=True, exist_ok=True)
            if os.access(home.cache, os.W_OK):
                return home
        home = Workspace(self.workspace.cache / "compiled")
        home.cache.mkdir(parents=True, exist_ok=True)
        return home

    @cached_property
    def _scratch(self) -> Workspace:
        """dbt keeps its last parse here, so each copy of the project has a folder and a lock of its own."""
        return Workspace(self._home.cache / f"project-{digest(models_dbt.PROJECT)}")

    @cached_property
    def _lock(self) -> Any:
        from filelock import FileLock

        self._scratch.root.mkdir(exist_ok=True)
        self._scratch.root.touch()
        return FileLock(self._scratch.root / "lock")

    def _compile(self, tag: str) -> Compiled:
        log.info("Compiling with dbt, once for this installation: %s", tag)
        # Always at one path, or dbt would parse every file again.
        scratch = self._scratch
        manifest = _parsed(scratch, self.project)
        upstream = {other: self.compiled(other) for other in _upstream_tags(manifest, tag)}
        # dbt would take what it compiled earlier, under other variables, for an ephemeral model.
        for node in manifest.nodes.values():
            if getattr(node, "compiled", False):
                node.compiled, node.extra_ctes_injected, node.extra_ctes = False, False, []
        for left in (scratch.database, log_of(scratch.database)):
            left.unlink(missing_ok=True)
        with open_database(scratch.database) as connection:
            migrate(connection)
            for other, compiled in upstream.items():
                compiled.install(connection, other)
            options = ["--select", f"tag:{tag}", "--vars", self._variables.get(tag, "{}")]
            results = invoke(scratch, scratch.database, [*BUILD, *options], manifest)
            return _as_built(connection, tag, [result.node for result in results], manifest)


@contextmanager
def _without_dotenv() -> Iterator[None]:
    """dbt would put the nearest `.env` into the environment, and so change settings in the middle of a command."""
    was_set = NO_DOTENV in os.environ
    os.environ.setdefault(NO_DOTENV, "1")
    try:
        yield
    finally:
        if not was_set:
            del os.environ[NO_DOTENV]


@_without_dotenv()
def invoke(workspace: Workspace, database: Path, command: list[str], manifest: Any = None) -> Any:
    """Run one dbt command in this process and return its result. Its files go to the workspace's cache."""
    finish_imports()
    from dbt.adapters.duckdb.connections import DuckDBConnectionManager
    from dbt.cli.main import dbtRunner

    folder = workspace.cache / "dbt"
    folder.mkdir(parents=True, exist_ok=True)
    # dbt reads a profile as a template, and a folder may be called anything.
    os.environ["DBT_DRAFT_PATH"] = str(database)
    path = "{{ env_var('DBT_DRAFT_PATH') }}"
    output = {"type": "duckdb", "path": path, "config_options": CONFIG, "threads": 1}
    profile = {"foldhouse": {"target": "draft", "outputs": {"draft": output}}}
    (folder / "profiles.yml").write_text(json.dumps(profile), encoding="utf-8")
    paths = {
        "project-dir": models_dbt.PROJECT,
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


def _parsed(scratch: Workspace, project: str) -> Any:
    """Once a process, and without the variables: with them, each change of a setting would parse everything."""
    if (key := (models_dbt.PROJECT, project)) not in _manifests:
        # dbt's last parse is trusted only for the very same files.
        if not (mark := scratch.cache / project).exists():
            shutil.rmtree(scratch.cache, ignore_errors=True)
            mark.mkdir(parents=True)
        _manifests[key] = invoke(scratch, scratch.database, ["parse"])
    return _manifests[key]


def digest(*parts: object) -> str:
    return hashlib.sha256(repr(parts).encode()).hexdigest()[:32]


@cache
def _installation() -> str:
    files = [Path(__file__), Path(kept.__file__), *sorted(FORMATS.glob("*/*.sql"))]
    versions = [version("dbt-core"), version("dbt-duckdb"), duckdb.__version__]
    return digest(versions, [file.read_bytes() for file in files])


def _read(file: Path) -> Compiled | None:
    try:
        found = Compiled(**json.loads(file.read_bytes()))
        os.utime(file)
    except OSError, ValueError:
        return None
    return found


def _forget_unused(folder: Path) -> None:
    for path in folder.iterdir():
        with suppress(OSError):
            if time.time() - path.stat().st_mtime > KEPT_UNUSED:
                shutil.rmtree(path) if path.is_dir() else path.unlink()


def _upstream_tags(manifest: Any, tag: str) -> Iterator[str]:
    """The other tags that it reads, each after those that it reads in turn."""
    own = [node for node in manifest.nodes.values() if node.resource_type == "model" and tag in node.tags]
    parents = (manifest.nodes.get(name) for node in own for name in node.depends_on_nodes)
    for other in sorted({t for p in parents if p and tag not in p.tags for t in p.tags}):
        yield from _upstream_tags(manifest, other)
        yield other


def _as_built(connection: Connection, tag: str, nodes: Iterable[Any], manifest: Any) -> Compiled:
    """Each model's and test's compiled SQL, with its parents in dbt's graph. dbt lists parents first."""

    def parents(node: Any) -> list[str]:
        """An ephemeral model is compiled into its readers, so they read what it reads."""
        found = [manifest.expect(name) for name in node.depends_on_nodes]
        return sorted({name for p in found for name in (parents(p) if p.is_ephemeral else [_relation(p)])})

    models, tests, to_keep = [], [], []
    for node in nodes:
        sql = getattr(node, "compiled_code", None)
        row = {"tag": tag, "compiled_sql": sql, "depends_on": parents(node)}
        if node.resource_type == "test":
            attached = getattr(node, "attached_node", None)
            tested = _relation(manifest.expect(attached)) if attached else parents(node)[0]
            only_warns = node.config.severity.lower() == "warn"
            tests.append(row | {"relation": tested, "rule": _rule(node), "only_warns": only_warns})
        elif node.resource_type in ("model", "seed"):
            models.append(row | {"relation": _relation(node), "is_view": node.config.materialized == "view"})
            to_keep += [_relation(node)] if node.config.meta.get("kept") else []
    return Compiled(";\n".join(_script(connection, models, to_keep)), models, tests)


def _script(connection: Connection, models: list[dict[str, Any]], to_keep: list[str]) -> Iterator[str]:
    headings = {name: text for name, _, text in connection.sql(RELATIONS).fetchall()}
    columns_of = dict(connection.sql(COLUMNS).fetchall())

    def made(name: str, like: str, view: str | None) -> Iterator[str]:
        columns = [(quote_name(column), of_type, text) for column, of_type, text in columns_of[like]]
        if view and name in to_keep:
            yield from kept.definition(name, view)
        elif view:
            yield f"create view {name} as ({view}\n)"
        else:
            yield f"create table {name} ({', '.join(f'{column} {of_type}' for column, of_type, _ in columns)})"
        if heading := headings[like]:
            yield f"comment on {'view' if view else 'table'} {name} is {quote_text(heading)}"
        yield from (f"comment on column {name}.{c} is {quote_text(text)}" for c, _, text in columns if text)

    for schema in sorted({model["relation"].split(".")[0] for model in models}):
        yield f"create schema if not exists {schema}"
    for model in models:
        relation, sql = model["relation"], model["compiled_sql"]
        if relation in to_keep:
            yield from made(kept.table_of(relation), relation, None)
        yield from made(relation, relation, sql if model["is_view"] else None)
        if sql is None:
            seed = connection.sql(f"from {relation}")
            yield _insert(relation, seed.columns, seed.fetchall())


def _insert(table: str, columns: list[str], rows: Iterable[Iterable[object]]) -> str:
    """With no parameters, for the first of which DuckDB would import pandas."""

    def literal(value: object) -> str:
        if isinstance(value, list):
            return f"[{', '.join(map(literal, value))}]"
        return "null" if value is None else quote_text(value)

    values = ", ".join(f"({', '.join(map(literal, row))})" for row in rows)
    return f"insert into {table} ({', '.join(map(quote_name, columns))}) values {values}"


def _relation(node: Any) -> str:
    return f"{node.schema}.{node.identifier}"


def _rule(test: Any) -> str:
    """Its description, or else its name in words: `close not null`, `one row per ticker, date`."""
    if test.description or not (generic := getattr(test, "test_metadata", None)):
        return str(test.description or test.name.replace("_", " "))
    keys = ", ".join(generic.kwargs.get("keys", []))
    return f"{test.column_name or ''} {generic.name.replace('_', ' ')} {keys}".strip()
