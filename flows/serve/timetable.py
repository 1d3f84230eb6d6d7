"""The deployments of a workspace: their schedules, and catching up on what was missed while nothing served them."""

import re
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, cast
from uuid import UUID
from zoneinfo import ZoneInfo

from cronsim import CronSim
from prefect import Flow, get_client
from prefect.client.orchestration import SyncPrefectClient
from prefect.client.schemas.actions import DeploymentUpdate
from prefect.client.schemas.filters import DeploymentFilter, FlowRunFilter
from prefect.client.schemas.objects import FlowRun
from prefect.client.schemas.sorting import FlowRunSort
from prefect.deployments.runner import RunnerDeployment
from prefect.runner import Runner
from prefect.schedules import Cron, Schedule
from prefect.states import Crashed
from prefect.types.entrypoint import EntrypointType

from foldhouse import clock
from foldhouse.flows import deployments
from foldhouse.settings.schedule import ScheduleSettings
from foldhouse.studies import STUDIES
from foldhouse.workspace import Workspace

CATCH_UP = "catch-up"


@dataclass(frozen=True)
class Job:
    flow: Flow[..., Any]
    cron: str = ""
    when_scheduled: dict[str, Any] = field(default_factory=dict)  # parameters

    def schedules(self, timezone: str) -> list[Schedule]:
        return [Cron(self.cron, timezone=timezone, parameters=self.when_scheduled)] if self.cron else []


def jobs_of(schedule: ScheduleSettings) -> list[Job]:
    studies = [
        Job(
            getattr(deployments, f"{name}_study"),
            getattr(schedule, f"{name}_study", ""),
            {"fetch": True} if entry.fetches_when_scheduled else {},
        )
        for name, entry in STUDIES.items()
    ]
    return [Job(deployments.refresh, schedule.refresh), *studies]


def register(runner: Runner, workspace: Workspace, schedule: ScheduleSettings) -> list[tuple[str, str, str]]:
    """Returns each deployment's name, schedule and next run."""
    name = schedule.name or re.sub(r"[^\w.-]+", "-", workspace.root.name)
    now = clock.now().astimezone(ZoneInfo(schedule.timezone))
    rows = []
    with get_client(sync_client=True) as client:
        for job in jobs_of(schedule):
            deployment = RunnerDeployment.from_flow(
                job.flow,
                name,
                schedules=job.schedules(schedule.timezone),
                parameters={"workspace": str(workspace.root)},
                concurrency_limit=1,
                entrypoint_type=EntrypointType.MODULE_PATH,
            )
            deployment_id = cast(UUID, runner.add_deployment(deployment))
            client.update_deployment(
                deployment_id, DeploymentUpdate(parameter_openapi_schema=form_of(job.flow))
            )
            is_due = _catch_up(client, deployment_id, job, now)
            upcoming = f"{next(CronSim(job.cron, now)):%a %Y-%m-%d %H:%M %Z}" if job.cron else ""
            rows.append(
                (f"{job.flow.name}/{name}", job.cron or "on demand", "now, then " * is_due + upcoming)
            )
    return rows


def form_of(flow: Flow[..., Any]) -> dict[str, Any]:
    """The flow's parameters with no default of None, on which the UI would open a field and hide its input."""
    form = flow.parameters.model_dump()
    for each in form["properties"].values():
        if each.get("default") is None:
            each.pop("default", None)
    return form


def _catch_up(client: SyncPrefectClient, deployment_id: UUID, job: Job, now: datetime) -> bool:
    """Start one run if any was missed or cut short, however many that was. Says whether it did."""
    for run in _runs(client, deployment_id, "PENDING", "RUNNING", "CANCELLING"):
        # It would hold the deployment's one slot for good.
        client.set_flow_run_state(
            run.id, Crashed(message="The process that served this run ended."), force=True
        )
    for run in _runs(client, deployment_id, "SCHEDULED"):
        is_overdue = run.auto_scheduled and run.expected_start_time and run.expected_start_time <= now
        if is_overdue or CATCH_UP in run.tags:
            client.delete_flow_run(run.id)
    if not job.cron:
        return False
    ended = [run.start_time for run in _runs(client, deployment_id, "COMPLETED", "FAILED") if run.start_time]
    last_served = max(ended, default=client.read_deployment(deployment_id).created or now)
    # A refresh knows for itself whether there is anything to do, and the first one starts the live record.
    if is_due := job.flow is deployments.refresh or last_served < next(CronSim(job.cron, now, reverse=True)):
        client.create_flow_run_from_deployment(deployment_id, parameters=job.when_scheduled, tags=[CATCH_UP])
    return is_due


def _runs(client: SyncPrefectClient, deployment_id: UUID, *states: str) -> list[FlowRun]:
    return client.read_flow_runs(
        deployment_filter=DeploymentFilter.model_validate({"id": {"any_": [deployment_id]}}),
        flow_run_filter=FlowRunFilter.model_validate({"state": {"type": {"any_": states}}}),
        sort=FlowRunSort.START_TIME_DESC,
    )
