"""The wall time and peak memory of a command, with every process that it starts, and the CPU time of a call."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

FOLDHOUSE = str(Path(sys.executable).with_name("foldhouse"))


@dataclass(frozen=True)
class Measured:
    seconds: float
    peak_gb: float  # resident memory summed over the processes, so what they share counts more than once
    out: str
    err: str
    cpu_seconds: float


def measured(
    command: Sequence[object], env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> Measured:
    """Raises if the command fails."""
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        start, peak, before = time.perf_counter(), 0, _childrens_cpu()
        process = psutil.Popen([str(part) for part in command], stdout=out, stderr=err, env=env, cwd=cwd)
        while True:
            try:
                # Sampling is frequent only while that is needed to time a short command.
                status = process.wait(min(0.2, 0.005 + (time.perf_counter() - start) / 50))
                break
            except psutil.TimeoutExpired:
                peak = max(peak, _resident(process))
        seconds = time.perf_counter() - start
        out.seek(0)
        err.seek(0)
        if status:
            print(err.read()[-3000:], file=sys.stderr)
            raise subprocess.CalledProcessError(status, process.args)
        return Measured(seconds, peak / 1e9, out.read(), err.read(), _childrens_cpu() - before)


def cpu_seconds(work: Callable[[], object], repeats: int = 1) -> float:
    start = time.process_time()
    for _ in range(repeats):
        work()
    return (time.process_time() - start) / repeats


def foldhouse(workspace: Path, *arguments: object) -> Measured:
    return measured([FOLDHOUSE, "-w", workspace, *arguments])


def _childrens_cpu() -> float:
    times = os.times()
    return times.children_user + times.children_system


def _resident(process: psutil.Process) -> int:
    total = 0
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            total += member.memory_info().rss
    return total
