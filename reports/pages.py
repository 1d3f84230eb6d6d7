"""Render a template to one offline file. Every value is escaped, so a user's text stays text."""

import base64
import hashlib
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup

from foldhouse.reports.tables import Rows, shown
from foldhouse.warehouse.db.queries import Queries
from foldhouse.warehouse.store import Connection
from foldhouse.wording import counted, some_of

SQL = Queries.beside(__file__)
TEMPLATES = Path(__file__).parent / "templates"


def write_page(path: Path, template: str, **values: Any) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(rendered(template, **values), encoding="utf-8")
    return path


def rendered(template: str, **values: Any) -> str:
    return _environment().get_template(template).render(**values)


def records(result: Connection) -> list[dict[str, Any]]:
    """The rows of the query just run, for a template that shows whichever columns it has."""
    names = [column[0] for column in result.description]
    return [dict(zip(names, row, strict=True)) for row in result.fetchall()]


@cache
def _environment() -> jinja2.Environment:
    loader = jinja2.FileSystemLoader(TEMPLATES)
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.filters |= {
        "shown": shown,
        "counted": counted,
        "some_of": some_of,
        "as_rows": Rows.of_records,
    }
    # The page's policy lets this one script run, and no other.
    script = (TEMPLATES / "page.js").read_text(encoding="utf-8")
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    environment.globals |= {"script": Markup(script), "script_hash": digest}
    return environment
