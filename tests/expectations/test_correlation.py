import duckdb
import numpy as np
import pandas as pd

from foldhouse.expectations.daily_features import check_correlations


def test_one_crash_is_no_leak_at_a_long_horizon_and_a_noisy_copy_of_the_target_is():
    random = np.random.default_rng(0)
    y, before_crash = 0.05 * random.standard_normal(2500), random.standard_normal(2500)
    y[1000:1021], before_crash[1000:1021] = -1.0, 20
    assert abs(np.corrcoef(before_crash, y)[0, 1]) > 0.5
    days = pd.DataFrame({"ticker": "A", "feature_date": pd.date_range("2010-01-01", periods=2500)})
    connection = duckdb.connect()
    connection.register("x", days.assign(honest=before_crash, copy=y + 0.05 * random.standard_normal(2500)))
    connection.register("y", days.assign(horizon=21, y=y))
    connection.execute("create schema features; create table features.daily as from x")
    connection.execute("create schema targets; create table targets.daily as from y")

    checks = check_correlations(connection, ["A"], ["honest", "copy"], [21], price_target=False)

    assert {check.subject: check.rows_failed for check in checks} == {"honest": 0, "copy": 2500}
