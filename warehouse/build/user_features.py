"""A user's features: SQL and Python files, which see nothing but `staging`, and the columns of their tables."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import duckdb
import jinja2
import numpy as np
import pyarrow as pa
from jinja2.sandbox import SandboxedEnvironment

from foldhouse.errors import InputError
from foldhouse.models_dbt import PROJECT
from foldhouse.user_code import forget_modules
from foldhouse.warehouse.build.python_features import FeatureFunction
from foldhouse.warehouse.build.sandbox import READABLE, Sandbox, readable_rows
from foldhouse.warehouse.db.arrow import registered
from foldhouse.warehouse.db.batches import bounded_memory
from foldhouse.warehouse.store import Connection, quote_name, quote_text, spill_folder
from foldhouse.warehouse.user_tables import PREFIX, user_tables
from foldhouse.wording import suggestion
from foldhouse.workspace import Workspace

KEYS = ("ticker", "feature_date")
DAILY = "schema_name = 'features' and table_name = 'daily'"
DESCRIPTION = "Your own feature, from "
TABLE = "table "
OUTCOMES = ("targets", "results", "metrics", "quality")
# Names that a run's rows use for something else.
RESERVED = ("as_of", "close", "close_t", "y")


@dataclass(frozen=True)
class UserFeatures:
    file: str  # as features/NAME.sql, features/NAME.py or table NAME
    text: str  # its SQL, or the source of its function
    function: FeatureFunction | None = None

    @property
    def name(self) -> str:
        """What `--features` calls all its columns."""
        return Path(self.file.removeprefix(TABLE)).stem

    @property
    def is_table(self) -> bool:
        return self.file.startswith(TABLE)

    def reads(self, schema: str) -> list[str]:
        names = re.findall(rf'\b{schema}"?\s*\.\s*"?(\w+)', self.text, flags=re.IGNORECASE)
        return sorted({f"{schema}.{name.lower()}" for name in names})

    @property
    def relations(self) -> list[str]:
        if self.function:
            return list(self.function.relations.values())
        return [name for name in self.reads("staging") if name in READABLE or name.startswith(PREFIX)]


class ForbiddenReadError(InputError):
    """A feature file reads outcomes, judgements, or rows that no cut could test: a leak rather than a slip."""

    def __init__(self, file: str, relation: str) -> None:
        super().__init__(
            f"{file} reads {relation}, which may hold the future. A feature may read only {', '.join(READABLE)}."
        )
        self.file = file


def read_user_features(workspace: Workspace, connection: Connection) -> list[UserFeatures]:
    """Python files are imported here. One whose name starts with an underscore only holds helpers."""
    tables = user_tables(connection)
    readable = [*READABLE, *(table.relation for table in tables)]
    forget_modules(workspace.features)
    files = []
    for path in sorted(workspace.features.glob("[!.]*")):
        if path.suffix.lower() == ".sql":
            files.append(file := _render(path))
            for relation in set(file.relations).difference(readable):
                raise InputError(
                    f"{file.file} reads {relation}, and no such table is loaded. {suggestion(relation, readable)}"
                )
        elif path.suffix.lower() == ".py" and not path.name.startswith("_"):
            function = FeatureFunction.read(path, readable)
            files.append(UserFeatures(f"features/{path.name}", function.text, function))
    return files + [
        UserFeatures(TABLE + table.name, table.features) for table in tables if table.number_columns
    ]


def user_columns(
    source: Connection, files: Sequence[UserFeatures], keys: str, taken: Collection[str] = ()
) -> tuple[pa.Table, dict[str, str]]:
    """Every file's columns for each ticker and feature_date of the query `keys`, and each column's file."""
    with _joined(source, files, keys, taken) as (rows, origins):
        return source.sql(f"from {rows}").to_arrow_table(), origins


def user_sets(files: Sequence[UserFeatures], origins: Mapping[str, str]) -> dict[str, list[str]]:
    """The columns of each file and table, by its name."""
    sets: dict[str, list[str]] = {}
    for file in files:
        sets.setdefault(file.name, []).extend(name for name, origin in origins.items() if origin == file.file)
    return sets


def add_user_features(connection: Connection, files: Sequence[UserFeatures]) -> dict[str, str]:
    """Put each file's columns on features.daily, in place of earlier ones. Returns each column's file."""
    described = dict(
        connection.sql(f"select column_name, comment from duckdb_columns() where {DAILY}").fetchall()
    )
    built_in = {name: text for name, text in described.items() if not (text or "").startswith(DESCRIPTION)}
    kept = f"select {', '.join(map(quote_name, built_in))} from features.daily"
    with _joined(connection, files, kept, built_in) as (rows, origins):
        if files or built_in != described:
            _replace_table(
                connection, built_in | {name: DESCRIPTION + file for name, file in origins.items()}, rows
            )
    return origins


@contextmanager
def _joined(
    source: Connection, files: Sequence[UserFeatures], keys: str, taken: Collection[str]
) -> Iterator[tuple[str, dict[str, str]]]:
    """A from clause that adds every file's columns to the query `keys`, and each column's file."""
    origins: dict[str, str] = {}
    joined = f"({keys})"
    with ExitStack() as held:
        for number, file in enumerate(files):
            rows = _call(source, file.function) if file.function else _run(source, file)
            names = rows.column_names[len(KEYS) :]
            _refuse_taken(file, names, [*taken, *origins, *KEYS, *RESERVED])
            origins |= dict.fromkeys(names, file.file)
            held.enter_context(registered(source, f"file_{number}", rows))
            joined += f" left join file_{number} using (ticker, feature_date)"
        yield joined, origins


def _call(source: Connection, function: FeatureFunction) -> pa.Table:
    return function(
        {
            name: readable_rows(source, name, in_order=True).to_arrow_table()
            for name in function.relations.values()
        }
    )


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


@cache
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


def _render(path: Path) -> UserFeatures:
    file = f"features/{path.name}"
    try:
        sql = path.read_text(encoding="utf-8-sig").removesuffix("\n")
        if "{" in sql:  # only then are the macros worth compiling
            sql = _environment().from_string(sql).render()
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
            sandbox.hold({relation: readable_rows(source, relation).to_arrow_reader()})
        try:
            result = sandbox.connection.sql(file.text)
            _refuse_taken(file, result.columns, [])
            return _checked(file, sandbox.connection.from_arrow(result.to_arrow_table()))
        except duckdb.Error as error:
            if isinstance(error, duckdb.CatalogException):
                hidden = [
                    name for name in file.reads("staging") if name in existing.difference(file.relations)
                ]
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
    # Sorting the keys' hashes is ten times as quick as counting the keys.
    hashes = np.sort(as_features(result).select("hash(ticker, feature_date)").to_arrow_table()[0].to_numpy())
    may_repeat = (hashes[1:] == hashes[:-1]).any()
    if may_repeat and len(counts := table.group_by(KEYS).aggregate([([], "count_all")])) < len(table):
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
            raise InputError(f"{file.file}: the name {name} is taken. Give the column another.")
        seen.add(name.lower())


def one_line(error: Exception) -> str:
    return " ".join(str(error).split("\n\n")[0].split())
