"""What changed between two runs, and whether it mattered."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from foldhouse.errors import InputError
from foldhouse.reports.exhibits import Renderer, Section, Shown, Table
from foldhouse.reports.pages import write_page
from foldhouse.reports.reader import reading
from foldhouse.reports.run_list import COMPARISONS
from foldhouse.reports.studies.outline import outline_of
from foldhouse.reports.verdict import verdict_of
from foldhouse.warehouse.results.runs import StoredRun
from foldhouse.wording import some_of
from foldhouse.workspace import Workspace

Cells = Sequence[Sequence[str]]
MEMBERS = ("features", "models", "tickers")


@dataclass(frozen=True)
class Comparison:
    page: Path
    headline: str
    changed: str
    test: Shown | None


def write_comparison(workspace: Workspace, first: str, second: str) -> Comparison:
    if first == second:
        raise InputError(f"Both names are run {first}. Name two runs.")
    with reading(workspace, first) as one, reading(workspace, second) as other:
        runs = [one.run, other.run]
        for run in runs:
            if not run.has_results:
                raise InputError(f"Run {run.run_id} is a {run.status} {run.study} run, which has no results.")
        outline, other_outline = (outline_of(run.shown_as) for run in runs)
        if outline.comparison != other_outline.comparison:
            raise InputError(f"A {runs[0].study} run and a {runs[1].study} run have no score in common.")
        has_test = bool(outline.comparison) and one.has_view(f"metrics.{outline.views}run_changes")
        tables = [
            Table("runs/changed_settings", keeps_empty_columns=True),
            *[Table("runs/changes", views=outline.views)] * has_test,
        ]
        folder = workspace.reports / COMPARISONS
        renderer = Renderer(one, {"run": first, "other": second}, folder, caption="")
        sections = renderer.show([Section("Side by side", [*tables, *outline.comparison])])
        sides = list(zip(("First", "Second"), runs, [verdict_of(one), verdict_of(other)], strict=True))
    shown = {exhibit.name: exhibit for section in sections for exhibit in section.exhibits}
    cells = {name: exhibit.rows.cells for name, exhibit in shown.items() if exhibit.rows}
    comparison = Comparison(
        folder / f"{first}_{second}.html",
        _headline(runs, cells.get("changes", [])),
        _changed(runs, cells.get("changed_settings", [])),
        shown.get("changes"),
    )
    drawn = [name for name in (first, second) if (workspace.reports / name / "index.html").exists()]
    write_page(
        comparison.page, "comparison.html", comparison=comparison, sides=sides, sections=sections, drawn=drawn
    )
    comparison.page.with_suffix(".txt").write_text(comparison.headline + "\n", encoding="utf-8")
    return comparison


def _headline(runs: Sequence[StoredRun], tests: Cells) -> str:
    """`tests` are the rows of sql/runs/changes.sql."""
    found: dict[str, dict[str, None]] = {}
    for model, measure, change, *_ in tests:
        found.setdefault(change, {})[f"{model}'s {measure}"] = None
    clear = [f"{way} in {some_of(list(found[way]), 2)}" for way in ("better", "worse") if way in found]
    if any(run.leaky for run in runs):
        headline = "No verdict: a run that saw the future cannot be compared"
    elif clear:
        headline = f"The second run is {', and '.join(clear)}"
    elif "no clear change" in found:
        headline = "The change made no clear difference"
    elif list(found) == ["identical"]:
        headline = "The models that both runs have scored the same"
    else:
        headline = "No test: the runs share too few forecasts of the same model"
    return headline + ", on simulated data" * any(run.simulated for run in runs)


def _changed(runs: Sequence[StoredRun], settings: Cells) -> str:
    """`settings` are the rows of sql/runs/changed_settings.sql."""
    changes = []
    for name, first, second in settings:
        if name in MEMBERS:
            changes += [
                f"{name} {way}: {names}" for way, names in (("added", second), ("dropped", first)) if names
            ]
        else:
            changes.append(f"{name} from {first or 'none'} to {second or 'none'}")
    if changes:
        more = f"; and {len(changes) - 6} more" if len(changes) > 6 else ""
        return f"What changed: {'; '.join(changes[:6])}{more}."
    if runs[0].data_fingerprint != runs[1].data_fingerprint:
        return "The settings are the same, but the rows are not: data was loaded, or a feature was edited."
    return "The settings and the rows are the same."
