"""Foldhouse against Qlib, mlforecast and TA-Lib. docs/benchmarks.md gives the method.

python3.12 -m venv ../peers && ../peers/bin/pip install -r benchmarks/peers/requirements.txt
python -m benchmarks.peers --env ../peers [--prices FOLDER...]
"""

import argparse
import sys
import tempfile
from pathlib import Path

from joblib import cpu_count

from benchmarks.peers.inputs import DAYS, write_prices
from benchmarks.peers.races import STUDY_SIDES, Race

TICKERS = {"study": 30, "features": 500}


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--env", type=Path, required=True, help="the peers' virtual environment")
    parser.add_argument("--job", choices=list(TICKERS), help="default: both")
    parser.add_argument("--tickers", type=int, help="default: 30 for the study, 500 for the features")
    parser.add_argument(
        "--prices",
        type=Path,
        nargs="+",
        default=[],
        metavar="FOLDER",
        help="adjusted daily bars for the study, with GSPC, VIX and TNX among them; default: simulated",
    )
    parser.add_argument("--sides", nargs="+", choices=STUDY_SIDES, default=STUDY_SIDES, help="of the study")
    given = parser.parse_args()
    python = given.env.absolute() / "bin" / "python"
    if not python.exists():
        parser.error(f"{given.env} is no virtual environment. --help says how to make one.")
    sys.stdout.reconfigure(line_buffering=True)
    for job in [given.job] if given.job else TICKERS:
        with tempfile.TemporaryDirectory() as scratch:
            race = Race(python, Path(scratch) / "prices", Path(scratch))
            sources = given.prices if job == "study" else []
            count = write_prices(race.prices, given.tickers or TICKERS[job], sources)
            kind = "real" if sources else "simulated"
            print(f"\n{job}: {count} {kind} tickers x {DAYS:,} days, {cpu_count()} cores")
            if job == "study":
                race.study(given.sides)
            else:
                race.features()


if __name__ == "__main__":
    main()
