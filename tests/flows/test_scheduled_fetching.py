"""One `foldhouse serve`, from its first start, fetches from stand-ins for Yahoo, FRED and the SEC.

The tests share that server and its workspace, and each leaves no run under way.
"""

import os
import shutil
import signal
import sys
import threading
from dataclasses import dataclass
from datetime import date, timedelta
from pathlib import Path

import httpx
import psutil
import pytest

from benchmarks.common.measure import FOLDHOUSE
from foldhouse.flows.fetch import fetch_macro
from foldhouse.flows.sec import load_sec
from foldhouse.settings.loading import load_settings
from foldhouse.warehouse.ingest.services.edgar import FOLDER, finished_quarters
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace
from tests.revenue.filings import Filing, fact, write_quarter
from tests.stand_ins import FredStandIn, StandIn, Stock, YahooStandIn, trading_days
from tests.waiting import wait_until

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")

SETTINGS = '[daily]\ntickers = "MSFT"\nmodels = "ridge"\ntrain_rows = 150\njobs = 1\n'
ENDED = ("COMPLETED", "FAILED", "CANCELLED", "CRASHED")


@dataclass
class Served:
    workspace: Workspace
    address: str
    api: httpx.Client
    log: Path
    yahoo: YahooStandIn
    fred: FredStandIn
    sec: StandIn
    first_run: dict | None = None

    def submit(self, flow, **parameters):
        deployment = self.api.get(f"/deployments/name/{flow}/{self.workspace.root.name}").json()["id"]
        return self.api.post(
            f"/deployments/{deployment}/create_flow_run", json={"parameters": parameters}
        ).json()

    def ending(self, run):
        def ended():
            state = self.api.get(f"/flow_runs/{run['id']}").json()["state"]
            return state if state["type"] in ENDED else None

        return wait_until(ended)

    def verdicts(self, run):
        only = {"artifacts": {"flow_run_id": {"any_": [run["id"]]}, "key": {"any_": ["foldhouse-verdict"]}}}
        return [artifact["data"] for artifact in self.api.post("/artifacts/filter", json=only).json()]

    def query(self, sql):
        with connect(self.workspace) as connection:
            return connection.sql(sql).fetchall()


@pytest.fixture(scope="module")
def served(tmp_path_factory, built_market):
    from prefect.client.base import PrefectHttpxSyncClient

    folder = tmp_path_factory.mktemp("served")
    workspace, log = Workspace.at(folder / "workspace"), folder / "log"
    with (
        YahooStandIn() as yahoo,
        FredStandIn() as fred,
        StandIn() as sec,
        pytest.MonkeyPatch.context() as patch,
    ):
        addresses = {
            "YAHOO_URL": yahoo.url,
            "FRED_URL": fred.url,
            "FRED_API_URL": fred.url,
            "SEC_URL": sec.url,
        }
        haste = {"YAHOO_REQUESTS_PER_MINUTE": "100000", "RETRY_SECONDS": "0", "ATTEMPTS": "2"}
        for name, value in (addresses | haste).items():
            patch.setenv(f"FOLDHOUSE_SERVICES__{name}", value)
        patch.delenv("FRED_API_KEY", raising=False)
        with log.open("w") as output:
            serve = psutil.Popen(
                [FOLDHOUSE, "-w", workspace.root, "serve", "--port", "0"],
                stdout=output,
                stderr=output,
                env=os.environ | {"PREFECT_RUNNER_POLL_FREQUENCY": "1"},
                process_group=0,
            )
        try:
            wait_until(lambda: "Its password is" in log.read_text() or serve.poll() is not None)
            address = log.read_text().split("Prefect's UI: ")[1].split()[0]
            password = (workspace.root / "prefect/password").read_text().strip()
            api = PrefectHttpxSyncClient(
                base_url=f"{address}/api", auth=tuple(password.split(":")), timeout=60, trust_env=False
            )
            found = Served(workspace, address, api, log, yahoo, fred, sec)
            # A scheduled run that came due during a test would take the stand-ins' answers.
            for deployment in api.post("/deployments/filter").json():
                api.post(f"/deployments/{deployment['id']}/pause_deployment")
            [run] = api.post("/flow_runs/filter", json={"flow_runs": {"tags": {"all_": ["catch-up"]}}}).json()
            found.first_run = found.ending(run)
            shutil.copy(built_market.database, workspace.database)
            workspace.settings_file.write_text(SETTINGS)
            yield found
        finally:
            os.killpg(serve.pid, signal.SIGINT)
            serve.wait(30)
    assert "Traceback" not in log.read_text()


