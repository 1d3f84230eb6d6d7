"""The life of a run of any study: its record, its gate and its reports."""

import logging
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import wraps
from pathlib import Path
from typing import Any, Self

from foldhouse import interrupts
from foldhouse.errors import FoldhouseError, GateError, InputError
from foldhouse.expectations.check import Check, save_checks
from foldhouse.expectations.findings import findings
from foldhouse.expectations.suite import Suite
from foldhouse.flows.run.reporting import report_run
from foldhouse.flows.run.tracking import step
from foldhouse.reports.gate import cause_of_stop
from foldhouse.settings.loading import load_settings
from foldhouse.settings.section import StudySettings
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.db import journal
from foldhouse.warehouse.results.runs import Note, RunRecord, Status, replace_rows, run_row, save_run
from foldhouse.warehouse.store import Draft, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)

NAMED_FAILURES = 8


@dataclass(frozen=True)
class ModelRow:
    """A row of results.models. Models with equal `configuration` are the same try."""

    model: str
    is_baseline: bool
    configuration: str


@dataclass(frozen=True)
class Without:
    """For --try: a run's rows without the tried features, and then the run on those rows."""

    fingerprint: str
    trial_inputs: str
    run_id: str | None = None


@dataclass
class Run:
    """What is known of a run so far. A step works on a copy and returns it, so a failed try leaves nothing behind."""

    workspace: Workspace
    record: RunRecord
    checks: list[Check] = field(default_factory=list)
    # For the suites: the values of `ticker` and `horizon` that are studied, and the `columns` of the features.
    scope: Mapping[str, Any] = field(default_factory=dict)
    is_kept: bool = False  # even if it ends on bad input
    trial_inputs: str = ""  # what makes a model another trial, besides its settings
    as_built: Run | None = None  # as it stood when its rows were frozen
    twin_of: str | None = None
    without: Without | None = None

    @classmethod
    def new(cls, workspace: Workspace, kind: str, settings: StudySettings) -> Self:
        return cls(workspace, RunRecord(kind, settings))

    def copy(self) -> Self:
        return replace(self, record=replace(self.record, notes=[*self.record.notes]), checks=[*self.checks])

    def twin(self, settings: StudySettings) -> Run:
        """A new run on this one's rows, with the notes and checks that came with them."""
        assert self.as_built
        new = RunRecord(self.record.study, settings)
        record = replace(
            self.as_built.record, settings=settings, run_id=new.run_id, started_at=new.started_at
        )
        return replace(self.as_built, record=record, twin_of=self.run_id)

    @property
    def rows(self) -> FrozenRows:
        return FrozenRows(self.workspace.frozen_rows(str(self.record.data_fingerprint)))

    @property
    def run_id(self) -> str:
        return self.record.run_id

    @property
    def quality_report(self) -> Path:
        return self.workspace.reports / self.run_id / "quality.html"

    @property
    def scratch(self) -> Path:
        return journal.scratch_of(self.workspace, self.run_id)

    def note(self, kind: str, message: str, ticker: str | None = None) -> None:
        self.record.notes.append(Note(ticker, kind, message))

    def gate(self, checks: Sequence[Check], declared: Callable[[Check], bool] = lambda check: False) -> None:
        """Stop the run if a check fails. One that the protocol `declared` marks it leaky instead."""
        marked = [
            replace(c, on_failure="declared") if c.on_failure == "stop" and declared(c) else c for c in checks
        ]
        self.checks += marked
        failed = [check for check in marked if not check.passed]
        self.record.leaky |= any(check.on_failure == "declared" for check in failed)
        stopping = [check for check in failed if check.on_failure == "stop"]
        if found := findings(stopping):
            if more := found[NAMED_FAILURES:]:
                found = [*found[:NAMED_FAILURES], f"{len(more)} more failed, and are in the quality report."]
            for finding in found:
                self.note("failure", finding)
            cause = cause_of_stop([(check.name, check.subject, check.rows_examined) for check in stopping])
            lines = [f"the gate stopped this run, and no result was stored. It found {cause}."]
            lines += [f"  {text}" for text in found]
            raise Stopped("\n".join([*lines, f"Quality report: {self.quality_report}"]), self)

    def check(self, draft: Draft, suites: Iterable[Suite]) -> list[Check]:
        return [
            found for suite in suites for found in suite.check(draft.connection, self.run_id, **self.scope)
        ]

    def save_models(self, draft: Draft, models: Sequence[ModelRow]) -> None:
        replace_rows(draft.connection, "results.models", self.run_id, [asdict(model) for model in models])

    def save(self, draft: Draft, status: Status) -> None:
        """Write the record, notes and checks. Save as `finished` in the same draft as the results."""
        save_run(draft.connection, self.record, status)
        save_checks(draft.connection, self.run_id, self.checks)
        self.is_kept = True


class Stopped(GateError):
    """It carries the run, whose failed checks are still to be stored."""

    def __init__(self, message: str, run: Run) -> None:
        super().__init__(message)
        self.run = run


def carry_out(run: Run, steps: Sequence[Callable[..., Run]], *arguments: Any) -> Run:
    """However a run ends, the warehouse says so and it has its reports. Bad input alone leaves no trace."""
    workspace, run_id, reports = run.workspace, run.run_id, load_settings(run.workspace).reports
    with journal.under_way(workspace, {"run_id": run_id} | run_row(run.record, "running")):
        try:
            for each in steps:
                run = step(_on_a_copy(each))(run, *arguments)
        except BaseException as error:
            if isinstance(error, InputError) and not run.is_kept:
                journal.close(workspace, run_id)
            elif _save_ending(error.run if isinstance(error, Stopped) else run, error):
                report_run(workspace, run_id, reports)
            raise
        journal.close(workspace, run_id)
    if run.twin_of:  # whose page can now lead to this one
        report_run(workspace, run.twin_of, reports, attach=False)
    report_run(workspace, run_id, reports)
    return run


def _on_a_copy(function: Callable[..., Run]) -> Callable[..., Run]:
    return wraps(function)(lambda run, *arguments: function(run.copy(), *arguments))


def _save_ending(run: Run, error: BaseException) -> bool:
    """If that fails too, as on a full disk, the journal still tells the next writer that the run was cut short."""
    status = _status_after(error)
    if status == "failed":
        run.note(
            "failure", str(error) if isinstance(error, FoldhouseError) else f"{type(error).__name__}: {error}"
        )
    try:
        with writing(run.workspace) as draft:
            run.save(draft, status)
    except Exception:
        return False
    journal.close(run.workspace, run.run_id)
    return True


def _status_after(error: BaseException) -> Status:
    if isinstance(error, GateError):
        return "stopped"
    return "failed" if isinstance(error, Exception) and not interrupts.PRESSED.is_set() else "interrupted"
