"""Kill loads and runs at random moments, or let them fill a disk, and check that nothing is lost. Simulated bars.

python -m benchmarks.crashes kill [--kills 100]
python -m benchmarks.crashes fill FOLDER    # on a file system of its own, of under 1 GB
"""

import argparse
import random
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

import psutil

from benchmarks.common.markets import random_bars, write_files
from benchmarks.common.measure import FOLDHOUSE, foldhouse
from foldhouse.warehouse.db import journal
from foldhouse.warehouse.results.status import outcomes
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace

SETTINGS = """
[daily]
train_rows = 252
refit = "quarterly"
preset = "quick"
models = "zero,ridge,trees"
jobs = 2
[reports]
draw = false
"""
# The line of progress with which each phase of a run begins.
PHASES = {"build": "", "train": "Training on", "publish": "Storing the results"}


class Trial:
    """A workspace with one earlier run, and the files of a later day. The job is to load them and run again."""

    def __init__(self, folder: Path) -> None:
        self.files, self.start = folder / "later", Workspace.at(folder / "start")
        bars = random_bars(["A", "B", "C", "^GSPC"], 640)
        write_files(bars[(bars.ticker != "C") & (bars.date < "2025-11-01")], folder / "earlier")
        write_files(bars, self.files)
        self.start.create()
        self.start.settings_file.write_text(SETTINGS)
        foldhouse(self.start.root, "load", "prices", folder / "earlier")
        foldhouse(self.start.root, "run", "daily")
        [(self.earlier_id, self.earlier)] = results(self.start).items()

        undisturbed = self.copy(folder / "undisturbed")
        self.seconds = {"load": foldhouse(undisturbed.root, *self.load).seconds} | _phase_seconds(undisturbed)
        self.bars = [_bars(self.start), _bars(undisturbed)]
        self.expected = results(undisturbed).popitem()[1]
        assert self.expected != self.earlier

    @property
    def load(self) -> list[str]:
        return ["load", "prices", str(self.files)]

    def copy(self, folder: Path) -> Workspace:
        shutil.rmtree(folder, ignore_errors=True)
        return Workspace.at(shutil.copytree(self.start.root, folder))

    def kill(self, workspace: Workspace, phase: str, share: float) -> bool:
        """Kill the command when `share` of the phase is over. False if it had ended by then."""
        arguments = self.load if phase == "load" else ["run", "daily"]
        with _start(workspace, arguments) as process:
            if first_line := PHASES.get(phase):
                next((line for line in process.stderr if line.startswith(first_line)), None)
            time.sleep(share * self.seconds[phase])
            if process.poll() is not None:
                return False
            workers = process.children(recursive=True)
            process.kill()
        deadline = time.monotonic() + 30
        while any(is_alive(worker) for worker in workers):
            assert time.monotonic() < deadline, "a worker outlived its parent"
            time.sleep(0.05)
        return process.returncode != 0

    def check(self, workspace: Workspace) -> None:
        """The warehouse opens, holds the earlier run whole, and holds no half of a load or of a run."""
        stored = results(workspace)
        assert stored.pop(self.earlier_id) == self.earlier
        assert _bars(workspace) in self.bars
        with connect(workspace) as connection:
            runs = {run.run_id: run.status for run in outcomes(connection, journal.entries(workspace))}
        assert "running" not in runs.values()
        for run_id in runs.keys() - {self.earlier_id} | stored.keys():
            assert stored.get(run_id) == (self.expected if runs[run_id] == "finished" else None)

    def finish(self, workspace: Workspace) -> None:
        """The job, run again, gives what an undisturbed one gave and leaves nothing lying about."""
        foldhouse(workspace.root, *self.load)
        foldhouse(workspace.root, "run", "daily")
        self.check(workspace)
        assert results(workspace).popitem()[1] == self.expected
        assert not [*workspace.root.glob(".draft-*"), *journal.entries(workspace)]


def results(workspace: Workspace) -> dict[str, dict[str, int]]:
    """A hash of each run's rows in each table of results, oldest run first."""
    found: dict[str, dict[str, int]] = {}
    with connect(workspace) as connection:
        tables = connection.sql(
            "select table_name from information_schema.tables "
            "where table_schema = 'results' and table_name not in ('runs', 'notes')"
        )
        for (table,) in tables.fetchall():
            hashes = f"select run_id, sum(hash(*columns(* exclude run_id))) from results.{table} group by 1"
            for run_id, value in connection.sql(hashes).fetchall():
                found.setdefault(run_id, {})[table] = value
    return dict(sorted(found.items()))


def kill_at_random(trial: Trial, folder: Path, kills: int, seed: int) -> Counter[str]:
    """Each round kills the job once in each phase, each time after the kill before, and then lets it finish."""
    chance, done = random.Random(seed), Counter[str]()
    while done.total() < kills:
        workspace = trial.copy(folder / "killed")
        for phase in trial.seconds:
            done[phase] += trial.kill(workspace, phase, chance.random())
            trial.check(workspace)
            if phase == "load":
                foldhouse(workspace.root, *trial.load)
        trial.finish(workspace)
        print(dict(done), flush=True)
    return done


def fill_the_disk(trial: Trial, disk: Path) -> None:
    """Leave more room each time, from none until the job gets through."""
    assert shutil.disk_usage(disk).total < 1e9, f"{disk} is on a file system that other programs may need"
    ballast = disk / "ballast"
    for room in range(0, 10**9, 1_500_000):
        workspace = trial.copy(disk / "workspace")
        ballast.write_bytes(bytes(max(0, shutil.disk_usage(disk).free - room)))
        errors = []
        for arguments in (trial.load, ["run", "daily"]):
            with _start(workspace, arguments) as process:
                said = process.stderr.read()
            assert "Traceback" not in said and (not process.returncode or "foldhouse prune" in said), said
            trial.check(workspace)
            if process.returncode:
                errors.append(f"{arguments[0]}: {said.splitlines()[-2][:110]}")
                break
        ballast.unlink()
        trial.finish(workspace)
        print(f"{room / 1e6:5.1f} MB free", *errors or ["enough"], flush=True)
        if not errors:
            return


def _start(workspace: Workspace, arguments: list[str]) -> psutil.Popen:
    command = [FOLDHOUSE, "-w", str(workspace.root), *arguments]
    return psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def _phase_seconds(workspace: Workspace) -> dict[str, float]:
    times = [time.monotonic()]
    with _start(workspace, ["run", "daily"]) as process:
        starts = tuple(filter(None, PHASES.values()))
        times += [time.monotonic() for line in process.stderr if line.startswith(starts)]
    times.append(time.monotonic())
    return {phase: end - start for phase, start, end in zip(PHASES, times[:-1], times[1:], strict=True)}


def _bars(workspace: Workspace) -> object:
    with connect(workspace) as connection:
        return connection.sql("select sum(hash(*columns(* exclude load_id))) from raw.daily_bars").fetchall()


def is_alive(process: psutil.Process) -> bool:
    try:
        return bool(process.status() != psutil.STATUS_ZOMBIE)
    except psutil.NoSuchProcess:
        return False


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=["kill", "fill"])
    parser.add_argument("disk", nargs="?", type=Path)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        trial = Trial(Path(folder))
        print(
            "Seconds in each phase:", {phase: round(seconds, 1) for phase, seconds in trial.seconds.items()}
        )
        if options.what == "kill":
            kill_at_random(trial, Path(folder), options.kills, options.seed)
        else:
            fill_the_disk(trial, options.disk)
    print("Every check passed.")


if __name__ == "__main__":
    main()