def test_the_first_start_on_default_settings_asks_no_service_and_says_what_to_do(served):
    assert served.first_run["name"] == "Skipped" and "foldhouse.toml" in served.first_run["message"]
    assert not served.yahoo.requests + served.fred.requests + served.sec.requests


def test_only_the_owner_of_the_workspace_can_start_a_run(served):
    file = served.workspace.root / "prefect/password"
    assert file.stat().st_mode & 0o777 == 0o600 and file.parent.stat().st_mode & 0o777 == 0o700
    assert str(file) in served.log.read_text() and file.read_text().strip() not in served.log.read_text()
    [deployment, *_] = served.api.post("/deployments/filter").json()
    form = f"{served.address}/api/deployments/{deployment['id']}/create_flow_run"
    for login in (None, ("foldhouse", "another")):
        assert httpx.post(form, json={}, auth=login, trust_env=False).status_code == 401


@pytest.mark.slow
def test_a_refresh_fails_in_an_outage_can_be_cancelled_and_then_fetches(served):
    yahoo, fred, today = served.yahoo, served.fred, date.today()
    days = trading_days(str(today - timedelta(500)), str(today - timedelta(2)))
    yahoo.stocks["MSFT"] = Stock(days)
    fred.series["UNRATE"] = [(date(2024, month, 1), date(2024, month + 1, 5), 4.0) for month in (1, 2, 3)]
    fetch_macro(served.workspace, ["UNRATE"], load_settings(served.workspace).services)
    fred.series["UNRATE"].append((date(2024, 4, 1), date(2024, 5, 5), 4.1))

    yahoo.faults = [(503, "<html>Will be right back</html>")] * 20
    outage = served.ending(served.submit("refresh"))
    assert outage["type"] == "FAILED" and "Yahoo" in outage["message"] and "Unknown" not in outage["message"]
    assert served.query("select count(*) from raw.macro_values") == [(4,)]  # FRED was up

    asked, released = threading.Event(), threading.Event()
    fred.faults = [lambda _: (asked.set(), released.wait(120), (503, ""))[-1]]
    run = served.submit("refresh")
    wait_until(asked.is_set)
    served.api.post(f"/flow_runs/{run['id']}/set_state", json={"state": {"type": "CANCELLING"}})
    assert served.ending(run)["type"] == "CANCELLED"
    released.set()
    assert not served.query("from raw.tickers where ticker = 'MSFT'")

    yahoo.faults = []
    done = served.ending(served.submit("refresh"))
    assert done["type"] == "COMPLETED", done["message"]
    assert served.query("select count(*) from raw.daily_bars where ticker = 'MSFT'") == [(len(days),)]
    assert ("MSFT", "ridge") in served.query("select ticker, model from results.live_forecasts")


def test_the_same_form_twice_is_one_run_and_shows_its_verdict_both_times(served):
    runs = []
    for _ in range(2):
        runs.append(served.submit("daily-study", tickers=["A"]))
        assert served.ending(runs[-1])["type"] == "COMPLETED"
    first, second = map(served.verdicts, runs)
    assert len(first) == 1 and second == first
    assert served.query("select count(distinct run_id) from results.predictions where ticker = 'A'") == [(1,)]


def test_the_revenue_deployment_asks_the_sec_for_the_new_quarter_alone(served, tmp_path):
    held, new = finished_quarters(None, None, date.today())[-2:]
    zips = {}
    for cik, quarter in enumerate((held, new), 1):
        filed = int(f"{quarter[:4]}{3 * int(quarter[-1]):02}01")
        filing = Filing(cik, filed, [fact("Revenues", (int(quarter[:4]) - 1) * 10_000 + 1231, 1)])
        zips[quarter] = write_quarter(tmp_path / f"{quarter}.zip", [filing])
    load_sec(served.workspace, [zips[held]])
    served.workspace.settings_file.write_text(
        f'{SETTINGS}[services]\nsec_user_agent = "Tests t@example.com"\n'
    )
    served.sec.faults = [(503, ""), (200, zips[new].read_bytes())]

    ended = served.ending(served.submit("revenue-study", fetch=True))
    assert [request.path for request in served.sec.requests] == [f"{FOLDER}/{new}.zip"] * 2
    assert served.query("select quarter from raw.sec_quarters order by 1") == [(held,), (new,)]
    assert ended["type"] == "FAILED" and "Load more" in ended["message"]
