"""Rows as every page shows them: headings in words, numbers in their units, and the row's name marked."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from foldhouse.reports.units import Unit

MOST_ROWS = 2500
HEADINGS = tomllib.loads(Path(__file__).with_name("headings.toml").read_text(encoding="utf-8"))
# The second column stays in view with the first if it is one of these, since the row's name needs both.
SECOND_NAMES = {
    "model",
    "strategy",
    "name",
    "date",
    "feature_date",
    "subject",
    "mode",
    "question",
    "metric",
    "measure",
    "portfolio",
}


@dataclass(frozen=True)
class Column:
    name: str
    description: str
    is_number: bool
    is_pinned: bool

    @property
    def heading(self) -> str:
        return HEADINGS.get(self.name, self.name.replace("_", " "))


@dataclass(frozen=True)
class Rows:
    columns: Sequence[Column]
    cells: Sequence[Sequence[str]]
    left_off: int

    @classmethod
    def of(
        cls,
        names: Sequence[str],
        rows: Sequence[Sequence[object]],
        units: Sequence[Unit | None],
        descriptions: Mapping[str, str],
    ) -> Rows:
        columns = [
            Column(
                name,
                descriptions.get(name, ""),
                is_number=any(type(row[i]) in (int, float) for row in rows),
                is_pinned=i == 0 or (i == 1 and name in SECOND_NAMES),
            )
            for i, name in enumerate(names)
        ]
        cells = [list(map(shown, row, units, strict=True)) for row in rows[:MOST_ROWS]]
        return cls(columns, cells, len(rows) - len(cells))

    @classmethod
    def of_records(cls, records: Sequence[Mapping[str, Any]]) -> Rows:
        names = list(records[0])
        return cls.of(names, [[row.get(name) for name in names] for row in records], [None] * len(names), {})


def without_empty_columns(
    names: Sequence[str], rows: Sequence[Sequence[Any]]
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """A column with no value, such as alpha where no factors are loaded, is only a puzzle."""
    filled = [i for i in range(len(names)) if any(row[i] not in (None, "") for row in rows)]
    return [names[i] for i in filled], [tuple(row[i] for i in filled) for row in rows]


def shown(value: object, unit: Unit | None = None) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int):
        return f"{value:,}"
    if isinstance(value, float):
        return unit.cell(value) if unit else f"{value:,.0f}" if abs(value) >= 1e6 else f"{value:.6g}"
    return "" if value is None else str(value)
