import sys
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from foldhouse.cli.main import main
from foldhouse.workspace import Workspace

REAL_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    if not REAL_DATA.is_dir():
        pytest.skip("the real data is not beside this checkout")
    return REAL_DATA


@pytest.fixture
def workspace(tmp_path):
    return Workspace.at(tmp_path / "workspace")


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def foldhouse(workspace, capsys, monkeypatch):
    """Run the command line in this process, on the test's workspace."""

    def command(*arguments):
        monkeypatch.setattr(sys, "argv", ["foldhouse", "-w", str(workspace.root), *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Outcome(stop.value.code, *capsys.readouterr())

    return command
