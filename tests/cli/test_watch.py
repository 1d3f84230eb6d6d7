"""`run --watch`, in a process of its own, while files are saved beside it."""

import signal
import subprocess

from benchmarks.common.measure import FOLDHOUSE

FEATURE = """
    select ticker, date as feature_date, close / {}(close, {}) over (partition by ticker order by date) as mine
    from staging.daily_bars
"""


def test_each_save_is_a_run_and_a_mistake_or_a_leak_ends_only_its_turn(market, query):
    command = [FOLDHOUSE, "-w", market.root, "run", "daily", "--ticker", "A", "--models", "ridge", "--watch"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as watcher:

        def turn(file=None, text=""):
            if file:
                (market.features / ".mine.sql.swp").write_text(text)
                file.write_text(text)
            lines = []
            for line in watcher.stdout:
                if line.startswith("Waiting for a change"):
                    return "".join(lines)
                lines.append(line)
            raise AssertionError(f"It ended after {lines}")

        try:
            mine, settings = market.features / "mine.sql", market.settings_file.read_text()
            assert "Quality report" in turn()
            assert "features/mine.sql" in turn(mine, "select nonsense from")
            assert "the gate stopped this run" in turn(mine, FEATURE.format("lead", 1))
            assert "mine.sql adds mine" in turn(mine, FEATURE.format("lag", 3))
            assert "error:" in turn(market.settings_file, settings + "seed = 'x'")
            assert "error:" not in turn(market.settings_file, settings + "seed = 5")
        finally:
            watcher.send_signal(signal.SIGINT)
        assert "Traceback" not in watcher.stdout.read() and watcher.wait() == 130
    ended = query("select status from results.runs order by started_at")
    assert ended == [("finished",), ("stopped",), ("finished",), ("finished",)]
