"""The demo runs, every block of the manual works on its workspace, and the links lead somewhere."""

import io
import os
import re
import shlex
import shutil
import socket
import subprocess
import sys
import webbrowser
from contextlib import redirect_stdout
from pathlib import Path

import pandas as pd
import pytest

from foldhouse.cli.main import app
from foldhouse.ml.daily.registry import MODELS
from foldhouse.warehouse.build import dbt
from foldhouse.warehouse.ingest.demo_bars import holds_own_data
from foldhouse.warehouse.store import connect, writing
from foldhouse.workspace import Workspace
from tests.docs.example_files import write_example_files
from tests.docs.pages import PAGES, Block, blocks_of
from tests.docs.reader import Reader

OLD_CLIENT = Path(sys.prefix) / "old_duckdb"
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def command(folder, *arguments):
    with redirect_stdout(io.StringIO()) as printed:
        app(["-w", str(folder / "workspace"), *map(str, arguments)], standalone_mode=False)
    return printed.getvalue()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """The folder in which the demo ran, and what it printed. No other test runs the demo."""
    folder = tmp_path_factory.mktemp("demo")
    return folder, command(folder, "demo")


@pytest.fixture(scope="module")
def home(demo, tmp_path_factory):
    """That folder once a user has added prices of their own and studied them, so that pages find it built."""
    folder = shutil.copytree(demo[0], tmp_path_factory.mktemp("home"), dirs_exist_ok=True)
    write_example_files(folder)
    command(folder, "load", "prices", folder / "prices", folder / "market")
    command(folder, "run", "daily", "--ticker", "AAPL", "--ticker", "MSFT", "--jobs", 1)
    return folder


@pytest.fixture
def reader(home, foldhouse, workspace, tmp_path, monkeypatch, capsys):
    def refuse(*_, **__):
        pytest.fail("This block needs a service. Give it a line in ONLY_PARSED.")

    shutil.copytree(home, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("FOLDHOUSE_DAILY__JOBS", "1")
    monkeypatch.setattr(webbrowser, "open", lambda _: True)
    monkeypatch.setattr(socket, "getaddrinfo", refuse)
    monkeypatch.setattr("foldhouse.warehouse.ingest.services.http.RateLimit.wait", refuse)
    with connect(workspace) as connection:
        runs = connection.sql(
            "select run_id from results.runs where study = 'daily' order by 1 desc"
        ).fetchall()
    yield Reader(foldhouse, workspace, [run_id for (run_id,) in runs], monkeypatch, capsys)
    shutil.rmtree(workspace.root)


def test_the_demo_runs_every_study_and_then_leaves_a_users_data_alone(
    demo, foldhouse, workspace, query, tmp_path
):
    folder, printed = demo
    shutil.copytree(folder, tmp_path, dirs_exist_ok=True)
    assert query("select distinct study, status, simulated from results.runs order by study") == [
        ("daily", "finished", False),
        ("decomposition", "finished", False),
        ("minute", "finished", True),
        ("ranking", "finished", True),
        ("revenue", "finished", True),
        ("volatility", "finished", False),
    ]
    daily = (
        "select model from metrics.model_comparison join results.runs using (run_id) where study = 'daily'"
    )
    assert {model for (model,) in query(daily)} == set(MODELS)
    assert len(printed.splitlines()) <= 24
    assert "All of the gain was look-ahead." in printed
    front = Path(printed.split()[-1]).read_text()
    assert all(f"{run}/quality.html" in front for (run,) in query("select run_id from results.runs"))
    assert "^IXIC" in foldhouse(*shlex.split(printed.splitlines()[-2])[-2:]).out
    assert not holds_own_data(workspace)

    (tmp_path / "MINE.csv").write_text("date,close\n2024-03-04,10.5\n")
    assert foldhouse("load", "prices", tmp_path / "MINE.csv").status == 0
    again = foldhouse("demo")
    assert (again.status, "your own data" in again.err) == (2, True)


@pytest.mark.slow
def test_an_old_duckdb_client_reads_every_view_of_every_study_with_the_same_result(demo, tmp_path):
    if not OLD_CLIENT.is_dir():
        pytest.skip("make install puts an old DuckDB there")
    workspace = Workspace.at(shutil.copytree(demo[0] / "workspace", tmp_path / "copy"))
    with writing(workspace) as draft:
        dbt.build(draft, ["live_metrics"])
    script = [sys.executable, Path(__file__).with_name("old_client.py"), workspace.database, tmp_path]
    version = subprocess.check_output(script, env=os.environ | {"PYTHONPATH": str(OLD_CLIENT)}, text=True)
    assert version.startswith("1.")
    files = list(tmp_path.glob("*.*"))
    assert len(files) > 55
    with connect(workspace) as connection:
        for file in files:
            ours = connection.sql(f"from {file.name} order by all limit 300").df()
            theirs = connection.read_parquet(str(file)).df()
            pd.testing.assert_frame_equal(
                theirs, ours, check_dtype=False, rtol=1e-6, atol=1e-9, obj=file.name
            )


@each_page
def test_every_block_works(page, reader):
    blocks = blocks_of(page)
    assert 2 * len(blocks) == page.read_text(encoding="utf-8").count("```")
    reader.follow(blocks)
    if page.name == "extending.md":
        assert "adds momentum_60, below_high, gap_in_ranges" in reader.printed
        assert "1 model (Bayes)" in reader.printed and "No evidence of skill." in reader.printed


def test_a_wrong_block_is_caught(reader):
    wrong = {
        ("sh", "", "foldhouse run minute --set epocs=3"): "Unknown setting",
        ("sh", "", "foldhouse run decomposition --models vdm_gru"): "Unknown model",
        ("sh", "", "foldhouse fetch prices --since 2020"): "No such option",
        ("sh", "", "foldhouse load prices missing.csv"): "does not exist",
        ("sh", "", "curl example.org"): "NOT_RUN",
        ("sql", "", "from results.runs where false"): "no rows",
        ("toml", "", "[daily]\nsede = 1"): "Unknown setting",
        ("text", "output", "ridge 0.5"): "is not in",
        ("", "", "foldhouse status"): "language",
    }
    for parts, message in wrong.items():
        with pytest.raises(Exception, match=message):
            reader.follow([Block("nowhere", *parts)])


@each_page
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", file.read_text(encoding="utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings]
