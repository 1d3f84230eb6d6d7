"""A fifth study, registered in one line, gets all that the built-in ones have."""

import shutil
from pathlib import Path

import pytest

from benchmarks.cluster import dask_cluster
from foldhouse import models_dbt
from foldhouse.errors import TransientError
from foldhouse.flows import deployments
from foldhouse.flows.run import tracking
from foldhouse.flows.serve.timetable import jobs_of
from foldhouse.settings.schedule import ScheduleSettings
from foldhouse.studies import STUDIES, Entry
from tests.flows.tiny_study import Tiny

TINY = Entry("Does the gap tell?", "tests.flows.tiny_study:TinySettings", "tests.flows.tiny_study:Tiny")
NOTES = "select message from results.notes where kind = 'reused' order by run_id"


@pytest.fixture
def model(tmp_path, monkeypatch):
    """The SQL file of the study's one dbt model."""
    monkeypatch.setitem(STUDIES, "tiny", TINY)
    project = shutil.copytree(
        models_dbt.PROJECT, tmp_path / "project", ignore=shutil.ignore_patterns("target", "logs")
    )
    monkeypatch.setattr(models_dbt, "PROJECT", project)
    folder = shutil.copytree(Path(__file__).with_name("tiny_models"), project / "models" / "tiny")
    return folder / "features_tiny.sql"


def test_it_gets_the_command_dask_a_report_rerun_the_cache_a_deployment_and_the_gate(
    model, market, foldhouse, query, monkeypatch, request
):
    assert "--first-window" in foldhouse("run", "tiny", "--help").out
    with dask_cluster(1) as (address, _), monkeypatch.context() as drawing:
        drawing.setenv("FOLDHOUSE_REPORTS__DRAW", "true")
        first = foldhouse("run", "tiny", "--first-window", 150, "--set", f"cluster.address={address}")
    assert first.status == 0 and "with 1 worker(s)" in first.err, first.err
    assert "No evidence of skill" in first.out and "252 days" in first.out
    [page] = market.reports.glob("*/index.html")
    assert "Does the gap tell?" in page.read_text()
    assert "every prediction is identical" in foldhouse("rerun", "latest").out

    with monkeypatch.context() as served:
        client = request.getfixturevalue("prefect_api")
        assert "tiny-study" in [job.flow.name for job in jobs_of(ScheduleSettings())]
        lose_the_first_try_of_training(served)
        ended = deployments.tiny_study(str(market.root), first_window=150, seed=1, return_state=True)
    assert ended.is_completed(), ended.message
    assert query(NOTES) == [("0 folds came from the cache.",), ("4 folds came from the cache.",)]
    assert client.read_flow_run(ended.state_details.flow_run_id).parameters["first_window"] == 150

    model.write_text(
        model.read_text().replace("ln(open /", "ln(lead(open) over (partition by ticker order by date) /")
    )
    stopped = foldhouse("run", "tiny")
    assert stopped.status == 3 and "`gap` uses future data" in stopped.err


def lose_the_first_try_of_training(patch):
    """After it has made its note and written its parts, neither of which may then count twice."""
    train, tries = Tiny.train, []

    def unreliable(*arguments):
        train(*arguments)
        tries.append(1)
        if len(tries) == 1:
            raise TransientError("A worker died.")

    patch.setattr(Tiny, "train", unreliable)
    patch.setattr(tracking, "SECONDS_BEFORE_RETRIES", [0, 0])


def test_a_load_is_a_flow_run(prefect_api, foldhouse, tmp_path):
    (tmp_path / "A.csv").write_text("date,close\n2024-03-04,10.5\n")
    assert foldhouse("load", "prices", tmp_path / "A.csv").status == 0
    assert prefect_api.read_flow_by_name("load-prices")
