"""foldhouse run revenue"""

from typing import TYPE_CHECKING, Annotated

import typer

from foldhouse.cli import study_options as option
from foldhouse.cli.console import print_rows, workspace_of
from foldhouse.workspace import Workspace

if TYPE_CHECKING:
    from foldhouse.settings.revenue import RevenueSettings

CANDIDATES = 15
SUMMARY = """
    select model, n, auc, auc_lower, auc_upper, accuracy, top10_precision, top10_n, top10_unlabelled, verdict
    from metrics.revenue_summary where run_id = ? order by auc desc
"""
NEWEST = """
    select rank, cik, left(name, 36) as name, sic, score, reasons
    from metrics.revenue_candidates where run_id = ? and cohort = ? order by rank limit ?
"""


def run_revenue(
    context: typer.Context,
    models: Annotated[
        str | None, typer.Option(metavar="A,B", help="ensemble, xgboost. The two baselines always run.")
    ] = None,
    start: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Use no cohort decided earlier.")
    ] = None,
    end: Annotated[
        str | None, typer.Option(metavar="YYYY-MM-DD", help="Use no cohort decided later.")
    ] = None,
    seed: option.Seed = None,
    preset: option.Preset = None,
    assignments: option.Assignments = None,
    jobs: option.Jobs = None,
    device: Annotated[str | None, typer.Option(hidden=True)] = None,
) -> None:
    """Which firms will outgrow their industry next year?"""
    from foldhouse.flows.studies import run_study
    from foldhouse.warehouse.revenue_build import require_filings
    from foldhouse.warehouse.store import connect

    workspace = workspace_of(context)
    settings = option.given_settings(context, "revenue").revenue
    with connect(workspace) as connection:
        require_filings(connection)
    print_revenue_run(workspace, run_study(workspace, settings))


def build(workspace: Workspace, settings: "RevenueSettings") -> None:
    from foldhouse.cli.summary import print_notes
    from foldhouse.flows.revenue import build_only

    run_id = build_only(workspace, settings)
    print("Built features.revenue, targets.revenue and quality.sec_audit, and the gate let them pass.")
    print_notes(workspace, run_id)


def print_revenue_run(workspace: Workspace, run_id: str) -> None:
    from foldhouse.cli.summary import print_notes
    from foldhouse.warehouse.store import connect

    with connect(workspace) as connection:
        [(preset, leaky, simulated, cohort, decided, firms)] = connection.execute(
            "select preset, leaky, simulated, cohort, decision_date, n_test from results.runs "
            "join results.revenue_folds using (run_id) where run_id = ? order by cohort desc limit 1",
            [run_id],
        ).fetchall()
        summary = connection.sql(SUMMARY, params=[run_id])
        newest = connection.sql(NEWEST, params=[run_id, cohort, CANDIDATES])
        print(f"\nRun {run_id}, revenue study, {preset} preset{', on SIMULATED filers' if simulated else ''}")
        if preset == "quick":
            print("The quick preset uses two seeds and small models. It is a first look, not a result.")
        if leaky:
            print("LEAKY: this protocol reproduces a known look-ahead, so it gets no verdict.")
        if scores := summary.fetchall():
            print_rows(summary.columns, scores)
        else:
            print("No ranked cohort has outcomes yet, so nothing shows whether this ranking has skill.")
        print_notes(workspace, run_id)
        print(
            f"\nThe top of {firms:,} firms in cohort {cohort}, as of {decided}. The score is a rank, not a chance."
        )
        print_rows(newest.columns, newest.fetchall())
