"""status, prune, a run that nothing calls for, and a notebook that has the file open."""

import os
import subprocess
import sys
import time

import pytest

from benchmarks.common.markets import land, random_bars
from benchmarks.crashes import results

STUDY = ("run", "daily", "--ticker", "A", "--models", "ridge")
RUNS = "select run_id from results.runs order by 1"


def test_a_run_is_repeated_only_when_something_has_changed(market, foldhouse, query):
    first = foldhouse(*STUDY)
    again = foldhouse(*STUDY)
    assert "Nothing has changed" in again.err and again.out == first.out and len(query(RUNS)) == 1
    feature = "select ticker, date as feature_date, high / low as spread from staging.daily_bars"
    changes = [
        lambda: land(market, random_bars(["A"], 420).assign(volume=lambda bars: bars.volume + 1)),
        lambda: (market.features / "spread.sql").write_text(feature),
        lambda: market.settings_file.write_text(market.settings_file.read_text() + "seed = 1\n"),
        lambda: foldhouse("prune", "--run", "latest"),
    ]
    for count, change in enumerate(changes, 2):
        change()
        assert foldhouse(*STUDY).status == 0
        assert len(query(RUNS)) == count


def test_prune_takes_only_what_is_old_or_named_and_the_try_still_counts(market, foldhouse, query):
    foldhouse(*STUDY, "--start", "2024-06-01")
    long_ago = time.time() - 40 * 86_400
    old = [
        path for folder in (market.fold_cache, market.reports) for path in folder.rglob("*") if path.is_file()
    ]
    for path in old:
        os.utime(path, (long_ago, long_ago))
    foldhouse(*STUDY)
    [(first,), (second,)], stored = query(RUNS), results(market)

    assert "would free" in foldhouse("prune", "--dry-run", "--run", first).out
    assert all(path.exists() for path in old) and results(market) == stored
    assert foldhouse("prune").status == 0
    assert [path for path in old if path.exists()] == [market.reports / "index.html"]
    assert (market.reports / second / "quality.html").exists() and any(market.fold_cache.rglob("*/*/*"))
    assert results(market) == stored and len(list(market.frozen_rows("").iterdir())) == 2

    assert foldhouse("prune", "--run", first).status == 0
    assert results(market) == {
        first: {name: stored[first][name] for name in ("models", "trials")},
        second: stored[second],
    }
    assert query("select run_id, n_trials from metrics.trials") == [(second, 2)]
    # The second run reads most of its frozen rows from the first one's folder.
    assert len(list(market.frozen_rows("").iterdir())) == 2
    assert "matched" in foldhouse("rerun", second).out
    assert foldhouse("rerun", first).status == foldhouse("prune", "--run", "nothing").status == 2
    assert foldhouse("prune", "--run", second).status == 0
    assert not any(market.frozen_rows("").iterdir())


@pytest.mark.parametrize("read_only", [True, False])
def test_a_notebook_that_holds_the_file_open_fails_no_command(market, foldhouse, query, read_only):
    script = (
        f"import duckdb, sys; file = duckdb.connect(sys.argv[1], read_only={read_only}); "
        "print(file.sql('select count(*) from raw.tickers').fetchall(), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", script, market.database], **pipes) as notebook:
        assert notebook.stdout.readline() == "[(7,)]\n"
        for command in (["status"], ["sql", "from raw.tickers"], STUDY):
            done = foldhouse(*command)
            assert done.status == 0, done.err
        notebook.communicate("\n")
    assert query("select status from results.runs") == [("finished",)]


def test_status_and_sql_import_no_heavy_library(market):
    script = (
        "import sys; from foldhouse.cli.main import app\n"
        "for command in (['status'], ['sql', 'select 1']):\n"
        "    app(['-w', sys.argv[1], *command], standalone_mode=False)\n"
        "print(*{'numpy', 'pandas', 'pyarrow', 'prefect', 'dbt'} & set(sys.modules), file=sys.stderr)"
    )
    done = subprocess.run([sys.executable, "-c", script, market.root], capture_output=True, text=True)
    assert done.stderr == "\n" and "daily bars       7  2025-12-31" in done.stdout
