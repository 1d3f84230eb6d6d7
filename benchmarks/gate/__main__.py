"""How often the gate catches each leak, and passes each honest feature.

python -m benchmarks.gate {first,second,honest,shares,pandas} [--data ../shared/data] [--seeds 20] [--sizes 1 3 40]

Without --data the bars are simulated. Each seed draws other tickers, and other cuts.
"""

import argparse
import importlib
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks.gate import battery, market
from benchmarks.gate.honest import COLUMNS, FILES
from benchmarks.gate.in_pandas import battery as in_pandas
from benchmarks.gate.in_pandas.frames import frame_of
from benchmarks.gate.in_pandas.leaks import LEAKS
from foldhouse.warehouse.build.sandbox import Sandbox
from foldhouse.warehouse.store import Connection, connect
from foldhouse.workspace import Workspace


def leaks_of(half: str) -> dict[str, str]:
    return importlib.import_module(f"benchmarks.gate.{half}_leaks").LEAKS


def catch(connection: Connection, sandbox: Sandbox, half: str, size: int, seeds: int) -> None:
    leaks, missed, absent = leaks_of(half), Counter(), Counter()
    for seed in range(seeds):
        tickers = market.draw(connection, size, seed)
        panels = market.panels_of(connection, tickers, seed)
        for name in battery.missed(sandbox, leaks, panels, tickers[0], seed):
            # A stock may never have the event that a leak needs. Then no day's value depends on the future.
            file = battery.file_of(leaks[name], tickers[0])
            (missed if battery.active_share(sandbox, file, panels.universe()) else absent)[name] += 1
    present = len(leaks) * seeds - absent.total()
    print(f"{size} tickers: caught {present - missed.total()} of {present}; missed {dict(missed)}")
    print(f"  left out, as no row leaked: {dict(absent)}")


def pass_honest(connection: Connection, sandbox: Sandbox, size: int, seeds: int) -> None:
    alarms = Counter()
    for seed in range(seeds):
        tickers = market.draw(connection, size, seed)
        panels = market.panels_of(connection, tickers, seed)
        for file in FILES:
            alarms.update({check.subject for check in battery.false_alarms(sandbox, file, panels, seed)})
    print(
        f"{size} tickers: passed {COLUMNS * seeds - alarms.total()} of {COLUMNS * seeds}; refused {dict(alarms)}"
    )


def check_functions(connection: Connection, size: int, seeds: int) -> None:
    missed, absent, alarms, calls = Counter(), Counter(), Counter(), []
    for seed in range(seeds):
        tickers = market.draw(connection, size, seed)
        frame = frame_of(connection, tickers)
        for name, leak in LEAKS.items():
            calls.append((report := in_pandas.report_on(leak, frame, tickers[0], seed)).calls)
            if report.passed:
                (missed if in_pandas.leaks_at_all(leak, frame, tickers[0]) else absent)[name] += 1
        for report in in_pandas.honest_reports(frame, seed):
            calls.append(report.calls)
            alarms.update(leak.column for leak in report.leaks)
    present = len(LEAKS) * seeds - absent.total()
    print(f"{size} tickers: caught {present - missed.total()} of {present}; missed {dict(missed)}")
    print(f"  left out, as no row leaked: {dict(absent)}")
    print(f"  passed {COLUMNS * seeds - alarms.total()} of {COLUMNS * seeds}; refused {dict(alarms)}")
    print(f"  at most {max(calls)} calls")


def shares(connection: Connection, sandbox: Sandbox) -> None:
    tickers = market.draw(connection, 8, 0)
    panel = market.panels_of(connection, tickers, 0).sample
    for half in ("first", "second"):
        for name, sql in leaks_of(half).items():
            share = battery.active_share(sandbox, battery.file_of(sql, tickers[0]), panel, every=7)
            print(f"{half:7}{share:8.2%}  {name}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["first", "second", "honest", "shares", "pandas"])
    parser.add_argument("--data", type=Path)
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--sizes", type=int, nargs="+", default=[1, 3, 40])
    parser.add_argument(
        "--keep", type=Path, help="a folder in which to keep the staged bars for the next call"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace.at(options.keep or folder)
        if options.data and not workspace.database.exists():
            market.stage_real(workspace, options.data)
        elif not workspace.database.exists():
            market.stage_simulated(workspace, stocks=60, days=1500)
        with connect(workspace) as connection, Sandbox() as sandbox:
            for size in options.sizes if options.part != "shares" else [3]:
                start = time.process_time()
                if options.part == "shares":
                    shares(connection, sandbox)
                elif options.part == "pandas":
                    check_functions(connection, size, options.seeds)
                elif options.part == "honest":
                    pass_honest(connection, sandbox, size, options.seeds)
                else:
                    catch(connection, sandbox, options.part, size, options.seeds)
                print(f"  {time.process_time() - start:.0f} CPU s", flush=True)


if __name__ == "__main__":
    main()
