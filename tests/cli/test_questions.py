"""The daily study's other targets, and another market."""

import numpy as np
import pandas as pd
import pytest

from benchmarks.common.markets import land, random_bars
from foldhouse.warehouse.store import connect

INDEX = "000001.SS"


@pytest.fixture
def read(market):
    market.settings_file.write_text(market.settings_file.read_text() + "[reports]\ndraw = false\n")

    def rows(sql):
        with connect(market) as connection:
            return connection.sql(sql).df()

    return rows


def closes(read):
    return read("from raw.daily_bars").pivot(index="date", columns="ticker", values="close")


def test_a_stock_in_shanghai_gets_its_own_index_for_features_and_excess_returns(foldhouse, market, read):
    asked = ["run", "daily", "--target", "excess", "--models", "ridge", "--horizon", 5]
    refused = foldhouse(*asked, "--ticker", "D.SS")
    assert refused.status == 2 and "D.SS does not close when ^GSPC does" in refused.err
    assert "The market is not loaded" in foldhouse(*asked, "--market", INDEX).err
    land(market, random_bars([INDEX], days=400, seed=2, exchange="XSHG"))
    outcome = foldhouse(*asked, "--market", INDEX.lower())
    assert outcome.status == 0 and "return over the market" in outcome.out, outcome.err

    logs = np.log(closes(read)[["D.SS", INDEX]].dropna())
    made = read("from results.predictions").set_index("feature_date")
    assert set(made.ticker) == {"D.SS"}
    assert made.y_true.to_numpy() == pytest.approx(-(logs["D.SS"] - logs[INDEX]).diff(-5)[made.index])
    seen = set(read("from results.feature_importances").feature)
    assert "market_return_1" in seen and "sp500_return_1" not in seen
    features = read("from features.daily where ticker = 'D.SS'").set_index("feature_date")
    assert features.market_return_1.to_numpy() == pytest.approx(np.expm1(logs[INDEX].diff())[features.index])


def test_an_index_that_closes_later_is_seen_a_day_late(foldhouse, read):
    assert foldhouse("build", "--ticker", "D.SS", "--set", "market=A").status == 0
    seen = (
        read("from features.daily where ticker = 'D.SS'")
        .set_index("feature_date")
        .sort_index()
        .market_return_1
    )
    known = closes(read)["A"].dropna().asof(seen.index - pd.Timedelta(days=1))
    assert seen.to_numpy()[1:] == pytest.approx(known.pct_change().to_numpy()[1:])


def test_volatility_is_the_mean_squared_return_ahead_and_its_run_can_be_repeated(foldhouse, read):
    outcome = foldhouse(
        "run", "daily", "--target", "volatility", "--ticker", "A", "--horizon", 5, "--end", "2025-12-15"
    )
    assert outcome.status == 0, outcome.err
    assert "No evidence of skill" in outcome.out and "QLIKE" in outcome.out and "Money" not in outcome.out
    made = read("from results.volatility_forecasts where scored").set_index("feature_date")
    expected = (np.log(closes(read)["A"].dropna()).diff() ** 2).rolling(5).mean().shift(-5)
    assert made.realised.to_numpy() == pytest.approx(expected[made.index])
    assert set(read("from metrics.volatility_next").model) == {
        "historical_mean",
        "ewma",
        "garch",
        "har",
        "ridge",
    }
    assert read("from results.trials").model.tolist() == ["ridge"]
    assert foldhouse("rerun", "latest", "--jobs", 1).status == 0


def test_a_feature_that_leaks_stops_a_volatility_run(foldhouse, market):
    market.features.mkdir(exist_ok=True)
    (market.features / "leak.sql").write_text(
        "select ticker, date as feature_date, lead(high / low) over (partition by ticker order by date) as next_range "
        "from staging.daily_bars"
    )
    outcome = foldhouse("run", "volatility", "--ticker", "A", "--set", "train_rows=150")
    assert outcome.status == 3 and "next_range" in outcome.err


def test_har_beats_the_historical_mean_on_real_stocks(foldhouse, real_market, workspace, query):
    workspace.create()
    workspace.database.write_bytes(real_market.database.read_bytes())
    workspace.settings_file.write_text("[reports]\ndraw = false\n")
    outcome = foldhouse(
        "run", "volatility", "--ticker", "KO", "--ticker", "JPM", "--models", "baselines", "--jobs", 1
    )
    assert "Skill in beating the historical mean on 2 of 2 tickers" in outcome.out
    assert query("select max(p_holm) < 1e-6 from metrics.volatility_significance where model = 'har'") == [
        (True,)
    ]
