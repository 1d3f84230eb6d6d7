"""What differs on macOS and Windows, as far as any system can show it."""

import os
import subprocess
import sys

import pytest


def python(code, **environment):
    inherited = {name: value for name, value in os.environ.items() if name != "OMP_NUM_THREADS"}
    return subprocess.run(
        [sys.executable, "-c", code], env=inherited | environment, capture_output=True, text=True
    )


@pytest.mark.parametrize(("system", "threads"), [("darwin", "1"), ("linux", "None")])
def test_openmp_starts_no_threads_on_macos(system, threads):
    code = f"import os, sys; sys.platform = {system!r}; import foldhouse; print(os.getenv('OMP_NUM_THREADS'))"
    assert python(code).stdout.strip() == threads


def test_a_missing_openmp_runtime_is_named():
    code = """
import ctypes, scipy.sparse, sklearn.base
from foldhouse.errors import FoldhouseError

def fail(path):
    raise OSError("Library not loaded: @rpath/libomp.dylib")

ctypes.cdll.LoadLibrary = fail
try:
    import foldhouse.ml.daily.models.trees
except FoldhouseError as error:
    print(error)
"""
    assert "brew install libomp" in python(code).stdout


def test_windows_is_pointed_to_wsl_before_anything_is_written(foldhouse, workspace, tmp_path, monkeypatch):
    monkeypatch.setattr("platform.system", lambda: "Windows")
    (tmp_path / "A.csv").write_text("date,close\n2024-03-04,10.5\n")
    result = foldhouse("load", "prices", tmp_path / "A.csv")
    assert result.status == 1 and "WSL" in result.err and not workspace.database.exists()


def test_a_command_that_trained_a_network_ends_quietly():
    code = """
import sys, torch
from foldhouse.cli.main import main

torch.optim.AdamW([torch.nn.Parameter(torch.zeros(1))])
sys.argv[1:] = ["--version"]
main()
"""
    done = python(code)
    assert (done.returncode, done.stderr) == (0, "")
