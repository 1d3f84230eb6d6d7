import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

from foldhouse.warehouse.db.copies import log_of

PROJECT = Path(__file__).parents[2] / "models_dbt"
FEATURES = "select ticker, feature_date, round(macd, 9), round(vix, 9) from features.daily order by all"


@pytest.mark.slow
def test_a_plain_dbt_build_makes_every_model_and_passes_its_tests(market, query, foldhouse, tmp_path):
    before = query(FEATURES)
    elsewhere = {"DBT_TARGET_PATH": str(tmp_path / "target"), "DBT_LOG_PATH": str(tmp_path / "logs")}
    done = subprocess.run(
        [Path(sys.executable).with_name("dbt"), "build"],
        cwd=PROJECT,
        env=os.environ | elsewhere | {"FOLDHOUSE_WORKSPACE": str(market.root)},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0 and "WARN=0 ERROR=0 SKIP=0" in done.stdout, done.stdout[-3000:]
    assert not log_of(market.database).exists()
    declared = [
        yaml.safe_load(path.read_text()).get("unit_tests", []) for path in PROJECT.glob("models/**/*.yml")
    ]
    names = [test["name"] for tests in declared for test in tests]
    assert len(names) >= 12 and all(re.search(rf"PASS \w+::{name} ", done.stdout) for name in names)
    assert query(FEATURES) == before
    assert query("select count(*) from metrics.live_record") == query(
        "select count(*) from metrics.revenue_summary"
    )
    # dbt may have had other variables than the run's, so the run does not trust those tables.
    ran = foldhouse("run", "daily", "--ticker", "A", "--models", "ridge")
    assert ran.status == 0 and "Filling the daily tables" in ran.err
