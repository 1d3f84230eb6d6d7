"""What a flow run shows in Prefect's UI: the top of the report with a link to it, and the checks."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

from foldhouse.reports.quality import check_totals
from foldhouse.reports.reader import Reader
from foldhouse.reports.verdict import verdict_of
from foldhouse.wording import counted
from foldhouse.workspace import Workspace

OUTCOMES = {
    "failed": "stopped the run",
    "declared": "found the leak that this protocol has on purpose",
    "faults": "found faults in the data that do not stop a run",
    "passed": "passed",
}


def attach_artifacts(workspace: Workspace, reader: Reader) -> None:
    from prefect.artifacts import create_markdown_artifact, create_table_artifact
    from prefect.context import FlowRunContext

    if FlowRunContext.get() is None:
        return
    verdict, checks = verdict_of(reader), check_totals(reader.warehouse, reader.run_id)
    parts = {
        "Tested": [verdict.tested],
        "Edge": [f"{edge.question}: {edge.answer}. {edge.size}" for edge in verdict.edges],
        "Doubt": verdict.doubts[:5],
        "Next": [verdict.next_step],
        "Checks": [_overall(checks)],
    }
    paragraphs = [
        f"# {_as_text(verdict.headline)}",
        _link(workspace, reader.run_id),
        *map(_as_text, [verdict.question, *verdict.findings, *verdict.caveats]),
        *(f"**{label}:** {_as_text(line)}" for label, lines in parts.items() for line in lines if line),
    ]
    create_markdown_artifact("\n\n".join(paragraphs), "foldhouse-verdict", _as_text(verdict.headline))
    if checks:
        create_table_artifact(checks, "foldhouse-quality", _overall(checks))


def _overall(checks: Sequence[Mapping[str, Any]]) -> str:
    counts = Counter(check["outcome"] for check in checks)
    parts = [f"{counts[outcome]} {words}" for outcome, words in OUTCOMES.items() if counts[outcome]]
    return f"Of {counted(len(checks), 'check')}, {'; '.join(parts)}." if checks else ""


def _link(workspace: Workspace, run_id: str) -> str:
    from foldhouse.flows.serve.report_links import link_to

    page = workspace.reports / run_id / "index.html"
    page = page if page.exists() else page.with_name("quality.html")
    address = link_to(workspace, page)
    return f"[Open the report]({address})" if address else f"The report is the file {_as_text(str(page))}"


def _as_text(line: str) -> str:
    """Prefect renders Markdown, and a ticker or a model may be called anything."""
    return re.sub(r"([\\`*_\[\]<>&#|~!+-])", r"\\\1", " ".join(line.split()))
