"""Some of the S&P 500: ten firms that split, others that file, and members that left."""

import duckdb
import numpy as np
import pandas as pd
import pytest

from foldhouse.flows.load import load_prices, load_universe
from foldhouse.flows.sec import load_fundamentals
from foldhouse.flows.studies import run_study
from foldhouse.settings.ranking import RankingSettings
from foldhouse.warehouse.store import connect
from foldhouse.workspace import Workspace
from tests.fundamentals import oracle

SPLITS = {
    "AAPL": "2020-08-31",
    "AMZN": "2022-06-06",
    "ANET": "2021-11-18",
    "CMG": "2024-06-26",
    "GE": "2021-08-02",
    "GOOGL": "2022-07-18",
    "NEE": "2020-10-27",
    "NVDA": "2024-06-10",
    "PCAR": "2023-02-08",
    "SHW": "2021-04-01",
}
# Spin-offs, quarters of 12 and 16 weeks, and a count of another class.
OTHERS = ["T", "IBM", "MRK", "COST", "PEP", "KR", "BRK-B", "KO", "MSFT", "WMT", "NKE", "HD"]
LEAVERS = ["ATVI", "XLNX", "CERN", "TWTR", "CTXS"]


@pytest.fixture(scope="module")
def studied(real_data, tmp_path_factory):
    folder, data = tmp_path_factory.mktemp("real_filers"), real_data / "sp500"
    workspace = Workspace.at(folder / "workspace")
    members = f"'{data}/members.csv' where ticker in {(*SPLITS, *OTHERS, *LEAVERS)}"
    for load, rows in (
        (
            load_prices,
            f"from '{data}/prices_*.parquet' semi join (from {members}) using (ticker) where date > '2019-12-31'",
        ),
        (load_universe, f"from {members}"),
        (load_fundamentals, f"from '{data}/facts.parquet' semi join (from {members}) using (cik)"),
    ):
        duckdb.sql(f"copy ({rows}) to '{folder}/rows.parquet'")
        assert not load(workspace, [folder / "rows.parquet"]).errors
    run_study(workspace, RankingSettings(signals="earnings_to_price"))
    with connect(workspace) as connection:
        yield connection, pd.read_parquet(folder / "rows.parquet")


@pytest.mark.parametrize(("ticker", "day"), SPLITS.items())
def test_shares_and_market_values_are_continuous_across_a_split(studied, ticker, day):
    query = """
        select shares, market_value, close from staging.market_values as v
        join staging.daily_bars as b on v.ticker = b.ticker and feature_date = date
        where v.ticker = ? and abs(date - ?::date) < 200 order by date
    """
    rows = studied[0].execute(query, [ticker, day]).df()
    [(ratio,)] = (
        studied[0]
        .execute("select split from raw.daily_bars where ticker = ? and date = ?", [ticker, day])
        .fetchall()
    )
    steps = (rows / rows.shift()).dropna()
    assert len(rows) >= 13 and abs(np.log(ratio)) > 0.4
    assert sorted(np.abs(np.log(steps.shares)))[-2:] == pytest.approx([0, abs(np.log(ratio))], abs=0.03)
    np.testing.assert_allclose(steps.market_value, steps.close, rtol=0.03)


def test_a_spin_off_changes_no_count_and_another_class_gives_no_value(studied):
    shares = "select shares from staging.market_values where ticker = 'T' and feature_date::varchar ~ '2022-0[34].*'"
    before, after = studied[0].sql(shares).df().shares
    assert after == pytest.approx(before, rel=0.01)
    assert (
        not studied[0]
        .sql("from features.ranking_fundamental where ticker = 'BRK-B' and small_size < 0")
        .fetchall()
    )


@pytest.mark.parametrize(
    ("metric", "feature"),
    [("net_income", "earnings_to_price"), ("operating_cash_flow", "cash_flow_to_price")],
)
def test_trailing_figures_equal_those_of_pandas(studied, metric, feature):
    connection, facts = studied
    rows = connection.sql(
        f"select cik, feature_date, {feature} * market_value as value from features.ranking_fundamental "
        "join staging.ranked_stocks using (ticker, feature_date) "
        "join staging.market_values using (ticker, feature_date) "
        "where month(feature_date) % 3 = 2 and year(feature_date) in (2021, 2023) order by all"
    ).df()
    facts = facts.astype(dict.fromkeys(["period_start", "period_end", "filed"], "datetime64[s]"))
    versions = {cik: oracle.versions_of(own, metric) for cik, own in facts.groupby("cik")}
    expected = [oracle.trailing(versions[row.cik], row.feature_date) for row in rows.itertuples()]
    assert np.isfinite(expected).sum() > 150
    np.testing.assert_allclose(rows.value, expected)


def test_filings_of_survivors_only_mark_a_run_as_biased(studied):
    assert studied[0].sql("select survivor_biased from results.runs").fetchall() == [(True,)]
    [(note,)] = studied[0].sql("select message from results.notes where kind = 'survivors'").fetchall()
    assert "later leave the universe more often lack earnings_to_price" in note
