"""A user's features/NAME.sql files, run where nothing but `staging` exists and joined to features.daily."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import pyarrow as pa
from jinja2.sandbox import SandboxedEnvironment

from foldhouse.errors import InputError
from foldhouse.models_dbt import PROJECT
from foldhouse.warehouse.build.sandbox import READABLE, Sandbox
from foldhouse.warehouse.db.batches import bounded_memory
from foldhouse.warehouse.store import Connection, quote_name, quote_text, spill_folder
from foldhouse.workspace import Workspace

KEYS = ("ticker", "feature_date")
DAILY = "schema_name = 'features' and table_name = 'daily'"
DESCRIPTION = "Your own feature, from "
OUTCOMES = ("targets", "results", "metrics", "quality")
# Names that a run's rows use for something else.
RESERVED = ("as_of", "close", "close_t", "y")


@dataclass(frozen=True)
class UserFeatures:
    file: str  # as features/NAME.sql
    sql: str

    def reads(self, schema: str) -> list[str]:
        names = re.findall(rf'\b{schema}"?\s*\.\s*"?(\w+)', self.sql, flags=re.IGNORECASE)
        return sorted({f"{schema}.{name.lower()}" for name in names})

    @property
    def relations(self) -> list[str]:
        return [name for name in self.reads("staging") if name in READABLE]


class ForbiddenReadError(InputError):
    """A feature file reads outcomes, judgements, or rows that no cut could test: a leak rather than a slip."""

    def __init__(self, file: str, relation: str) -> None:
        super().__init__(
            f"{file} reads {relation}, which may hold the future. A feature may read only {', '.join(READABLE)}."
        )
        self.file = file


def read_user_features(workspace: Workspace) -> list[UserFeatures]:
    paths = sorted(path for path in workspace.features.glob("[!.]*") if path.suffix.lower() == ".sql")
    if not paths:
        return []
    environment = _environment()
    return [_render(environment, path) for path in paths]


def add_user_features(connection: Connection, files: Sequence[UserFeatures]) -> dict[str, str]:
    """Put each file's columns on features.daily, in place of earlier ones. Returns each column's file."""
    described = dict(
        connection.sql(f"select column_name, comment from duckdb_columns() where {DAILY}").fetchall()
    )
    built_in = {name: text for name, text in described.items() if not (text or "").startswith(DESCRIPTION)}
    origins: dict[str, str] = {}
    joins = ""
    for number, file in enumerate(files):
        rows = _run(connection, file)
        names = rows.column_names[len(KEYS) :]
        _refuse_taken(file, names, [*built_in, *origins, *RESERVED])
        origins |= dict.fromkeys(names, file.file)
        connection.register(f"file_{number}", rows)
        joins += f" left join file_{number} using (ticker, feature_date)"
    if files or built_in != described:
        kept = f"(select {', '.join(map(quote_name, built_in))} from features.daily)"
        _replace_table(
            connection, built_in | {name: DESCRIPTION + file for name, file in origins.items()}, kept + joins
        )
    return origins


def _replace_table(connection: Connection, descriptions: Mapping[str, str | None], rows: str) -> None:
    [(heading,)] = connection.sql(f"select comment from duckdb_tables() where {DAILY}").fetchall()
    columns = ", ".join(map(quote_name, descriptions))
    statements = [f"create or replace table features.daily as select {columns} from {rows}"]
    # The gate's copies have no descriptions to keep.
    if heading:
        statements.append(f"comment on table features.daily is {quote_text(heading)}")
        statements += [
            f"comment on column features.daily.{quote_name(name)} is {quote_text(text or '')}"
            for name, text in descriptions.items()
        ]
    with bounded_memory(connection):
        connection.execute(";".join(statements))


def _environment() -> SandboxedEnvironment:
    """Plain Jinja rather than dbt's, whose run_query could bake a whole-sample figure into the SQL."""
    environment = SandboxedEnvironment(undefined=jinja2.StrictUndefined, extensions=["jinja2.ext.do"])
    macros = "\n".join(path.read_text(encoding="utf-8") for path in sorted(PROJECT.glob("macros/**/*.sql")))
    shared: dict[str, Any] = environment.globals
    shared["ref"] = lambda name: (
        name.replace("_", ".", 1) if re.match("targets_|features_", name) else f"staging.{name}"
    )
    shared["source"] = lambda schema, name: f"{schema}.{name}"
    # The project's own ref and source wrap dbt's, and are left out.
    module = environment.from_string(re.sub(r"macro (ref|source)\(", r"macro dbt_\1(", macros)).module
    shared.update({name: macro for name, macro in vars(module).items() if not name.startswith("_")})
    return environment


