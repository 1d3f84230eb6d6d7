"""Tables and figures: each is one SQL file, and a way to show its rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

import pandas as pd
from markupsafe import Markup

from foldhouse.reports.charts.canvas import Chart, draw
from foldhouse.reports.reader import Query, Reader, Scope
from foldhouse.reports.tables import Rows, without_empty_columns
from foldhouse.reports.units import FINE, FINE_PERCENT, P_VALUE, ROUGH
from foldhouse.threads import second_thread


@dataclass(frozen=True)
class Table:
    """`percent` and `rough` name the columns that are not written with four decimals."""

    query: str
    percent: str = ""
    rough: str = ""
    keeps_empty_columns: bool = False
    views: str = ""  # as for Query.load


@dataclass(frozen=True)
class Figure:
    query: str
    chart: Chart


@dataclass(frozen=True)
class Section:
    heading: str
    exhibits: Sequence[Table | Figure]


@dataclass(frozen=True)
class Shown:
    """An exhibit as a template takes it: `svg` for a figure, else `rows`."""

    name: str
    query: Query
    svg: Markup | None = None
    rows: Rows | None = None
    points: pd.DataFrame | None = None  # of a figure that is still to be drawn


@dataclass(frozen=True)
class ShownSection:
    heading: str
    exhibits: Sequence[Shown]


@dataclass(frozen=True)
class Renderer:
    """Queries and draws exhibits. `caption` goes on each saved figure, which may be read without its page."""

    reader: Reader
    scope: Scope
    figures: Path
    caption: str
    suffix: str = ""

    def show(self, sections: Sequence[Section], note: str = "") -> list[ShownSection]:
        """An exhibit whose query has no rows is left out, and so is a section with none left."""
        exhibits = [exhibit for section in sections for exhibit in section.exhibits]
        with second_thread() as thread:  # it asks the later queries while the earlier figures are drawn
            shown = map(self._drawn, exhibits, thread.map(self._asked, exhibits), strict=True)
            filled = [
                ShownSection(section.heading + note, list(filter(None, islice(shown, len(section.exhibits)))))
                for section in sections
            ]
        return [section for section in filled if section.exhibits]

    def _asked(self, exhibit: Table | Figure) -> Shown | None:
        query = Query.load(exhibit.query, self.scope, exhibit.views if isinstance(exhibit, Table) else "")
        name = exhibit.query.rpartition("/")[2] + self.suffix
        if isinstance(exhibit, Table):
            return self._table(exhibit, name, query)
        points = self.reader.answer(query).df()
        return None if points.empty else Shown(name, query, points=points)

    def _drawn(self, exhibit: Table | Figure, asked: Shown | None) -> Shown | None:
        if not asked or isinstance(exhibit, Table):
            return asked
        svg = draw(exhibit.chart, asked.points, [asked.query.title, self.caption], self.figures / asked.name)
        return Shown(asked.name, asked.query, Markup(svg))

    def _table(self, table: Table, name: str, query: Query) -> Shown | None:
        answer = self.reader.answer(query)
        names, rows = answer.columns, answer.fetchall()
        if not table.keeps_empty_columns:
            names, rows = without_empty_columns(names, rows)
        if not rows or not names:
            return None
        named = dict.fromkeys(table.percent.split(), FINE_PERCENT) | dict.fromkeys(table.rough.split(), ROUGH)
        units = [named.get(column, P_VALUE if column.endswith(("_p", "_holm")) else FINE) for column in names]
        return Shown(name, query, rows=Rows.of(names, rows, units, self.reader.descriptions(query)))
