"""Links from Prefect's UI to the reports. A browser follows no link from a web page to a file, so they are served."""

import hmac
import os
from pathlib import Path
from typing import Any

from starlette.responses import Response
from starlette.routing import Mount
from starlette.staticfiles import StaticFiles

from foldhouse.flows.serve.server import PASSWORD
from foldhouse.workspace import Workspace

# A page gets an origin of its own, away from the password that Prefect's UI keeps, and tells no site its address.
HEADERS = {"Content-Security-Policy": "sandbox allow-scripts", "Referrer-Policy": "no-referrer"}


class _Reports(StaticFiles):
    def file_response(self, *arguments: Any, **keywords: Any) -> Response:
        response = super().file_response(*arguments, **keywords)
        response.headers.update(HEADERS)
        return response


def reports_route(folder: Path, password: str) -> Mount:
    return Mount(_path(password), _Reports(directory=folder, check_dir=False))


def link_to(workspace: Workspace, page: Path) -> str | None:
    """None unless this flow reports to the server of `foldhouse serve` on this workspace."""
    password, file = os.environ.get("PREFECT_API_AUTH_STRING"), workspace.root / "prefect" / PASSWORD
    if not password or not file.exists() or file.read_text(encoding="utf-8").strip() != password:
        return None
    server = os.environ["PREFECT_API_URL"].removesuffix("/api")
    return f"{server}{_path(password)}/{page.relative_to(workspace.reports).as_posix()}"


def _path(password: str) -> str:
    """Only those who have the password, or a link from behind it, can find the pages."""
    return f"/reports/{hmac.new(password.encode(), b'reports', 'sha256').hexdigest()[:32]}"
