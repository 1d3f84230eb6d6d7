"""A few seeded cases of what benchmarks/crashes.py does a hundred times."""

import subprocess
import sys

import pytest

from benchmarks.common.measure import FOLDHOUSE, foldhouse
from benchmarks.crashes import Trial, kill_at_random
from foldhouse.warehouse.store import connect

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs signals and resource limits")


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    return Trial(tmp_path_factory.mktemp("crashes"))


@pytest.mark.slow
def test_kills_in_load_build_train_and_publish_lose_nothing(trial, tmp_path):
    assert kill_at_random(trial, tmp_path, kills=3, seed=1).total() >= 3


def test_a_killed_run_shows_as_interrupted_and_its_rerun_resumes(trial, tmp_path):
    workspace = trial.copy(tmp_path / "workspace")
    foldhouse(workspace.root, *trial.load)
    assert trial.kill(workspace, "publish", 0)
    assert "daily, interrupted" in foldhouse(workspace.root, "status").out
    assert "Fitted 0 folds" in foldhouse(workspace.root, "run", "daily").err
    with connect(workspace) as connection:
        statuses = connection.sql("select list(status order by run_id) from results.runs").fetchall()
    assert statuses == [(["finished", "interrupted", "finished"],)]


@pytest.mark.parametrize("share", [0.5, 1], ids=["while copying", "inside DuckDB"])
def test_a_write_that_finds_no_room_gives_a_clear_error_and_loses_nothing(trial, tmp_path, share):
    import resource

    workspace = trial.copy(tmp_path / "workspace")
    foldhouse(workspace.root, *trial.load)
    limit = int(share * workspace.database.stat().st_size)
    done = subprocess.run(
        [FOLDHOUSE, "-w", workspace.root, "run", "daily"],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit)),
        capture_output=True,
        text=True,
    )
    assert done.returncode == 1 and "foldhouse prune" in done.stderr and "Traceback" not in done.stderr, (
        done.stderr
    )
    trial.check(workspace)
