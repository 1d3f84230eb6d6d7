import re

import numpy as np
import pandas as pd
import pytest

from foldhouse.errors import InputError
from foldhouse.features import FUNDAMENTAL, OF_MARKET_VALUE
from foldhouse.warehouse.store import connect
from tests.fundamentals import firms


@pytest.fixture(scope="module")
def rows(filers):
    query = "from features.ranking_fundamental left join staging.market_values using (ticker, feature_date)"
    with connect(filers[0]) as connection:
        table = connection.sql(query).df()
    table = table.assign(firm=table.ticker.str[1:].astype(int), day=table.feature_date.astype(str))
    return table.set_index(["firm", "day"]).sort_index()


def notes_of(run):
    return "\n".join(note.message for note in run.record.notes)


@pytest.mark.parametrize(
    ("day", "newest"),
    [("2020-07-31", "2020Q1"), ("2020-08-31", "2020Q2"), ("2021-01-29", "2020Q3"), ("2021-02-26", "2020Q4")],
)
def test_each_feature_is_that_of_the_four_quarters_last_filed(rows, day, newest):
    firm, quarter = 10, pd.Period(newest)
    row, flows = rows.loc[firm, day], firms.flows_of(firm)
    year, before = flows[quarter - 3 : quarter].sum(), flows[quarter - 7 : quarter - 4].sum()
    assets, value = firms.assets_of(firm, quarter), firms.SHARES * row.traded_close
    changes = flows.net_income.diff(4)
    expected = {
        "small_size": -np.log(value),
        "book_to_price": assets / 4 / value,
        "earnings_to_price": year.net_income / value,
        "sales_to_price": year.revenue / value,
        "cash_flow_to_price": year.operating_cash_flow / value,
        "gross_profitability": 0.4 * year.revenue / assets,
        "return_on_equity": 4 * year.net_income / assets,
        "low_asset_growth": 1 - assets / firms.assets_of(firm, quarter - 4),
        "low_accruals": year.net_income / assets,
        "low_net_issuance": np.log(1.1),
        "earnings_surprise": changes[quarter] / changes[quarter - 8 : quarter - 1].std(),
        "revenue_growth": year.revenue / before.revenue - 1,
    }
    assert row[list(FUNDAMENTAL[:-1])].to_dict() == pytest.approx(expected)


def test_a_restatement_counts_from_the_day_after_it_is_filed(rows):
    income = (rows.earnings_to_price * rows.market_value)[firms.RESTATES]
    assert income["2020-06-30"] == pytest.approx(income["2020-05-29"])
    as_first_filed = firms.flows_of(firms.RESTATES).net_income["2019"].sum()
    assert income["2020-07-31"] == pytest.approx(income["2020-06-30"] - as_first_filed)


def test_figures_lapse_after_15_months(rows):
    own = rows.loc[firms.STOPS_FILING, list(FUNDAMENTAL[:-1])]
    assert own.loc["2020-09-30"].notna().all() and own.loc["2020-10-30":].isna().all(axis=None)


def test_shares_follow_splits_and_no_spin_off_slip_or_single_class(rows):
    for firm, day in firms.SPLITS.items():
        shares = rows.shares[firm]["2019-03":]
        assert list(shares) == list(firms.SHARES * (1 + (shares.index >= day)))
        assert rows.low_net_issuance[firm].to_numpy() == pytest.approx(np.log(1 + firm / 100))
    for firm in (firms.SPINS_OFF, firms.SLIPS, firms.HAS_TWO_CLASSES):
        assert set(rows.shares[firm]["2019-03":]) == {firms.SHARES}


def test_the_honest_features_pass_and_the_run_says_what_they_lack(filers):
    _, run = filers
    assert [check for check in run.checks if not check.passed and check.on_failure != "report"] == []
    examined = {(check.name, check.subject) for check in run.checks if check.rows_examined}
    assert examined >= {(name, each) for name in ("truncation", "later_split") for each in FUNDAMENTAL[:-1]}
    assert "1 of 22 ranked stocks have no CIK, and so no fundamental features (F00)" in notes_of(run)
    assert "Left out revenue_score" in notes_of(run)


def edited(relation, pattern, replacement):
    def tamper(connection):
        [(sql,)] = connection.execute(
            "select compiled_sql from meta.models where relation = ?", [relation]
        ).fetchall()
        leaky, count = re.subn(pattern, replacement, sql)
        assert count, f"{pattern} is no longer in {relation}"
        connection.execute("update meta.models set compiled_sql = ? where relation = ?", [leaky, relation])

    return tamper


@pytest.mark.parametrize(
    ("tamper", "check", "caught", "spared"),
    [
        (
            edited(
                "staging.filed_figures", r"filings\.known_at,", "listed.month_end::timestamptz as known_at,"
            ),
            "truncation",
            "return_on_equity",
            "small_size",
        ),
        (
            edited(
                "staging.market_values",
                r'"staging"\."traded_bars"',
                "(select *, close as traded_close, volume as traded_volume from staging.daily_bars)",
            ),
            "later_split",
            "small_size",
            "return_on_equity",
        ),
    ],
    ids=["a filing used from its period's end", "a market value from adjusted prices"],
)
def test_the_gate_stops_a_leak(gate, tamper, check, caught, spared):
    failed = {(each.name, each.subject) for each in gate(tamper).checks if not each.passed}
    assert (check, caught) in failed and (check, spared) not in failed


def test_without_prices_as_traded_the_market_value_is_left_out(gate):
    def adjust(connection):
        connection.execute("update raw.daily_bars set close = close / 1.0137, split = null")

    assert f"Left out {', '.join(OF_MARKET_VALUE)}: the price as traded" in notes_of(gate(adjust))
    with pytest.raises(InputError, match=r"Nothing is left to rank by\. Left out small_size: the price"):
        gate(signals="small_size")


@pytest.mark.parametrize(
    ("change", "message"),
    [("cik = null", "No ranked stock has a CIK"), ("cik = cik + 100", "No loaded filing has the CIK")],
)
def test_missing_ciks_get_one_line(gate, change, message):
    with pytest.raises(InputError, match=message):
        gate(lambda connection: connection.execute(f"update raw.universe set {change}"))


def test_the_revenue_score_is_that_of_the_newest_honest_run_from_the_day_after_its_cohort(gate, query):
    def store_runs(connection):
        for run_id, leaky, score in (("1", False, 0.1), ("2", False, 0.2), ("3", True, 0.3)):
            connection.execute(
                f"""
                insert into results.runs by name select '{run_id}' as run_id, 'revenue' as study, 'finished' as status,
                    {leaky} as leaky, false as simulated, false as survivor_biased, 'quick' as preset, 1 as seed,
                    '{{"shuffle_labels": false}}' as settings, '{{}}' as versions, now() as started_at;
                insert into results.models values ('{run_id}', 'ensemble', false, '');
                insert into results.revenue_folds values ('{run_id}', 2020, '2020-04-30', '2020-03-01', 1, 0, 1);
                insert into results.revenue_scores
                select '{run_id}', 'ensemble', 2020, range, {score}, 0.5 from range(22)
                """
            )

    assert "score of run 2." in notes_of(gate(store_runs, signals="revenue_score"))
    known = (
        "select min(feature_date)::varchar, list(distinct revenue_score) from features.ranking_fundamental"
    )
    assert query(f"{known} where revenue_score is not null") == [("2020-05-29", [0.2])]
