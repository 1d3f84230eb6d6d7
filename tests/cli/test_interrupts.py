import os
import signal
import subprocess
import sys

import pytest

from tests.waiting import wait_until

SLOW_IN_WORKERS = """
import multiprocessing, pathlib, os, time
class Slow:
    def fit(self, X, y):
        if multiprocessing.parent_process():
            pathlib.Path(__file__).with_name("training").touch()
            time.sleep(600)
    def predict(self, X): return X[:, 0]
"""


@pytest.mark.skipif(sys.platform == "win32", reason="needs process groups")
def test_ctrl_c_ends_a_run_and_its_workers_without_a_traceback(market, query, tmp_path):
    (tmp_path / "slow.py").write_text(SLOW_IN_WORKERS)
    options = ["--ticker", "A", "--ticker", "B", "--jobs", "2", "--models", f"{tmp_path}/slow.py:Slow"]
    command = [
        sys.executable,
        "-c",
        "from foldhouse.cli.main import main; main()",
        "-w",
        market.root,
        "run",
        "daily",
    ]
    with subprocess.Popen([*command, *options], stderr=subprocess.PIPE, text=True, process_group=0) as run:
        wait_until(lambda: (tmp_path / "training").exists() or run.poll() is not None)
        os.killpg(run.pid, signal.SIGINT)
        # Workers share this pipe, so it closes only once all of them have ended.
        _, progress = run.communicate(timeout=120)
    assert run.returncode == 130, progress
    assert "Traceback" not in progress
    assert query("select status, (select count(*) from results.predictions) from results.runs") == [
        ("interrupted", 0)
    ]
