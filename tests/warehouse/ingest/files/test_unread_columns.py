"""Nothing in a file is passed over in silence."""

import pytest

from foldhouse.errors import InputError
from foldhouse.warehouse.ingest.tables.reading import note_of

INDIA = """SYMBOL,SERIES,OPEN,CLOSE,LAST,TOTTRDQTY,TIMESTAMP,ISIN,
SBIN,EQ,500.5,501.5,501.25,900,02-MAY-2013,INE062A01012,
SBIN,N5,10900.5,10901.5,10901.25,9000,02-MAY-2013,INE062A08058,
TCS,EQ,1400.5,1401.5,1401.25,800,02-MAY-2013,INE467B01029,
YES,BE,10.5,11.5,11.25,700,02-MAY-2013,INE528G01019,
"""


@pytest.mark.parametrize(
    ("header", "note"),
    [
        ("Date,Close,Open,Total Trade Quantity", None),
        (",Date,Close,Adj Close", None),
        ("Date,Close,Turnover,", "Not read: Turnover, column 4."),
        ("Date,Close,Name,Open", "Not read: Name."),
        (
            "Date,Last,Close Price,Open",
            "The close is read from Close Price, not from Last; --column close=NAME chooses.",
        ),
        (
            "Date,Close,Vol,Volume",
            "The volume is read from Volume, not from Vol; --column volume=NAME chooses.",
        ),
    ],
)
def test_unread_columns_and_rivals_for_a_role_are_named(read_arrow, header, note):
    row = "0,2021-03-12,1.5,2" if header.startswith(",") else "2021-03-12,1.5,2,3"
    assert note_of(read_arrow(f"{header}\n{row}\n")) == note


def test_the_users_own_choice_has_no_rival(read_arrow):
    table = read_arrow("Date,Last,Close\n2021-03-12,1.5,2.5\n", columns=["close=Last"])
    assert (table["close"].to_pylist(), note_of(table)) == ([1.5], "Not read: Close.")


def test_the_column_that_tells_a_symbols_rows_apart_is_named(read):
    with pytest.raises(InputError, match=r"line 2: SBIN .* column SERIES tells apart .*--where SERIES=EQ"):
        read(INDIA)
    assert read(INDIA, where=["series=eq"])["close"] == [501.5, 1401.5]
    assert read(INDIA, where=["SERIES=EQ", "SERIES=BE"])["volume"] == [900, 800, 700]
    assert len(set(read(INDIA, columns=["ticker=ISIN"])["ticker"])) == 4


@pytest.mark.parametrize(
    ("where", "message"), [("SERIES=XX", "holds EQ, N5, BE"), ("KIND=EQ", "no column"), ("EQ", "like")]
)
def test_a_filter_that_keeps_nothing_is_refused(read, where, message):
    with pytest.raises(InputError, match=message):
        read(INDIA, where=[where])


def test_every_kind_of_load_says_what_it_did_not_read(foldhouse, saved, query):
    assert (
        "A: Not read: Beta."
        in foldhouse("load", "prices", saved("Date,Close,Beta\n2021-03-12,1.5,1\n", "a.csv")).err
    )
    minutes = saved("Date,Time,Close,Bid\n2021-03-12,10:00,1.5,1\n", "a.csv")
    assert "A: Not read: Bid." in foldhouse("load", "minutes", minutes, "--timezone", "America/New_York").err
    assert "Not read: weight." in foldhouse("load", "universe", saved("ticker,start,end,weight\nA,,,x\n")).err
    assert query("select note from meta.loads where kind = 'prices'") == [("Not read: Beta.",)]
