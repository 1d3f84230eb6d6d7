"""What Prefect's UI gets from Foldhouse: its forms, and links to the reports."""

import asyncio

import httpx
import pytest
from prefect.utilities.schema_tools import validate
from starlette.applications import Starlette

from foldhouse.flows import deployments
from foldhouse.flows.serve.report_links import link_to, reports_route
from foldhouse.flows.serve.timetable import form_of
from foldhouse.studies import STUDIES


@pytest.mark.parametrize("name", ["refresh", *(f"{study}_study" for study in STUDIES)])
def test_every_field_of_a_form_has_help_and_opens_on_its_input(name):
    flow = getattr(deployments, name)
    form = form_of(flow)
    fields = form["properties"]
    assert [
        key
        for key, field in fields.items()
        if not field.get("description") or field.get("default", "") is None
    ] == []
    assert form["required"] == ["workspace"]
    # The server validates a submitted form, in which an empty field may be None.
    validate(
        {key: field.get("default") for key, field in fields.items()} | {"workspace": "here"},
        form,
        raise_on_error=True,
    )
    assert flow.validate_parameters({"workspace": "here"})["workspace"] == "here"


def test_reports_are_served_only_under_the_link_that_the_password_gives(workspace, monkeypatch):
    page, secret = workspace.reports / "run" / "index.html", workspace.root / "prefect" / "password"
    for file, text in ((page, "the report"), (secret, "me:mine\n")):
        file.parent.mkdir(parents=True)
        file.write_text(text)
    monkeypatch.setenv("PREFECT_API_URL", "http://testserver/api")
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", "another:server")
    assert link_to(workspace, page) is None
    monkeypatch.setenv("PREFECT_API_AUTH_STRING", "me:mine")
    link = link_to(workspace, page)

    def get(address, password="me:mine"):
        server = httpx.ASGITransport(Starlette(routes=[reports_route(workspace.reports, password)]))
        return asyncio.run(httpx.AsyncClient(transport=server).get(address))

    assert get(link).text == "the report"
    assert get(link).headers["content-security-policy"] == "sandbox allow-scripts"
    assert "mine" not in link
    assert (
        get(link, "me:renewed").status_code
        == get("http://testserver/reports/run/index.html").status_code
        == 404
    )
