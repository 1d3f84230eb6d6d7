import re
import shlex
from pathlib import Path

from foldhouse.ml.registry import MODELS
from foldhouse.warehouse.demo_bars import holds_own_data


def test_the_demo_runs_every_study_and_then_leaves_a_users_data_alone(foldhouse, workspace, query, tmp_path):
    demo = foldhouse("demo")
    assert demo.status == 0, demo.err
    assert query("select distinct study, status, simulated from results.runs order by study") == [
        ("daily", "finished", False),
        ("decomposition", "finished", False),
        ("minute", "finished", True),
        ("revenue", "finished", True),
    ]
    daily = (
        "select model from metrics.model_comparison join results.runs using (run_id) where study = 'daily'"
    )
    assert {model for (model,) in query(daily)} == set(MODELS)
    assert all(Path(page).exists() for page in re.findall(r"eport: (\S+)", demo.out))
    assert "^IXIC" in foldhouse(*shlex.split(demo.out.splitlines()[-1])[-2:]).out
    assert not holds_own_data(workspace)

    (tmp_path / "MINE.csv").write_text("date,close\n2024-03-04,10.5\n")
    assert foldhouse("load", "prices", tmp_path / "MINE.csv").status == 0
    again = foldhouse("demo")
    assert (again.status, "your own data" in again.err) == (2, True)
