"""What commands share: the chosen workspace, and printing. Results go to stdout, progress to stderr."""

import csv
import json
import math
import shutil
import sys
from collections.abc import Sequence
from enum import StrEnum
from itertools import accumulate
from typing import Any

import typer

from foldhouse.workspace import Workspace


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"


def workspace_of(context: typer.Context) -> Workspace:
    return Workspace.at(context.find_root().params["workspace"])


def print_rows(columns: Sequence[str], rows: Sequence[Sequence[Any]], style: Format = Format.table) -> None:
    if style is Format.csv:
        csv.writer(sys.stdout, lineterminator="\n").writerows([columns, *rows])
    elif style is Format.json:
        records = [dict(zip(columns, map(_json_value, row), strict=True)) for row in rows]
        print(json.dumps(records, default=str, indent=1, ensure_ascii=False))
    else:
        _print_table(columns, rows)


def print_lines(lines: Sequence[str]) -> None:
    for line in lines:
        print(_cell(line))


def megabytes(size: int) -> str:
    return f"{size / 1e6:>11,.1f} MB"


def _json_value(value: Any) -> Any:
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _print_table(columns: Sequence[str], rows: Sequence[Sequence[Any]]) -> None:
    cells = [[_cell(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(columns, *cells, strict=True)]
    shown = _columns_that_fit(widths)
    numeric = [any(isinstance(row[i], int | float) for row in rows) for i in range(len(columns))]
    for line in [columns, ["-" * width for width in widths], *cells]:
        padded = zip(line[:shown], widths, numeric, strict=False)
        print(
            "  ".join(
                text.rjust(width) if right else text.ljust(width) for text, width, right in padded
            ).rstrip()
        )
    if hidden := columns[shown:]:
        print_lines([f"Too wide to show: {', '.join(hidden)}. Select them, or pass --format csv."])


def _columns_that_fit(widths: Sequence[int]) -> int:
    """Wrapped rows cannot be read. A pipe or a file gets every column."""
    room = shutil.get_terminal_size().columns + 2 if sys.stdout.isatty() else math.inf
    return max(1, sum(end <= room for end in accumulate(width + 2 for width in widths)))


def _cell(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.4f}" if value == 0 or 1e-4 <= abs(value) < 1e15 else f"{value:.2e}"
    # Control characters in stored text must not drive the terminal.
    return "" if value is None else "".join(c if c.isprintable() else " " for c in str(value))
