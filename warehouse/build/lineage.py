"""dbt's own documentation site, as one page: the lineage, and every relation's and column's description."""

import json
import shutil
import tempfile
from importlib.resources import files
from typing import Any

from foldhouse.warehouse.build.compiling import invoke
from foldhouse.warehouse.db.migrations import migrate
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection, open_database
from foldhouse.workspace import Workspace

SQL = Queries.beside(__file__)


def lineage_page(workspace: Workspace) -> str:
    """dbt works on a copy that is thrown away, so this neither waits for a run nor changes the workspace."""
    with tempfile.TemporaryDirectory(prefix="foldhouse-docs-") as folder:
        scratch = Workspace.at(folder)
        if workspace.database.exists():
            shutil.copy(workspace.database, scratch.database)
        with open_database(scratch.database) as connection:
            migrate(connection)
            parsed = invoke(scratch, scratch.database, ["parse"])
            # A model that writes its columns from a seed cannot be compiled before its study is built.
            catalog = invoke(scratch, scratch.database, ["docs", "generate", "--no-compile"], parsed).to_dict(
                omit_none=False
            )
            manifest = parsed.writable_manifest().to_dict(omit_none=False)
            _describe_sources(connection, manifest)
            compiled = dict(connection.sql("select relation, compiled_sql from meta.models").fetchall())
    for node in manifest["nodes"].values():
        node["compiled_code"] = compiled.get(f"{node['schema']}.{node['alias']}")
    page = files("dbt.task.docs").joinpath("index.html").read_text(encoding="utf-8")
    for name, content in (("MANIFEST", manifest), ("CATALOG", catalog)):
        # As `dbt docs generate --static` does, but a column's name cannot end the script.
        page = page.replace(f'"{name}.JSON INLINE DATA"', json.dumps(content).replace("<", "\\u003c"))
    return page


def _describe_sources(connection: Connection, manifest: dict[str, Any]) -> None:
    """The grain and columns of `raw` and `results` are described in the database, where dbt does not look."""
    for source in manifest["sources"].values():
        relation = {"schema_name": source["schema"], "table_name": source["identifier"]}
        rows = SQL.run(connection, "described_columns", **relation).fetchall()
        source["description"] = f"{rows[0][0]} {source['description']}"
        for _, name, description in rows:
            source["columns"][name] = {"name": name, "description": description, "meta": {}, "tags": []}
