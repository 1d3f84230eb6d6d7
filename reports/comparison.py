"""What differed between two runs: in settings, in data and in results."""

from collections.abc import Sequence
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.reports.exhibits import Renderer, Section, Shown, Table
from foldhouse.reports.pages import write_page
from foldhouse.reports.reader import reading
from foldhouse.reports.studies.outline import outline_of
from foldhouse.reports.verdict import verdict_of
from foldhouse.workspace import Workspace


def write_comparison(workspace: Workspace, first: str, second: str) -> tuple[Path, Sequence[Shown]]:
    """The page, and its tables."""
    if first == second:
        raise InputError(f"Both names are run {first}. Name two runs.")
    with reading(workspace, first) as one, reading(workspace, second) as other:
        runs = [one.run, other.run]
        for run in runs:
            if not run.has_results:
                raise InputError(f"Run {run.run_id} is a {run.status} {run.study} run, which has no results.")
        tables, other_tables = (outline_of(run.shown_as).comparison for run in runs)
        if tables != other_tables:
            raise InputError(f"A {runs[0].study} run and a {runs[1].study} run have no score in common.")
        folder = workspace.reports / "comparisons"
        renderer = Renderer(one, {"run": first, "other": second}, folder, caption="")
        [section] = renderer.show([Section("What differed", [Table("runs/changed_settings"), *tables])])
        sides = zip(("First", "Second"), runs, [verdict_of(one), verdict_of(other)], strict=True)
    page = write_page(
        folder / f"{first}_{second}.html", "comparison.html", sides=list(sides), section=section
    )
    return page, section.exhibits
