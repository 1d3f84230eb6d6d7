"""The one flow that runs any study. Each step returns the run as it then stands, so it can be tried again."""

import logging
import shutil
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from foldhouse.expectations.data_tests import check_models
from foldhouse.expectations.engine import importing_meanwhile
from foldhouse.expectations.suite import suites_of
from foldhouse.expectations.training import check_forecasts_ignore_future
from foldhouse.flows.compute.workers import workers
from foldhouse.flows.run.record import ModelRow, Run, carry_out
from foldhouse.flows.run.tracking import flow
from foldhouse.flows.studies.study import Study
from foldhouse.ml.core.cache import FoldCache, digest
from foldhouse.settings.section import FeatureSettings
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.build.frozen import FrozenRows
from foldhouse.warehouse.db.batches import bounded_memory
from foldhouse.warehouse.results.added_value import record_added_value
from foldhouse.warehouse.results.runs import insert_parts, replace_rows
from foldhouse.warehouse.store import Connection, Draft, writing
from foldhouse.workspace import Workspace

log = logging.getLogger(__name__)


@flow("{name}-study")
def study_flow(workspace: Workspace, name: str, study: Study[Any]) -> str:
    """Build, gate, train, store and report. Returns the run's id."""
    if isinstance(study.settings, FeatureSettings) and study.settings.try_features:
        return _with_and_without(Run.new(workspace, name, study.settings), study).run_id
    first = study.honest_twin() or study
    run = carry_out(Run.new(workspace, name, first.settings), STEPS, first)
    if first is not study:
        log.info("Repeating the study with its look-ahead, on the same rows")
        run = carry_out(run.twin(study.settings), STEPS[1:], study)
    return run.run_id


def _with_and_without(run: Run, study: Study[Any]) -> Run:
    """One build and gate serve two runs. That without the tried features is stored first, so the other is newest."""
    plain = type(study)(study.settings.without_tried())

    def build_and_gate_both(run: Run, _: Study[Any]) -> Run:
        run = build_and_gate(run, study)
        assert run.without
        log.info("Running without %s", ", ".join(study.settings.try_features))
        record = replace(run.record, settings=plain.settings, data_fingerprint=run.without.fingerprint)
        return replace(run, record=record, trial_inputs=run.without.trial_inputs, without=None)

    run = carry_out(run, [build_and_gate_both, *STEPS[1:]], plain)
    log.info("Running with it, on the same folds")
    tried = run.twin(study.settings)
    assert tried.without
    tried = replace(tried, twin_of=None, without=replace(tried.without, run_id=run.run_id))
    return carry_out(tried, STEPS[1:], study)


@flow("build")
def build_flow(workspace: Workspace, study: Study[Any]) -> str:
    """dbt and the gate, with no training."""
    return carry_out(Run.new(workspace, "build", study.settings), [build_only], study).run_id


def build_and_gate(run: Run, study: Study[Any]) -> Run:
    study.contenders()
    with writing(run.workspace) as draft:
        rows = build(run, draft, study, for_training=True)
        assert rows is not None
        run.record.data_fingerprint = rows.fingerprint
        run.save(draft, "running")
    run.as_built = run.copy()
    return run


def build_only(run: Run, study: Study[Any]) -> Run:
    with writing(run.workspace) as draft:
        build(run, draft, study, for_training=False)
        run.save(draft, "finished")
    return run


def build(run: Run, draft: Draft, study: Study[Any], for_training: bool) -> FrozenRows | None:
    if any(run.workspace.expectations.rglob("*.json")):  # a mistake in one should not wait for the build
        suites_of(run.workspace, study.tables)
    with importing_meanwhile():
        rows = study.build(run, _tested(run, draft), for_training)
    suites = suites_of(run.workspace, study.tables)
    with bounded_memory(draft.connection):
        # There are no results yet, but a mistaken column should not wait for the training.
        run.check(draft, [suite for suite in suites if suite.is_of_results and suite.file])
        run.gate(run.check(draft, [suite for suite in suites if not suite.is_of_results]), study.declares)
    return rows


def _tested(run: Run, draft: Draft) -> Draft:
    """Whenever the study builds models, their dbt tests join the gate, before anything reads the rows."""

    def test(source: Connection, tags: Sequence[str]) -> None:
        # A study may build a table twice, and a check that passed is listed once.
        listed = {check.subject for check in run.checks}
        checks = check_models(draft.connection, source, tags)
        run.gate([check for check in checks if check.rows_failed or check.subject not in listed])

    return replace(draft, after_build=test)


def probe_training(run: Run, study: Study[Any]) -> Run:
    """A user's model runs here and may hang, so no lock is held."""
    checks = list(study.check_rows(run, run.rows))
    if probe := study.probe(run.rows):
        checks += check_forecasts_ignore_future(probe.forecasts, probe.cuts, probe.dates)
    run.gate(checks, study.declares)
    return run


def train(run: Run, study: Study[Any]) -> Run:
    shutil.rmtree(run.scratch)  # an earlier try may have left parts
    run.scratch.mkdir()
    settings = study.settings
    if settings.cluster and not study.can_use_cluster:
        log.info("This study reads its rows from the workspace, so it does not use the cluster.")
    cluster = settings.cluster if study.can_use_cluster else None
    with workers(FoldCache(run.workspace.fold_cache), settings.jobs, cluster) as fan_out:
        study.train(run.rows, fan_out, run.scratch, run.note)
    return run


def store(run: Run, study: Study[Any]) -> Run:
    log.info("Storing the results")
    protocol = study.settings.model_dump(exclude=study.not_a_trial)
    models = [
        ModelRow(name, is_baseline, digest(identity, protocol, run.trial_inputs))
        for name, is_baseline, identity in study.contenders()
    ]
    with writing(run.workspace) as draft, bounded_memory(draft.connection):
        insert_parts(draft.connection, run.run_id, run.scratch)
        if run.twin_of:
            replace_rows(draft.connection, "results.twins", run.run_id, [{"causal_run_id": run.twin_of}])
        run.save_models(draft, models)
        run.save(draft, "running")
        suites = [suite for suite in suites_of(run.workspace, study.tables) if suite.is_of_results]
        run.gate(run.check(draft, suites), study.declares)
        study.finish(run, draft)
        if run.without and run.without.run_id:
            tried = study.settings.try_features
            record_added_value(draft.connection, study.forecasts.name, run.run_id, run.without.run_id, tried)
            dbt.build(draft, ["added_value_metrics"])
        run.save(draft, "finished")
    return run


STEPS = (build_and_gate, probe_training, train, store)
