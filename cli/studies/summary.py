"""The one screen that a run prints as it ends, with the answer first. Every figure comes from a view.

summaries/<report>/ holds the queries, which are printed in the order of their names. A first comment is a heading,
and a query with the one column `line` gives sentences.
"""

import re
from collections.abc import Sequence
from pathlib import Path

from foldhouse.cli.console import print_lines, print_rows
from foldhouse.reports.notes import NoteGroup, grouped
from foldhouse.reports.reader import Reader, reading
from foldhouse.reports.studies.outline import outline_of
from foldhouse.reports.tables import without_empty_columns
from foldhouse.reports.verdict import caveats_of, verdict_of
from foldhouse.warehouse.results.notes import notes_of
from foldhouse.warehouse.results.runs import StoredRun, stored_run
from foldhouse.warehouse.store import connect
from foldhouse.wording import counted
from foldhouse.workspace import Workspace

SUMMARIES = Path(__file__).with_name("summaries")
MOST_ROWS, MOST_DOUBTS, MOST_NOTES = 6, 3, 5


def print_run(workspace: Workspace, run_id: str) -> None:
    with reading(workspace, run_id) as reader:
        run, verdict = reader.run, verdict_of(reader)
        print_lines(["", verdict.question, f"{verdict.headline}.", *verdict.findings, *caveats_of(run)])
        if verdict.twin and run.leaky:
            with reading(workspace, verdict.twin) as honest:
                print_lines([f"Without the leak (run {verdict.twin}): {verdict_of(honest).headline}."])
        print_lines(["", f"{_name(run)}. {verdict.tested}"])
        for file in sorted((SUMMARIES / outline_of(run.shown_as).report).glob("*.sql")):
            _print_query(reader, file.read_text(encoding="utf-8"))
    print_lines(
        [
            "",
            *(f"{edge.question}: {edge.answer}. {edge.size}" for edge in verdict.edges),
            *(f"Doubt: {doubt}" for doubt in verdict.doubts[:MOST_DOUBTS]),
            *([f"Next: {verdict.next_step}"] if verdict.next_step else []),
        ]
    )
    _print_ending(workspace, run_id, verdict.notes)


def print_caveats(workspace: Workspace, run_id: str) -> None:
    """The run's heading, and what a reader must know before its first figure."""
    with connect(workspace) as connection:
        run = stored_run(connection, run_id)
    print_lines(["", _name(run), *caveats_of(run)])


def print_notes(workspace: Workspace, run_id: str) -> None:
    with connect(workspace) as connection:
        notes = notes_of(connection, run_id)
    print()
    _print_ending(workspace, run_id, grouped(notes))


def _name(run: StoredRun) -> str:
    return f"Run {run.run_id}: {run.study}, {run.preset} preset"


def _print_ending(workspace: Workspace, run_id: str, groups: Sequence[NoteGroup]) -> None:
    """Too many notes to print are counted under their headings, each with its first."""
    is_short = sum(len(group.notes) for group in groups) <= MOST_NOTES
    for group in groups:
        if is_short or len(group.notes) == 1:
            print_lines([f"Note: {note}" for note in group.notes])
        else:
            print_lines([f"Note: {group.heading} ({group.size}), such as: {group.notes[0]}"])
    print(f"Quality report: {workspace.reports / run_id / 'quality.html'}")
    if (report := workspace.reports / run_id / "index.html").exists():
        print(f"Report: {report}")


def _print_query(reader: Reader, sql: str) -> None:
    views = re.findall(r"metrics\.\w+", sql)
    connection = reader.warehouse if "metrics.leak_worth" in views or not views else reader.holding(*views)
    result = connection.execute(sql, {"run_id": reader.run_id})
    columns, rows = [column[0] for column in result.description], result.fetchall()
    if columns == ["line"]:
        print_lines([line for (line,) in rows])
    elif rows:
        if sql.startswith("-- "):
            print(sql.splitlines()[0].removeprefix("-- "))
        print_rows(*without_empty_columns(columns, rows[:MOST_ROWS]))
        if len(rows) > MOST_ROWS:
            print(f"... and {counted(len(rows) - MOST_ROWS, 'more row')} in {views[0]}")
