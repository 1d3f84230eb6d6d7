"""A stored run, whose views are DataFrames."""

import io
import json
from contextlib import redirect_stdout
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa

from foldhouse.cli.studies.summary import print_run
from foldhouse.errors import InputError
from foldhouse.reports.pages import rendered
from foldhouse.reports.reader import reading
from foldhouse.reports.studies.outline import outline_of
from foldhouse.reports.verdict import verdict_of
from foldhouse.warehouse.build.renewal import renew_views
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.results.evaluation.export import run_tables
from foldhouse.warehouse.results.runs import StoredRun, stored_run
from foldhouse.warehouse.store import connect
from foldhouse.wording import suggestion
from foldhouse.workspace import Workspace

SQL = Queries.beside(__file__)


class UnknownView(InputError, AttributeError):
    """As an AttributeError, it lets `hasattr` work."""


@dataclass(frozen=True, repr=False)
class Run:
    """`run.verdicts` is its rows of that view. `print(run)` gives what the command line prints."""

    workspace: Workspace
    id: str

    @property
    def record(self) -> StoredRun:
        """Its study and status, and whether it is leaky, simulated or biased towards survivors."""
        with connect(self.workspace) as connection:
            return stored_run(connection, self.id)

    @property
    def settings(self) -> dict[str, Any]:
        return dict(json.loads(self.record.settings))

    @property
    def report(self) -> Path:
        return self.workspace.reports / self.id / "index.html"

    @property
    def views(self) -> dict[str, str]:
        """The relation behind each name. A study's own views go without their prefix."""
        with connect(self.workspace) as connection:
            prefix = outline_of(stored_run(connection, self.id).shown_as).views
            return dict(SQL.run(connection, "views_of_runs", prefix=prefix).fetchall())

    def view(self, name: str) -> pd.DataFrame:
        """By a name of `views`, or in full, as in `results.forecasts`."""
        renew_views(self.workspace)
        views = self.views
        if not (relation := views.get(name)):
            raise UnknownView(
                f"Unknown view {name}. {suggestion(name, (view for view in views if '.' not in view))}"
            )
        with reading(self.workspace, self.id) as reader:
            if relation.startswith("metrics."):
                [(_, parts)] = run_tables(reader.warehouse, reader.holding, self.id, [relation])
                rows = pa.concat_tables(parts)
            else:
                rows = reader.warehouse.sql(
                    f"from {relation} where run_id = ?", params=[self.id]
                ).to_arrow_table()
        return rows.drop_columns("run_id").to_pandas(date_as_object=False)

    def __getattr__(self, name: str) -> pd.DataFrame:
        if name.startswith("_"):
            raise AttributeError(name)
        return self.view(name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *filter(str.isidentifier, self.views)]

    def __repr__(self) -> str:
        return f"Run({self.id!r})"

    def __str__(self) -> str:
        renew_views(self.workspace)
        with redirect_stdout(io.StringIO()) as printed:
            print_run(self.workspace, self.id)
        return printed.getvalue().strip()

    def _repr_mimebundle_(self, **_: object) -> dict[str, str]:
        """How IPython shows it."""
        text = str(self)
        with reading(self.workspace, self.id) as reader:
            html = rendered("cell.html", verdict=verdict_of(reader), run_id=self.id, report=self.report)
        return {"text/plain": text, "text/html": html}
