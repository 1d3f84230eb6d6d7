import numpy as np
import pandas as pd
import pytest

from benchmarks.plain.pandas_features import pandas_features
from foldhouse.features import BUILT_IN
from foldhouse.warehouse.store import connect


def assert_equal_to_pandas(workspace, where):
    with connect(workspace) as connection:
        bars = connection.sql(f"from staging.daily_bars where {where}").df()
        ours = connection.sql(f"from features.daily where {where} order by ticker, feature_date").df()
    theirs = pandas_features(bars)
    assert set(ours) == set(theirs) == {"ticker", "feature_date", *BUILT_IN}
    assert len(BUILT_IN) == 31
    pd.testing.assert_frame_equal(ours, theirs[ours.columns], rtol=2**-24, atol=1e-9, check_dtype=False)


def test_features_equal_pandas_on_simulated_bars_with_gaps(built_market):
    assert_equal_to_pandas(built_market, "ticker != 'D.SS'")


def test_features_equal_pandas_on_real_bars(real_market):
    assert_equal_to_pandas(real_market, "true")


@pytest.mark.parametrize("horizon", [1, 5, 21])
def test_the_target_is_the_log_return_over_its_horizon(market, query, horizon):
    closes = np.ravel(query("select close from staging.daily_bars where ticker = 'A' order by date"))
    y = query("select y from targets.daily where ticker = 'A' and horizon = ? order by feature_date", horizon)
    np.testing.assert_allclose(np.ravel(y), np.log(closes[horizon:] / closes[:-horizon]), atol=1e-14)


def test_shanghai_sees_the_sp500_of_the_day_before(market, query):
    [(monday,)] = query(
        "select return_1 from features.daily where ticker = '^GSPC' and feature_date = '2025-12-08'"
    )
    seen = "select sp500_return_1 from features.daily where ticker = ? and feature_date = ?"
    assert query(seen, "A", "2025-12-08") == query(seen, "D.SS", "2025-12-09") == [(monday,)]


def test_every_relation_and_column_is_described(market, query):
    mine = "database_name = 'warehouse' and not internal and coalesce(comment, '') = ''"
    assert query(f"select table_name, column_name from duckdb_columns() where {mine}") == []
    assert query(f"select table_name from duckdb_tables() where {mine}") == []
    assert query(f"select view_name from duckdb_views() where {mine}") == []
