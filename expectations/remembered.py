"""A check that passed is not run again while its code and everything that it reads are the same."""

import hashlib
import json
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path

from foldhouse.expectations.check import Check
from foldhouse.warehouse.build import rebuild
from foldhouse.workspace import Workspace


def remembered(workspace: Workspace, inputs: object, run_checks: Callable[[], list[Check]]) -> list[Check]:
    """The text of `inputs` must stand for every row, query and setting that `run_checks` depends on."""
    file = workspace.cache / "checks" / hashlib.sha256(repr((_code(), inputs)).encode()).hexdigest()
    with suppress(OSError, ValueError):
        passed = [Check(*row) for row in json.loads(file.read_bytes())]
        file.touch()  # `prune` removes what nothing has used for a while
        return passed
    checks = run_checks()
    if all(
        check.passed and check == Check(check.name, check.subject, check.rows_examined) for check in checks
    ):
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps([(c.name, c.subject, c.rows_examined) for c in checks]), encoding="utf-8")
    return checks


@cache
def _code() -> str:
    folders = Path(__file__).parent, Path(rebuild.__file__).parent
    files = sorted(
        file for folder in folders for file in folder.rglob("*") if file.suffix in (".py", ".sql", ".json")
    )
    libraries = [version(name) for name in ("duckdb", "great_expectations", "numpy", "pyarrow")]
    return hashlib.sha256(b"".join([repr(libraries).encode(), *map(Path.read_bytes, files)])).hexdigest()
