import json
from datetime import date, timedelta

import pandas as pd
import pytest

from foldhouse.warehouse.store import connect
from tests.stand_ins import trading_days


@pytest.fixture
def load(foldhouse, tmp_path):
    def save_and_load(text, *flags):
        (tmp_path / "members.csv").write_text(text)
        return foldhouse("load", "universe", tmp_path / "members.csv", *flags)

    return save_and_load


def spells(workspace, columns="ticker, start_date, end_date"):
    with connect(workspace) as connection:
        return connection.sql(f"select {columns} from raw.universe order by all").fetchall()


def test_spells_may_be_open_and_one_column_settles_the_others_dates(load, workspace):
    result = load("Symbol,Date added,Date removed\nko,01/02/2012,present\nENRN,,11/30/2001\nGE\n")
    assert spells(workspace) == [
        ("ENRN", None, date(2001, 11, 30)),
        ("GE", None, None),
        ("KO", date(2012, 1, 2), None),
    ]
    assert "3 of 3 members have no prices" in result.err


def test_a_later_file_replaces_the_spells_of_its_own_tickers(load, workspace):
    load("ticker,start,end\nA,2010-01-04,\nB,2010-01-04,\n")
    load("ticker,start,end\nA,2010-01-04,2011-01-03\nA,2015-01-02,\n")
    assert [(ticker, end) for ticker, _, end in spells(workspace)] == [
        ("A", date(2011, 1, 3)),
        ("A", None),
        ("B", None),
    ]
    load("ticker,start,end\nC,,\n", "--replace")
    assert spells(workspace) == [("C", None, None)]


def test_details_outlast_a_file_without_them_and_follow_undo(load, foldhouse, workspace):
    details = "ticker, sector, cik, delisting_return"
    load(
        "ticker,start,end,GICS Sector,CIK,dlret\nA,2010-01-04,,Energy,0000320193,\nB,,2012-01-03,N/A,,-0.3\n"
    )
    first = [("A", "Energy", 320193, None), ("B", None, None, -0.3)]
    assert spells(workspace, details) == first
    second = load("ticker,start,end,sector\nA,2010-01-04,,Utilities\n").err.split()[-1]
    load("ticker,start,end\nA,2010-01-04,2020-01-02\n")
    assert spells(workspace, details)[0] == ("A", "Utilities", 320193, None)
    assert foldhouse("undo", second).status == 0
    assert spells(workspace, details) == first and spells(workspace)[0][2] == date(2020, 1, 2)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("ticker,start,end\nA,2012-01-03,2011-01-03\n", "line 2: start 2012"),
        ("ticker,start\nA,\n", "no end column"),
        ("ticker,start,end,cik\nA,,,12.5\n", "line 2: 12.5 is no CIK"),
        ("ticker,start,end,dlret\nA,,,-30\n", "line 2: a delisting_return of -30"),
    ],
)
def test_a_list_that_cannot_give_membership_is_refused(load, text, message):
    result = load(text)
    assert result.status == 2 and message in result.err


@pytest.fixture
def load_symbols(foldhouse, tmp_path):
    def load_with_prices(days_by_ticker, listed):
        rows = [(name, day, 10, 100) for name, days in days_by_ticker.items() for day in days]
        pd.DataFrame(rows, columns=["ticker", "date", "close", "volume"]).to_csv(tmp_path / "bars.csv")
        assert foldhouse("load", "prices", tmp_path / "bars.csv").status == 0
        entries = {
            str(cik): {"cik_str": cik, "ticker": name, "title": ""} for cik, name in enumerate(listed, 1)
        }
        (tmp_path / "company_tickers.json").write_text(json.dumps(entries))
        return foldhouse("load", "sec", tmp_path / "company_tickers.json")

    return load_with_prices


def test_todays_ciks_go_to_no_symbol_that_ended_or_was_reused(load, load_symbols, foldhouse, workspace):
    days = trading_days(str(date.today() - timedelta(400)), str(date.today() - timedelta(5)))
    early, late = days[50].date(), days[200].date()
    load(
        f"ticker,start,end,cik\nBRK.B,,,\nGONE,,,\nOWN,,,99\nREUSED,,{early},\nREUSED,{late},,\n"
        f"BROKEN,,,\nLEFT,,{early},\nNEWCOMER,,{early},\n"
    )
    before, broken = spells(workspace, "ticker, cik"), days[:51].append(days[200:])
    bars = {"BRK.B": days, "GONE": days[:99], "OWN": days, "REUSED": broken, "BROKEN": broken, "LEFT": days}
    outcome = load_symbols(
        bars | {"NEWCOMER": days[200:]}, ["BRK-B", "GONE", "OWN", "REUSED", "BROKEN", "LEFT", "NEWCOMER"]
    )
    assert "BROKEN, GONE, NEWCOMER, REUSED" in outcome.err
    found = [
        (ticker, start, cik) for ticker, start, cik in spells(workspace, "ticker, start_date, cik") if cik
    ]
    assert found == [("BRK.B", None, 1), ("LEFT", None, 6), ("OWN", None, 99), ("REUSED", late, 4)]
    assert foldhouse("undo").status == 0 and spells(workspace, "ticker, cik") == before


def test_todays_ciks_are_refused_for_prices_that_ended_long_ago(load, load_symbols):
    load("ticker,start,end\nA,,\n")
    outcome = load_symbols({"A": trading_days("2015-01-02", "2015-03-02")}, ["A"])
    assert outcome.status == 2 and "prices end on 2015-03-02" in outcome.err
