"""Suites in Great Expectations' JSON form, run on the rows of a table: the built-in ones, and the user's."""

import json
import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd
from duckdb import DuckDBPyRelation

from foldhouse.errors import InputError
from foldhouse.expectations.check import OPTIONAL, Check, with_failures
from foldhouse.expectations.engine import one_line, parse_expectation, unexpected_rows, validate
from foldhouse.warehouse.store import Connection, open_database, quote_name, quote_text
from foldhouse.workspace import CLUTTER, Workspace

SUITES = Path(__file__).with_name("suites")
DATES = ("feature_date", "date", "decision_date", "test_start")
SHOWN = {"ticker", "cik", "model", "horizon", "fold_id", "cohort", "starts_at", *DATES}


@dataclass(frozen=True)
class Suite:
    table: str
    rows: str  # a query
    expectations: list[Any]
    parameters: Mapping[str, Any]
    file: str | None = None  # if it is the user's

    @classmethod
    def read(cls, path: Path, file: str | None = None) -> Self:
        """A built-in suite that needs a join has its query beside it."""
        try:
            saved = json.loads(path.read_bytes())
            expectations = [parse_expectation(each) for each in saved["expectations"]]
            table = str((saved.get("meta") or {}).get("table", saved.get("name")))
            parameters = dict(saved.get("suite_parameters") or {})
        except Exception as error:  # Great Expectations raises many kinds
            cause = f"it lacks {error}" if isinstance(error, KeyError) else one_line(error)
            raise InputError(f"{file or path} is not a valid suite: {cause}") from None
        if not expectations:
            raise InputError(f"{file} has no expectations. Add one, or delete the file.")
        query = path.with_suffix(".sql")
        rows = query.read_text(encoding="utf-8") if query.exists() and not file else f"from {table}"
        return cls(table, rows, expectations, parameters, file)

    @property
    def is_of_results(self) -> bool:
        return self.table.startswith("results.")

    def check(self, connection: Connection, run_id: str = "", **parameters: Any) -> Iterator[Check]:
        """Of results, it sees this run's. Of other rows, a built-in suite sees the `ticker`s and `horizon`s given."""
        rows = connection.sql(self.rows)
        if "run_id" in rows.columns:
            rows = rows.filter(f"run_id = {quote_text(run_id)}")
        elif not self.file:
            for key in parameters.keys() & rows.columns:
                rows = rows.filter(f"{key} in ({', '.join(map(quote_text, parameters[key]))})")
        for expectation in self.expectations:
            check = self._unjudged(expectation)
            for found in _judge(check, expectation, rows, {**parameters, **self.parameters}):
                if found.rows_examined or found.name not in OPTIONAL:
                    yield found

    def _unjudged(self, expectation: Any) -> Check:
        given = expectation.configuration.to_json_dict()["kwargs"]
        call = f"{expectation.expectation_type}({', '.join(f'{k}={v!r}' for k, v in given.items())})"
        subject = f"{self.table} ({expectation.description or call})"
        if not self.file:
            return Check(expectation.meta["check"], expectation.meta.get("subject", subject), 0)
        on_failure: Any = "stop" if expectation.severity == "critical" else "report"
        return Check("user_suite", f"{subject} in {self.file}", 0, on_failure=on_failure, file=self.file)


def check_with(name: str, connection: Connection) -> list[Check]:
    """Run a built-in suite that names no table, as it needs rows that are gone once the study is built."""
    return list(Suite.read(SUITES / f"{name}.json").check(connection))


def suites_of(workspace: Workspace, tables: Collection[str]) -> list[Suite]:
    """Every suite that is about one of these tables."""
    files = {
        p: json.loads(p.read_bytes()).get("meta", {}).get("table") for p in sorted(SUITES.rglob("*.json"))
    }
    known = sorted({*tables, *filter(None, files.values())})
    suites = [Suite.read(path) for path, table in files.items() if table in tables]
    for path in sorted(workspace.expectations.rglob("*.json")):
        if not path.name.startswith(CLUTTER):
            suites.append(suite := Suite.read(path, path.relative_to(workspace.root).as_posix()))
            if suite.table not in known:
                raise InputError(
                    f"{suite.file} is about {suite.table!r}, which no run checks. Give it "
                    f'"meta": {{"table": NAME}}, with one of {", ".join(known)}.'
                )
    return [suite for suite in suites if suite.table in tables]


def _judge(check: Check, expectation: Any, rows: DuckDBPyRelation, given: dict[str, Any]) -> list[Check]:
    """The expectation gets every row at once, so a mean or a key is of the whole table, but only its own columns."""
    kwargs, where = expectation.configuration.kwargs, check.file or check.subject
    named = [*(kwargs.get(key) for key in ("column", "column_A", "column_B")), *kwargs.get("column_list", ())]
    if missing := [name for name in named if name and name not in rows.columns]:
        raise InputError(
            f"{where}: there is no column {missing[0]!r}. Its table has {', '.join(rows.columns)}."
        )
    used = {*named, *re.findall(r"\w+", str(kwargs.get("row_condition")))}
    frame = _frame(rows, used)
    if not (count := len(frame)):  # Great Expectations would pass it
        return [check]
    if expectation.expectation_type.startswith("expect_table_column"):
        frame = rows.limit(0).df()
    result = validate(expectation, frame, where, given)
    check = replace(check, rows_examined=result.result.get("element_count", count))
    if result.success:
        return [check]
    if check.name == "whitelist":
        strangers = result.result["details"]["mismatched"].values()
        return [Check("whitelist", name, 1, 1) for names in strangers for name in names]
    if "unexpected_count" not in result.result:
        observed = {"observed": result.result.get("observed_value")}
        return [replace(check, rows_failed=count, samples=(observed,))]
    # Only a failure is worth reading the keys for.
    shown = ", ".join(quote_name(name) for name in rows.columns if name in used | SHOWN)
    evidence = rows.select(shown).to_arrow_table()
    with open_database() as scratch:
        failed = unexpected_rows(expectation, _frame(scratch.from_arrow(evidence), used), where, given)
    return [with_failures(check, evidence.take(failed), next((c for c in DATES if c in rows.columns), None))]


def _frame(rows: DuckDBPyRelation, used: Collection[str]) -> pd.DataFrame:
    """pandas takes NaN for a missing value, which is in every range. As infinity it is ordered as in SQL."""
    columns = [
        f"if(isnan({quote_name(name)}), 'inf', {quote_name(name)})::double as {quote_name(name)}"
        if str(kind) in ("FLOAT", "DOUBLE")
        else quote_name(name)
        for name, kind in zip(rows.columns, rows.types, strict=True)
        if name in used
    ]
    return rows.select(", ".join(columns) or "0").df()
