from datetime import date

import pytest

from foldhouse.warehouse.store import connect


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
