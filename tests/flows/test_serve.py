"""Deployments on a real Prefect server, run by `foldhouse serve` and by a process worker."""

import os
import signal
import subprocess
import sys
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import httpx
import psutil
import pytest

from benchmarks.common.measure import FOLDHOUSE
from benchmarks.crashes import is_alive
from foldhouse import clock
from foldhouse.errors import FoldhouseError
from foldhouse.flows.run.tracking import require_server
from foldhouse.settings.schedule import ScheduleSettings
from foldhouse.studies import STUDIES
from tests.waiting import wait_until

ROOT = Path(__file__).parents[2]


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
@pytest.mark.slow
def test_serve_fires_a_cron_deployment_queues_an_overlap_and_stops_at_ctrl_c(
    market, query, foldhouse, tmp_path
):
    from prefect.client.base import PrefectHttpxSyncClient

    with market.settings_file.open("a") as settings:
        settings.write('models = "ridge"\n[schedule]\nrefresh = ""\ndaily_study = "* * * * *"\n')
    quick = {
        "PREFECT_RUNNER_POLL_FREQUENCY": "1",
        "PREFECT_SERVER_DEPLOYMENTS_CONCURRENCY_SLOT_WAIT_SECONDS": "1",
    }
    command = [FOLDHOUSE, "-w", market.root, "serve", "--port", "0"]
    log = tmp_path / "log"
    with log.open("w") as output:
        serve = psutil.Popen(command, stdout=output, stderr=output, env=os.environ | quick, process_group=0)
    try:
        wait_until(lambda: "Its password is" in log.read_text() or serve.poll() is not None)
        address = log.read_text().split("Prefect's UI: ")[1].split()[0]
        login = tuple((market.root / "prefect/password").read_text().strip().split(":"))
        # Unlike a plain client, it asks again when the server's SQLite file is busy.
        api = PrefectHttpxSyncClient(base_url=f"{address}/api", auth=login, timeout=60, trust_env=False)
        assert (
            address.startswith("http://127.0.0.1:")
            and api.get(f"{address}/ui-settings").json()["available_uis"]
        )
        assert httpx.get(address, headers={"Host": "another.example"}, trust_env=False).status_code == 400
        assert "Another `foldhouse serve`" in foldhouse("serve").err

        daily = api.get("/deployments/name/daily-study/workspace").json()
        assert "quick" in str(daily["parameter_openapi_schema"]["properties"]["preset"])
        for ticker in ("UNKNOWN", "A", "B"):
            parameters = {"tickers": [ticker], "end": "2025-12-01", "settings": ["window=rolling"]}
            api.post(f"/deployments/{daily['id']}/create_flow_run", json={"parameters": parameters})

        def completed():
            only = {"flow_runs": {"state": {"type": {"any_": ["COMPLETED"]}}}, "sort": "START_TIME_ASC"}
            runs = api.post("/flow_runs/filter", json=only).json()
            return runs if sorted(run["auto_scheduled"] for run in runs)[:3] == [False, False, True] else []

        wait_until(lambda: "Failed('Unknown ticker" in log.read_text())
        runs = wait_until(completed)
        assert all(earlier["end_time"] <= later["start_time"] for earlier, later in pairwise(runs))
        assert {(1,), (4,)} == set(query("select count(*) from metrics.model_comparison group by run_id"))
        started = serve.children(recursive=True)
    finally:
        os.killpg(serve.pid, signal.SIGINT)
    assert serve.wait(20) == 130
    wait_until(lambda: not any(map(is_alive, started)), seconds=20)
    assert "Failed('Unknown ticker UNKNOWN" in log.read_text() and "Traceback" not in log.read_text()


def test_a_command_that_lacks_the_servers_password_says_where_it_is(prefect_api):
    from prefect.settings import temporary_settings

    require_server()
    with (
        temporary_settings({"PREFECT_API_AUTH_STRING": "foldhouse:another"}),
        pytest.raises(FoldhouseError, match="prefect/password"),
    ):
        require_server()


def test_what_was_missed_is_caught_up_once(workspace, prefect_api, monkeypatch):
    from prefect.client.schemas.filters import FlowRunFilter
    from prefect.runner import Runner
    from prefect.states import Running

    from foldhouse.flows.serve.timetable import register

    def catch_ups():
        runs = prefect_api.read_flow_runs(flow_run_filter=FlowRunFilter(tags={"all_": ["catch-up"]}))
        return sorted(runs, key=lambda run: run.created)

    schedule = ScheduleSettings(name="missed")
    assert [row[2].startswith("now") for row in register(Runner(), workspace, schedule)] == [
        True,
        *[False] * len(STUDIES),
    ]
    [first] = catch_ups()
    prefect_api.set_flow_run_state(first.id, Running(), force=True)

    monkeypatch.setattr(clock, "now", lambda: datetime.now(UTC) + timedelta(days=70))
    for _ in range(2):  # served, and stopped before anything ran
        rows = register(Runner(), workspace, schedule)
        assert [next_run.startswith("now") for _, cron, next_run in rows if cron != "on demand"] == [True] * 3
    cut_short, *caught_up = catch_ups()
    assert cut_short.state.is_crashed()
    assert [run.parameters.get("fetch") for run in caught_up] == [None, None, True]


@pytest.mark.slow
def test_prefect_yaml_deploys_the_same_schedules_to_a_process_worker(market, prefect_api, query):
    from foldhouse.flows.serve.timetable import jobs_of

    def prefect(*arguments):
        environment = os.environ | {"FOLDHOUSE_WORKSPACE": str(market.root), "PREFECT_CLI_PROMPT": "false"}
        command = [sys.executable, "-m", "prefect", *arguments]
        done = subprocess.run(command, cwd=ROOT, env=environment, capture_output=True, text=True, timeout=240)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    prefect("work-pool", "create", "foldhouse", "--type", "process")
    prefect("deploy", "--all")
    usual = ScheduleSettings()
    for job in jobs_of(usual):
        deployed = prefect_api.read_deployment_by_name(f"{job.flow.name}/pool")
        assert [
            (each.schedule.cron, each.schedule.timezone, each.parameters) for each in deployed.schedules
        ] == [(each.cron, each.timezone, each.parameters) for each in job.schedules(usual.timezone)]
        prefect_api.pause_deployment(deployed.id)
    daily = prefect_api.read_deployment_by_name("daily-study/pool")
    prefect_api.resume_deployment(daily.id)
    run = prefect_api.create_flow_run_from_deployment(
        daily.id, parameters={"tickers": ["A"], "models": ["ridge"]}
    )
    output = prefect("worker", "start", "--pool", "foldhouse", "--run-once")
    assert prefect_api.read_flow_run(run.id).state.is_completed(), output
    assert ("A", "ridge") in query("select ticker, model from metrics.model_comparison")


@pytest.mark.parametrize(
    "setting", ['refresh = "at six"', 'refresh = "0 0 31 2 *"', 'timezone = "Mars/Olympus"']
)
def test_a_schedule_that_cannot_fire_is_refused_before_anything_starts(workspace, foldhouse, setting):
    workspace.create()
    workspace.settings_file.write_text(f"[schedule]\n{setting}\n")
    done = foldhouse("serve")
    assert done.status == 2 and f"schedule.{setting.split()[0]}" in done.err
    assert not (workspace.root / "prefect").exists()