def _render(environment: SandboxedEnvironment, path: Path) -> UserFeatures:
    file = f"features/{path.name}"
    try:
        sql = environment.from_string(path.read_text(encoding="utf-8-sig")).render()
        statements = duckdb.extract_statements(sql)
    except UnicodeDecodeError:
        raise InputError(f"{file} is not UTF-8 text. Save it as UTF-8.") from None
    except jinja2.TemplateSyntaxError as error:
        raise InputError(f"{file}, line {error.lineno}: {error.message}") from None
    except (jinja2.TemplateError, TypeError, ValueError, duckdb.Error) as error:
        raise InputError(f"{file}: {one_line(error)}") from None
    if [statement.type for statement in statements] != [duckdb.StatementType.SELECT]:
        raise InputError(
            f"{file} must hold one select statement: select ticker, feature_date, ... from staging..."
        )
    return UserFeatures(file, sql)


def _run(source: Connection, file: UserFeatures) -> pa.Table:
    existing = {
        name for (name,) in source.sql("select schema || '.' || name from (show all tables)").fetchall()
    }
    with Sandbox(spill_folder(source)) as sandbox:
        for relation in existing.intersection(file.relations):
            sandbox.hold(
                {relation: source.sql(f"from {relation} where {READABLE[relation]}").to_arrow_reader()}
            )
        try:
            result = sandbox.connection.sql(file.sql)
            _refuse_taken(file, result.columns, [])
            return _checked(file, sandbox.connection.from_arrow(result.to_arrow_table()))
        except duckdb.Error as error:
            if isinstance(error, duckdb.CatalogException):
                hidden = [name for name in file.reads("staging") if name in existing - READABLE.keys()]
                for relation in (*(name for schema in OUTCOMES for name in file.reads(schema)), *hidden):
                    raise ForbiddenReadError(file.file, relation) from None
            outside = isinstance(error, duckdb.PermissionException) or "Table with name" in str(error)
            hint = (
                " A feature may read only staging, such as staging.daily_bars, and no files."
                if outside
                else ""
            )
            raise InputError(f"{file.file}: {one_line(error)}{hint}") from None


def _checked(file: UserFeatures, result: duckdb.DuckDBPyRelation) -> pa.Table:
    types = {name.lower(): str(kind) for name, kind in zip(result.columns, result.types, strict=True)}
    names = [name for name in result.columns if name.lower() not in KEYS]
    if not names or not set(KEYS) <= set(types):
        raise InputError(
            f"{file.file} gives {', '.join(result.columns)}. It needs ticker, feature_date "
            "(write `date as feature_date`) and at least one feature."
        )
    for name in names:
        if not re.match(
            r"U?(TINY|SMALL|BIG|HUGE)?INT(EGER)?$|DOUBLE$|FLOAT$|DECIMAL|BOOLEAN$", types[name.lower()]
        ):
            raise InputError(
                f"{file.file}: column {name} is {types[name.lower()]}, and a feature is a number."
            )
    table = as_features(result).to_arrow_table()
    counts = table.group_by(KEYS).aggregate([([], "count_all")])
    if len(counts) < len(table):
        [worst] = counts.sort_by([("count_all", "descending")]).slice(0, 1).to_pylist()
        raise InputError(
            f"{file.file} gives {worst['count_all']} rows for {worst['ticker']} on {worst['feature_date']}. "
            "It must give one row for each ticker and day."
        )
    return table


def as_features(result: duckdb.DuckDBPyRelation) -> duckdb.DuckDBPyRelation:
    """The keys, then each other column as a finite double or NULL."""
    names = (quote_name(name) for name in result.columns if name.lower() not in KEYS)
    values = (f"if(isfinite({name}::double), {name}::double, null) as {name}" for name in names)
    return result.project(
        f"ticker::varchar as ticker, feature_date::date as feature_date, {', '.join(values)}"
    )


def _refuse_taken(file: UserFeatures, names: Iterable[str], taken: Iterable[str]) -> None:
    seen = {name.lower() for name in taken}
    for name in names:
        if name.lower() in seen:
            raise InputError(f"{file.file}: the name {name} is taken. Give the column another with `as`.")
        seen.add(name.lower())


def one_line(error: Exception) -> str:
    return " ".join(str(error).split("\n\n")[0].split())
